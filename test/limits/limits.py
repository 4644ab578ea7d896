#!/usr/bin/env python3
"""Runs the command on extreme shaders, with a 512 KiB stack and 2 GiB of address space.

With --growth, counts machine instructions at two sizes instead, and fails unless the cost per unit
of size stays within 1.5 times.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import shapes

MAX_SOURCE_BYTES = 16 << 20
NESTING = 255
# Not a measure of speed: it ends a run whose work is quadratic or worse.
CPU_SECONDS = 60
# Each `else if` is one more of the 1,023 levels that SPIR-V allows.
PAST_THE_TARGETS_LIMIT = {(shapes.else_ifs, "spirv")}
# At full size, these are past the limit on output. They are written at a tenth of it.
TOO_LONG = {
    (shapes.finite_loops, "ir"),
    (shapes.conditional_loops, "ir"),
    (shapes.unknown_loops_on_one_line, "ir"),
    (shapes.unknown_loops_on_one_line, "spirv"),
    (shapes.loops_in_a_loop, "ir"),
    (shapes.else_ifs, "ir"),
}


def confine() -> None:
    for limit, value in (
        (resource.RLIMIT_STACK, 512 << 10),
        (resource.RLIMIT_AS, 2 << 30),
        (resource.RLIMIT_CPU, CPU_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))


def fault_of(command: list[str | Path], refused: bool = False) -> str | None:
    """What is wrong with a run that must succeed, or else be refused for a limit."""
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=confine)
    message = run.stderr.partition("\n")[0][:200]
    right = run.returncode == 1 and "limit" in message if refused else run.returncode == 0
    return None if right else f"exit status {run.returncode}: {message}"


def cases() -> Iterator[tuple[shapes.Shape, int, bool]]:
    """Each shape, its size, and whether that is past a limit."""
    for shape, size in (shapes.GROWING | shapes.COMPACT).items():
        yield shape, size, False
    for shape in shapes.NESTED:
        yield shape, NESTING, False
        yield shape, 100_000, True
    yield shapes.padding, MAX_SOURCE_BYTES, False
    yield shapes.padding, MAX_SOURCE_BYTES + 1, True


def check_limits(args: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, str | None]]:
    source = scratch / "shader.wgsl"
    for shape, size, refused in cases():
        if not re.search(args.only, shape.__name__):
            continue
        name = f"{shape.__name__}({size})"
        source.write_text(shape(size))
        if refused:
            yield name, fault_of([args.command, "validate", source], refused=True)
            continue
        yield f"{name} analysed", fault_of([args.command, "analyze", source])
        for to in args.to.split(","):
            output = scratch / "output"
            source.write_text(shape(size // 10 if (shape, to) in TOO_LONG else size))
            too_deep = (shape, to) in PAST_THE_TARGETS_LIMIT
            fault = fault_of([args.command, "harden", source, "--to", to, "-o", output], too_deep)
            yield f"{name} to {to}", fault
            if not fault and not too_deep and output.stat().st_size <= MAX_SOURCE_BYTES:
                yield (
                    f"{name} from {to}",
                    fault_of([args.command, "validate", "--from", to, output]),
                )


def instructions(command: Path, text: str, to: str) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    harden = [str(command), "harden", "-", "--to", to, "-o", "/dev/null"]
    run = subprocess.run(counter + harden, input=text, capture_output=True, text=True, check=True)
    return int(re.findall(r"I +refs: +([\d,]+)", run.stderr)[0].replace(",", ""))


def check_growth(args: argparse.Namespace) -> Iterator[tuple[str, str | None]]:
    for shape in shapes.GROWING:
        if not re.search(args.only, shape.__name__):
            continue
        for to in args.to.split(","):
            if (shape, to) in PAST_THE_TARGETS_LIMIT:
                continue
            base, small, large = (instructions(args.command, shape(n), to) for n in (1, 500, 5000))
            ratio = (large - base) / (small - base) / 10
            print(
                f"{shape.__name__} to {to}: {ratio:.2f} times the cost per unit at 10 times the size"
            )
            yield f"{shape.__name__} to {to}", "grows too fast" if ratio > 1.5 else None


def summarize(outcomes: Iterator[tuple[str, str | None]]) -> int:
    """Prints each run's fault, and returns the exit status."""
    passed = failed = 0
    for name, fault in outcomes:
        if fault:
            print(f"{name}: {fault}", flush=True)
            failed += 1
        else:
            passed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the shapes' names")
    parser.add_argument("--to", default="wgsl,ir,spirv", help="the languages to write")
    parser.add_argument("--growth", action="store_true", help="needs valgrind")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return summarize(check_growth(args) if args.growth else check_limits(args, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
