"""DXC and FXC compile our HLSL, and DXC unrolls the loops that we leave unguarded."""

from pathlib import Path

from cases import result_cases
from check_lowering import draw_job, lowering_cases
from check_misprints import inputs
from direct3d import Compiled, compile_all
from harness import HERE, Env, Failure
from routes import convert

FILTER = HERE / "shaders/filter.wgsl"
TAPS = 9


def write_hlsl(env: Env, shader: Path, entry: str) -> Path:
    output = env.work / f"{shader.stem}.{entry}.hlsl"
    env.loopguard("harden", shader, "--to", "hlsl", "--entry-point", entry, "-o", output)
    return output


def require_unrolled(compiled: Compiled) -> None:
    samples = compiled.text.count("call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32")
    if samples != TAPS or " br " in compiled.text:
        raise Failure(f"DXC left branches in the filter, or {samples} samples and not {TAPS}")


def check(env: Env) -> str:
    def write_all(entries: set[tuple[Path, str]]) -> list[Path]:
        return [write_hlsl(env, shader, entry) for shader, entry in sorted(entries)]

    draw = draw_job().shader
    results = {(case.job.shader, case.job.entry) for case in result_cases()}
    with_waves: list[Path] = []
    common = write_all(results | {(draw, "corner"), (draw, "shade")})
    for printed in convert(env, ["harden"], [*inputs(env)], "hlsl"):
        (with_waves if "Wave" in printed.read_text() else common).append(printed)
    # Some of these have f16 and subgroups, which FXC lacks.
    modern = write_all({(case.job.shader, case.job.entry) for case in lowering_cases()})
    dxc = [*common, *modern, *with_waves, write_hlsl(env, FILTER, "main")]
    compiled = compile_all(env, [*((p, "5_1") for p in common), *((p, "6_0") for p in dxc)])
    for one in compiled:
        if not one.ok:
            raise Failure(f"{one.shader.name} does not compile as {one.profile}: {one.text}")
    require_unrolled(compiled[-1])
    return f"FXC compiles {len(common)} shaders and DXC {len(dxc)}; DXC unrolls the 3x3 filter"
