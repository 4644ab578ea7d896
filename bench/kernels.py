"""What hardening costs a shader at run time: four kernels, on Vulkan and through Dawn."""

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
DAWN_VARIANTS = {
    "dawn_bare": "Dawn's guards off, ms",
    "dawn_stock": "As written",
    "dawn_ours": "`--for dawn`",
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
    """Fills `folder` with all that its two programs need, but for Vulkan, Node and Dawn."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(build / "time_kernels", folder)
    shutil.copy(BENCH / "kernels/time_dawn.mjs", folder)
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
        bare, stock, ours = (folder / f"{kernel.stem}.{name}.wgsl" for name in DAWN_VARIANTS)
        bare.write_text(text)
        stock.write_text(text)
        run(build / "loopguard", "harden", "--for", "dawn", kernel, "-o", ours)
        for kind, groups, words in re.findall(r"// (cpu|gpu): groups (.*), p (.*)", text):
            plan.append(f"{kind} {kernel.stem} {groups} {words}")
    for name, variants in (("plan", VARIANTS), ("dawn_plan", DAWN_VARIANTS)):
        (folder / name).write_text("".join(f"{line} {' '.join(variants)}\n" for line in plan))


def measure(build: Path) -> str:
    """Runs on the driver that VK_ICD_FILENAMES names, or else on lavapipe."""
    folder = build / "kernels"
    bundle(build, folder)
    driver = os.environ.get("VK_ICD_FILENAMES") or install("vulkan")
    install("debian", "nodejs")
    modules = install("npm", "dawn", "webgpu@0.6.2")
    on_driver = ("env", f"VK_ICD_FILENAMES={driver}")
    on_vulkan = run(*on_driver, folder / "time_kernels", folder)
    return on_vulkan + run(*on_driver, "node", folder / "time_dawn.mjs", modules, folder)


def sections(results: str) -> dict[str, str]:
    """The sections for which time_kernels or time_dawn.mjs has printed results."""
    names = {"kernels": VARIANTS, "kernels on Dawn": DAWN_VARIANTS}
    tables = {name: report(results, variants) for name, variants in names.items()}
    return {name: text for name, text in tables.items() if text}


def report(results: str, variants: dict[str, str]) -> str:
    """One table for each adapter that has run these variants."""
    adapters: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(lambda: defaultdict(dict))
    for result in map(json.loads, results.splitlines()):
        if result["variant"] not in variants:
            continue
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
