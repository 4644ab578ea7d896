"""Takes the public shaders out of local clones of their repositories."""

import csv
import sys
from pathlib import Path

from common import BENCH, run, run_bytes

# Every .spv file under this repository's `shaders` folder, beside the WGSL files of shaders.tsv.
SPIRV_REPOSITORY = "SaschaWillems/Vulkan"
SPIRV_COMMIT = "9c8e787f96af0ea3a22791d8f70edb96246efe6c"


def clone_of(clones: Path, repository: str) -> Path:
    folder = clones / repository.replace("/", "+")
    for candidate in (folder / "repo", folder):
        if candidate.is_dir():
            return candidate
    sys.exit(f"error: clone https://github.com/{repository} into {folder}")


def collect(clones: Path, folder: Path) -> None:
    with (BENCH / "shaders.tsv").open() as listing:
        files = list(csv.reader(listing, delimiter="\t"))[1:]
    samples = clone_of(clones, SPIRV_REPOSITORY)
    paths = run("git", "-C", samples, "ls-tree", "-r", "--name-only", SPIRV_COMMIT, "shaders")
    files += [[SPIRV_REPOSITORY, SPIRV_COMMIT, p] for p in paths.splitlines() if p.endswith(".spv")]
    folder.mkdir(parents=True, exist_ok=True)
    for repository, commit, path in files:
        contents = run_bytes("git", "-C", clone_of(clones, repository), "show", f"{commit}:{path}")
        (folder / f"{repository}/{path}".replace("/", "+")).write_bytes(contents)
