#!/usr/bin/env python3
"""Runs the command on each shader of products.py, against the budget of docs/limits.md.

Each run must give its answer, or the refusal that is listed for it, within the budget of memory.
With --time it prints what each run took, and must keep to the budget of time as well.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import products
from limits import MAX_SOURCE_BYTES, confine, summarize

COMMANDS = {
    "report": "analyze --json",
    "wgsl": "harden --to wgsl",
    "ir": "harden --to ir",
    "spirv": "harden --to spirv",
    "hoist": "opt --passes promote-variables,hoist-invariants",
    "peel": "opt --passes peel",
    "dawn": "harden --for dawn",
    "unroll": "opt --passes unroll",
}


def fault_of(
    args: argparse.Namespace, name: str, command: str, source: Path, output: Path, refusal: str
) -> str | None:
    """What is wrong with a run that must succeed, or else end with `refusal` in its message."""
    with output.open("wb") as out, tempfile.TemporaryFile("w+", errors="replace") as errors:
        words = [args.command, *command.split(), source]
        process = subprocess.Popen(words, stdout=out, stderr=errors, preexec_fn=confine)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.readline(300).strip()
    size = source.stat().st_size / products.MIB
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    took = f"{size:.2f} MiB took {seconds:.1f} s and {peak:.0f} MiB"
    if args.time:
        print(f"{name}: {took}", flush=True)
    if process.returncode != (1 if refusal else 0) or refusal not in message:
        return f"exit status {process.returncode}: {message}"
    if peak > 128 + 64 * size or (args.time and seconds > 2 + size):
        return took
    return None


def check(args: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, str | None]]:
    source, again = scratch / "shader.wgsl", scratch / "again"
    for make, refusals in products.PRODUCTS.items():
        if not re.search(args.only, make.__name__):
            continue
        source.write_text(make())
        for job in args.jobs.split(","):
            name, output = f"{make.__name__}, {job}", scratch / "output"
            refusal = refusals.get(job, refusals.get("all", ""))
            fault = fault_of(args, name, COMMANDS[job], source, output, refusal)
            yield name, fault
            if fault or refusal or job not in ("wgsl", "ir", "spirv"):
                continue
            # What was written is a large input for its own reader.
            if output.stat().st_size <= MAX_SOURCE_BYTES:
                name += ", again"
                command = f"{COMMANDS[job]} --from {job}"
                yield name, fault_of(args, name, command, output, again, "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the shaders' names")
    parser.add_argument("--jobs", default=",".join(COMMANDS), help="by default, %(default)s")
    parser.add_argument("--time", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return summarize(check(args, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
