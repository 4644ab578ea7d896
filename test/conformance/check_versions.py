"""The checks of MSL and HLSL hold with Debian 13's SPIRV-Cross too.

Set LOOPGUARD_SPIRV_CROSS to a folder of its sources to try another version.
"""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import check_misprints
import check_routes
from harness import ROOT, Env

PARTS = ("cross", "parser", "cross_parsed_ir", "cfg", "glsl", "hlsl", "msl")


def link_with(env: Env, sources: Path) -> Path:
    """A build folder whose command has this SPIRV-Cross, and our adapter compiled for it."""

    def compile_one(source: Path) -> Path:
        output = env.work / f"{source.stem}.o"
        if source.parent == ROOT / "src/writer/cross" or not output.exists():
            includes = ["-I", sources, "-I", ROOT, "-I", ROOT / "include"]
            env.tool("clang++-19", "-std=c++20", "-w", *includes, "-c", source, "-o", output)
        return output

    files = [ROOT / "src/writer/cross/writer.cc", *(sources / f"spirv_{p}.cpp" for p in PARTS)]
    files += [p for p in (ROOT / "src/writer/cross").glob("*.cc") if p not in files]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, files))
    folder = env.work / "build"
    folder.mkdir(exist_ok=True)
    for tool in ("shader_jobs", "vulkan_run"):
        (folder / tool).unlink(missing_ok=True)
        (folder / tool).symlink_to(env.build / tool)
    # Objects come before archives, so nothing is taken from those that they replace.
    link = env.tool("ninja", "-C", env.build, "-t", "commands", "-s", "loopguard")
    output = shlex.join(map(str, ["-o", folder / "loopguard", *objects]))
    link = link.replace("-o loopguard ", f"{output} ")
    env.tool("sh", "-c", f"cd {shlex.quote(str(env.build))} && {link}")
    return folder


def check(env: Env) -> str:
    sources = os.environ.get("LOOPGUARD_SPIRV_CROSS") or env.install(
        "source", "trixie", "spirv-cross"
    )
    other = replace(env, build=link_with(env, Path(sources)))
    return f"{check_misprints.check(other)}; {check_routes.check(other)}"
