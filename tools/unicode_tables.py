#!/usr/bin/env python3
"""Writes src/wgsl/xid_ranges.inc: the code points that a WGSL name may hold.

WGSL names follow Unicode 14.0.0, which is the database of Python 3.11.
"""

import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

VERSION = "14.0.0"
OUTPUT = Path(__file__).resolve().parent.parent / "src/wgsl/xid_ranges.inc"


def ranges(holds: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """The runs of code points past ASCII that have a property."""
    for has_property, run in groupby(range(0x80, sys.maxunicode + 1), lambda c: holds(chr(c))):
        if has_property:
            points = list(run)
            yield points[0], points[-1]


def table(name: str, holds: Callable[[str], bool]) -> str:
    rows = " ".join(f"{{{first:#x},{last:#x}}}," for first, last in ranges(holds))
    body = textwrap.fill(rows, 100, initial_indent="    ", subsequent_indent="    ")
    return f"constexpr CodePointRange {name}[] = {{\n{body}\n}};\n"


def main() -> None:
    if unicodedata.unidata_version != VERSION:
        sys.exit(f"this Python has Unicode {unicodedata.unidata_version}, not {VERSION}")
    # Python's identifiers are defined by the same two properties as WGSL's.
    parts = [
        f"// Made by tools/unicode_tables.py from Unicode {VERSION}. Do not edit.\n// clang-format off\n",
        table("kXidStart", str.isidentifier),
        table("kXidContinue", lambda character: f"a{character}".isidentifier()),
    ]
    OUTPUT.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
