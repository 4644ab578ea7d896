"""Prints the folders of test/ that are GoogleTest programs."""

from pathlib import Path

OTHERS = {"fuzz", "reference", "harness"}

TESTS = Path(__file__).resolve().parent.parent / "test"
for sources in sorted(
    [
        *TESTS.glob("*/sources.txt"),
        *TESTS.glob("reader/*/sources.txt"),
        *TESTS.glob("writer/*/sources.txt"),
    ]
):
    if sources.parent.name not in OTHERS:
        print(sources.parent.relative_to(TESTS))
