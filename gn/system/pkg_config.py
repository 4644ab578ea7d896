"""Prints the flags of the pkg-config packages named on the command line, as JSON for GN."""

import json
import shlex
import subprocess
import sys


def flags(option: str) -> list[str]:
    return shlex.split(subprocess.check_output(["pkg-config", option, *sys.argv[1:]], text=True))


print(
    json.dumps(
        {
            "cflags": flags("--cflags"),
            "libs": [flag.removeprefix("-l") for flag in flags("--libs-only-l")],
            "lib_dirs": [flag.removeprefix("-L") for flag in flags("--libs-only-L")],
        }
    )
)
