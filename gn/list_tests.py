"""Prints the folders of test/ that are GoogleTest programs."""

from pathlib import Path

OTHERS = {"fuzz", "reference", "support"}

for sources in sorted(Path(__file__).resolve().parent.parent.glob("test/*/sources.txt")):
    if sources.parent.name not in OTHERS:
        print(sources.parent.name)
