"""What hardening costs a shader at run time: four kernels, each guarded in four ways."""

import json
import os
import re
import shutil
from collections import defaultdict
from pathlib import Path

from common import BENCH, install, run, table

VARIANTS = {
    "unguarded": "Unguarded, ms",
    "every": "Counter on every loop",
    "tint": "Counter where Tint puts it",
    "ours": "loopguard",
}
TINT_PROVES = "// Tint proves it"


def with_counters(text: str, spare_proven: bool) -> str:
    """Guards a kernel's loops, each of which is a `for` that opens on one line."""
    lines = []
    for number, line in enumerate(text.splitlines()):
        if not line.lstrip().startswith("for (") or (spare_proven and TINT_PROVES in line):
            lines.append(line)
            continue
        left = f"trips_left_{number}"
        lines += [
            f"var {left} = vec2(0xffffffffu);",
            line,
            f"if all({left} == vec2(0u)) {{ break; }}",
            f"{left} -= vec2(1u, u32({left}.x == 0u));",
        ]
    return "\n".join(lines)


def bundle(build: Path, folder: Path) -> None:
    """Fills `folder` with all that `folder/time_kernels folder` needs, but for Vulkan itself."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(build / "time_kernels", folder)
    plan = []
    for kernel in sorted((BENCH / "kernels").glob("*.wgsl")):
        text = kernel.read_text()
        guarded = {"every": with_counters(text, False), "tint": with_counters(text, True)}
        for variant in VARIANTS:
            source = folder / f"{kernel.stem}.{variant}.wgsl"
            source.write_text(guarded.get(variant, text))
            command = "harden" if variant == "ours" else "opt"
            run(
                build / "loopguard",
                command,
                source,
                "--to",
                "spirv",
                "-o",
                source.with_suffix(".spv"),
            )
        for kind, groups, words in re.findall(r"// (cpu|gpu): groups (.*), p (.*)", text):
            plan.append(f"{kind} {kernel.stem} {groups} {words} {' '.join(VARIANTS)}\n")
    (folder / "plan").write_text("".join(plan))


def measure(build: Path) -> str:
    """Runs on the driver that VK_ICD_FILENAMES names, or else on lavapipe."""
    folder = build / "kernels"
    bundle(build, folder)
    driver = os.environ.get("VK_ICD_FILENAMES") or install("vulkan")
    return run("env", f"VK_ICD_FILENAMES={driver}", folder / "time_kernels", folder)


def report(results: str, variants: dict[str, str] = VARIANTS) -> str:
    """One table for each adapter in what time_kernels has printed."""
    adapters: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(lambda: defaultdict(dict))
    for result in map(json.loads, results.splitlines()):
        adapters[result["adapter"]][result["kernel"]][result["variant"]] = result["quartiles"]
    tables = []
    for adapter, kernels in adapters.items():
        rows = []
        for kernel, times in kernels.items():
            base, *guarded = (times[variant][1] for variant in variants)
            spread = max((high - low) / median for low, median, high in times.values())
            ratios = [f"{time / base:.3f}" for time in guarded]
            rows.append([f"`{kernel}`", f"{base * 1e3:.3g}", *ratios, f"{spread:.1%}"])
        tables.append(f"On {adapter}:\n\n{table(['Kernel', *variants.values(), 'Spread'], rows)}")
    return "\n".join(tables)
