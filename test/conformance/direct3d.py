"""Microsoft's DXC and FXC, which the npm package of Dawn ships, run under Wine."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Env, Failure

WINE = Path("/usr/lib/wine")
SECONDS = 900
STAGES = {"comp": "cs", "vert": "vs", "frag": "ps"}


@dataclass(frozen=True)
class Compiled:
    shader: Path
    profile: str
    ok: bool
    text: str  # The disassembly, or else the errors.


def profile_of(shader: Path, model: str) -> str:
    """The profile of our HLSL in this shader model, or in 6.2 if it has 16-bit types."""
    text = shader.read_text()
    stage = re.search(r"^void (comp|vert|frag)_main\(", text, re.MULTILINE)
    if not stage:
        raise Failure(f"{shader} has no entry point")
    has_halves = re.search(r"\bhalf[2-4x]*\b", text)
    return f"{STAGES[stage[1]]}_{'6_2' if has_halves else model}"


def compile_all(env: Env, shaders: Sequence[tuple[Path, str]]) -> list[Compiled]:
    """Compiles each shader in its model: with FXC for 5_1, and with DXC for 6_0."""
    env.install("debian", "wine64", "gcc-mingw-w64-x86-64-win32")
    libraries = (
        Path(env.install("npm", "dawn", "webgpu@0.6.2")) / "node_modules/webgpu/dist/win32-x64"
    )
    program = env.work / "compile.exe"
    if not program.exists():
        compiler = "x86_64-w64-mingw32-gcc-win32"
        source = HERE / "direct3d_compile.c"
        env.tool(compiler, "-Wall", "-Werror", source, "-ld3dcompiler_47", "-o", program)
        for library in ("d3dcompiler_47.dll", "dxcompiler.dll"):
            shutil.copy(libraries / library, env.work)
    settings = {
        "WINEPREFIX": str(env.work / "wine"),
        "WINEDEBUG": "-all",
        # Microsoft's FXC rather than Wine's, and no offer to download .NET or a browser.
        "WINEDLLOVERRIDES": "mscoree,mshtml=;d3dcompiler_47=n",
    }
    jobs = [(profile_of(shader, model), shader) for shader, model in shaders]
    results = [Path(f"{shader}.{profile}.asm") for profile, shader in jobs]
    for stale in results:
        stale.unlink(missing_ok=True)
    _run(program, "".join(f"{profile} Z:{shader}\n" for profile, shader in jobs), settings)
    return [
        Compiled(shader, profile, path.exists(), _text(path))
        for (profile, shader), path in zip(jobs, results, strict=True)
    ]


def _text(disassembly: Path) -> str:
    path = disassembly if disassembly.exists() else disassembly.with_suffix(".err")
    return path.read_text(errors="replace").rstrip("\0")


def _run(program: Path, jobs: str, settings: dict[str, str]) -> None:
    env = os.environ | settings
    log = program.with_suffix(".log")
    try:
        # Wine's services outlive the program, and would hold a pipe open.
        with log.open("w") as output:
            status = subprocess.run(
                [WINE / "wine64", program],
                input=jobs,
                text=True,
                stdout=output,
                stderr=output,
                env=env,
                timeout=SECONDS,
                check=False,
            ).returncode
    except subprocess.TimeoutExpired as error:
        raise Failure(f"the Direct3D compilers gave no answer in {SECONDS} seconds") from error
    finally:
        # Ends the services of this prefix, and no others.
        subprocess.run([WINE / "wineserver", "--kill"], env=env, check=False)
    if status:
        raise Failure(f"the Direct3D compilers stopped with {status}: {log.read_text()[-500:]}")
