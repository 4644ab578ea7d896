"""MSL and HLSL are right for each kind of type in each address space, and for each builtin."""

import math
import re
import struct
from dataclasses import dataclass

from cases import Case
from check_lowering import as_spirv
from harness import ROOT, Env, Failure, Job, Resource
from routes import require_agreement, run_hlsl, run_msl

WORDS = 1024
BEYOND_GLSLANG = ("frexp", "ldexp")  # It crashes on one, and makes invalid SPIR-V of the other.
HEAD = f"""@group(0) @binding(0) var<storage, read_write> o: array<u32, {WORDS}>;
@group(0) @binding(1) var<uniform> p: vec4u;
var<private> count: u32;
fn put(x: u32) {{ o[count] = x; count++; }}
"""
BUFFERS = [Resource("storage", 0, 0, [0] * WORDS), Resource("uniform", 0, 1, [1, 0, 0, 0])]


@dataclass(frozen=True)
class Kind:
    name: str
    parts: tuple[tuple[str, "Kind"], ...] = ()  # Each with the way to it. A scalar has none.

    def leaves(self) -> list[tuple[str, str]]:
        """The way to each scalar, and its type."""
        below = [(way + rest, leaf) for way, part in self.parts for rest, leaf in part.leaves()]
        return below or [("", self.name)]

    def value(self, first: int) -> str:
        """An expression whose scalars count up from `first`; its bools say which are odd."""
        if not self.parts:
            return _scalar(self.name, first)
        values = []
        for _, part in self.parts:
            values.append(part.value(first))
            first += len(part.leaves())
        return f"{self.name}({', '.join(values)})"


def _scalar(name: str, number: int) -> str:
    return f"((p.y + {number}) % 2 == 1)" if name == "bool" else f"{name}(p.y + {number})"


def _row(name: str, part: Kind, count: int) -> Kind:
    return Kind(name, tuple((f"[{at}]", part) for at in range(count)))


def _array(part: Kind, count: int) -> Kind:
    return _row(f"array<{part.name}, {count}>", part, count)


U32, I32, F32, BOOL = map(Kind, ("u32", "i32", "f32", "bool"))
VEC3, BOOLS = _row("vec3f", F32, 3), _row("vec3<bool>", BOOL, 3)
MATRICES = [_row("mat3x3f", VEC3, 3), _row("mat2x2f", _row("vec2f", F32, 2), 2)]
RECORD = Kind("Record", ((".v", VEC3), (".n", I32), (".m", MATRICES[1]), (".a", _array(U32, 2))))
FLAGS = Kind("Flags", ((".b", BOOL), (".v", BOOLS), (".a", _array(BOOL, 2))))
SHARED = [U32, I32, F32, VEC3, *MATRICES, RECORD, _array(RECORD, 2), _array(_array(U32, 5), 2)]
LOCAL = [*SHARED, BOOL, BOOLS, _array(BOOLS, 5), FLAGS, _array(FLAGS, 2)]


def space_case(env: Env, space: str) -> Case:
    """Stores each kind whole, changes its last scalar by run-time indices, and reads it whole."""
    text, body, expected = HEAD, "", []
    for kind in (RECORD, FLAGS):
        text += (
            f"struct {kind.name} {{ {', '.join(f'{w[1:]}: {k.name}' for w, k in kind.parts)} }}\n"
        )
    kinds = SHARED if space == "storage" else LOCAL
    members = [f"v{at}: {kind.name}" for at, kind in enumerate(kinds)]
    resources = BUFFERS
    if space == "storage":
        text += f"struct All {{ {', '.join(members)} }}\n"
        text += "@group(0) @binding(2) var<storage, read_write> s: All;\n"
        resources = [*BUFFERS, Resource("storage", 0, 2, [0] * 128)]
    elif space == "function":
        body += "".join(f"var {member};\n" for member in members)
    else:
        text += "".join(f"var<{space}> {member};\n" for member in members)
    for at, kind in enumerate(kinds):
        var, leaves = f"{'s.' * (space == 'storage')}v{at}", kind.leaves()
        reads = " ".join(f"put(u32(x{way}));" for way, _ in leaves)
        text += f"fn make{at}() -> {kind.name} {{ return {kind.value(0)}; }}\n"
        text += f"fn show{at}(x: {kind.name}) {{ {reads} }}\n"
        last, scalar = leaves[-1]
        body += f"show{at}({var}); {var} = make{at}();\n"
        body += f"{var}{last.replace('[', '[p.y + ')} = {_scalar(scalar, 100 + len(leaves))};\n"
        body += f"show{at}({var});\n"
        numbers = [*range(len(leaves) - 1), 100 + len(leaves)]
        expected += [0] * len(leaves)
        expected += [n % 2 if s == "bool" else n for n, (_, s) in zip(numbers, leaves, strict=True)]
    path = env.work / f"{space}.wgsl"
    path.write_text(f"{text}@compute @workgroup_size(1) fn main() {{\n{body}}}\n")
    job = Job(path, "main", resources)
    # The layout of the other buffer, and what is left of its padding, are the driver's to say.
    result = env.vulkan(as_spirv(env, [job]))[0]
    if result[0] != expected + [0] * (WORDS - len(expected)):
        raise Failure(f"{path} gives {result[0]} as SPIR-V, and {expected} is expected")
    return Case(space, job, result)


def _argument(letter: str, scalar: str, lanes: int, at: int) -> str:
    """A run-time value for one parameter of a signature in ops.inc."""
    if letter in "QMW":
        return f"mat2x2f({_argument('V', scalar, 2, at)}, {_argument('V', scalar, 2, at + 2)})"
    types = {"b": "bool", "i": "i32", "u": "u32", "f": "f32"}
    lanes = int(letter[1:] or (lanes if letter in "TVBIU" else 1))
    scalar = types.get(letter[0].lower(), scalar)
    numbers = [1 + 3 * at + lane for lane in range(lanes)]
    spelling = {"f32": "f32(p.x) * {} / 16", "i32": "-i32(p.x) * {}", "u32": "p.x * {}"}
    values = [spelling.get(scalar, "p.x < {}").format(number) for number in numbers]
    return f"vec{lanes}({', '.join(values)})" if lanes > 1 else values[0]


def builtin_calls() -> list[tuple[str, str]]:
    """A call of each overload of each builtin of numbers, with its name."""
    table = (ROOT / "include/loopguard/ir/ops.inc").read_text()
    calls = []
    for name, signature, scalars in re.findall(
        r'OP\(\w+, +"(\w+)", +"([^"*]+)", +(.*?), +kFunction\)', table
    ):
        kinds = {
            "kBools": ["bool"],
            "kConcreteInts": ["i32", "u32"],
            "kSigned | kFloats": ["i32", "f32"],
        }
        for scalar in kinds.get(
            scalars, ["i32", "u32", "f32"] if "kNumeric" in scalars else ["f32"]
        ):
            for given, result in (overload.split(":") for overload in signature.split()):
                for lanes in [1, 3] if "T" in given else [3]:
                    letters = re.findall(r"\w\d?", given)
                    values = [_argument(x, scalar, lanes, at) for at, x in enumerate(letters)]
                    call = f"{name}({', '.join(values)}{' + 1' * (name == 'acosh')})"
                    is_vector = result[1:] or result == "V" or (result in "TFG" and lanes > 1)
                    part = {"F": ".fract", "G": ".fract", "W": "[0].y"}.get(result, "")
                    calls.append((name, f"{call}{part}{'.y' if is_vector else ''}"))
    return calls


def require_builtins(env: Env, language: str, calls: list[tuple[str, str]]) -> None:
    body = "".join(f"put(bitcast<u32>(f32({call})));\n" for _, call in calls)
    path = env.work / "builtins.wgsl"
    path.write_text(f"{HEAD}@compute @workgroup_size(1) fn main() {{\n{body}}}\n")
    cases, forms = [Case("builtins", Job(path, "main", BUFFERS), None)], {path: path}
    ours = run_msl(env, cases, forms) if language == "MSL" else run_hlsl(env, cases, forms)[0]
    got, wanted = (
        struct.unpack(f"{WORDS}f", struct.pack(f"{WORDS}I", *results[0][0]))
        for results in (ours, env.vulkan(as_spirv(env, [cases[0].job])))
    )
    wrong = [
        f"{call} is {got[at]} in {language}, and {wanted[at]} in SPIR-V"
        for at, (_, call) in enumerate(calls)
        if not math.isclose(got[at], wanted[at], rel_tol=1e-3)
    ]
    if wrong:
        raise Failure("\n".join(wrong))


def check(env: Env) -> str:
    spaces = ("function", "private", "workgroup", "storage")
    require_agreement(env, [space_case(env, space) for space in spaces])
    calls = builtin_calls()
    require_builtins(env, "MSL", calls)
    require_builtins(
        env, "HLSL", [(name, call) for name, call in calls if name not in BEYOND_GLSLANG]
    )
    builtins = len({name for name, _ in calls})
    return f"{len(LOCAL)} kinds of type in {len(spaces)} spaces; {builtins} builtins, all but {len(BEYOND_GLSLANG)} in HLSL too"
