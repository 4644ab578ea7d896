"""Checks that each file includes only what src/layers.txt allows its layer: layers.py [ROOT]."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'#include "((?:src|loopguard)/.*)"')


class Layers:
    def __init__(self, table: str) -> None:
        self.allowed: dict[str, set[str]] = {}
        self.owners: dict[str, str] = {}  # By folder or public header, as an include spells it.
        layer = ""
        for line in table.splitlines():
            first, *rest = line.split() or ["#"]
            if first == "+":
                self.owners |= {f"loopguard/{header}": layer for header in rest}
            elif first != "#":
                layer = first.removesuffix(":")
                self.owners[f"src/{layer}"] = layer
                self.allowed[layer] = {layer}.union(*(self.allowed[below] for below in rest))

    def of(self, path: Path) -> str | None:
        return next(filter(None, (self.owners.get(str(p)) for p in (path, *path.parents))), None)


def faults(root: Path) -> Iterator[str]:
    layers = Layers((root / "src/layers.txt").read_text())
    for base, folder in ((root, "src"), (root / "include", "loopguard")):
        for file in sorted((base / folder).rglob("*")):
            if file.suffix not in (".cc", ".h", ".inc"):
                continue
            own = layers.of(file.relative_to(base))
            if own is None:
                yield f"{file}: src/layers.txt gives it no layer"
                continue
            for number, line in enumerate(file.read_text().splitlines(), 1):
                included = INCLUDE.match(line)
                if included and layers.of(Path(included[1])) not in layers.allowed[own]:
                    yield f"{file}:{number}: {own} may not include {included[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(*sys.argv[1:]))) or None)
