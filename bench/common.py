"""What the measurements share: running programs, and laying out tables."""

import platform
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


def run_bytes(*command: str | Path) -> bytes:
    """Returns a program's output. If it fails, so does this script."""
    process = subprocess.run(command, capture_output=True)
    if process.returncode:
        shown = " ".join(map(str, command[:6]))
        sys.exit(f"error: {shown} failed:\n{process.stderr.decode(errors='replace')}")
    return process.stdout


def run(*command: str | Path) -> str:
    return run_bytes(*command).decode()


def install(*what: str) -> str:
    """Returns what `./dev install` prints, which is where the packages are."""
    return run(ROOT / "dev", "install", *what).strip()


def wgsl_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.wgsl")) or sys.exit(f"error: {folder} has no .wgsl file")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.machine()


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown, with all but the first column aligned to the right."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
