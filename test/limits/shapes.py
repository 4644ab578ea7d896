"""WGSL shaders that are extreme in one way each. Each function takes the size of that way."""

from collections.abc import Callable

HEAD = "@group(0) @binding(0) var<storage, read_write> o: array<u32>;\n"


def shader(body: str, declarations: str = "") -> str:
    main = f"@compute @workgroup_size(1) fn main() {{\nvar x = o[0];\n{body}\no[0] = x;\n}}\n"
    return HEAD + declarations + main


def numbered(template: str, count: int) -> str:
    """The template once for each i from 1 to count, with p for i - 1."""
    return "".join(template.format(i=i, p=i - 1) for i in range(1, count + 1))


def finite_loops(n: int) -> str:
    return shader("for (var i = 0u; i < 4u; i++) { x += i; }\n" * n)


def conditional_loops(n: int) -> str:
    return shader("for (var i = 0u; i <= x; i++) {}\n" * n)


def unknown_loops_on_one_line(n: int) -> str:
    return shader("while (o[1] != 0u) { x++; } " * n)


def loops_in_a_loop(n: int) -> str:
    return shader("while (x < 9u) {\n" + "while (x < o[1]) { x++; }\n" * n + "}")


def exits_of_a_loop(n: int) -> str:
    return shader("loop {\n" + numbered("if (x == {i}u) {{ break; }}\nx++;\n", n) + "}")


def variables_of_a_loop(n: int) -> str:
    steps = numbered("v{i} += v{p};\n", n)
    declarations = "var v0 = x;\n" + numbered("var v{i} = 0u;\n", n)
    return shader(f"{declarations}while (v{n} < 9u) {{\n{steps}}}")


def operators(n: int) -> str:
    return shader("let n = x" + " + x" * n + ";\nfor (var i = 0u; i < n; i += 2u) {}")


def constant_operators(n: int) -> str:
    return shader("x = 1" + " + 1" * n + ";")


def short_circuits(n: int) -> str:
    return shader("while (x < 9u" + " && x != o[1]" * n + ") { x++; }")


def else_ifs(n: int) -> str:
    return shader("if (x == 0u) {}" + numbered(" else if (x == {i}u) {{ x = {p}u; }}\n", n))


def call_chain(n: int) -> str:
    leaf = "fn f0(n: u32) { for (var i = 0u; i <= n; i++) { o[i] = 0u; } }\n"
    return shader(f"f{n}(7u);", numbered("fn f{i}(n: u32) {{ f{p}(n); }}\n", n) + leaf)


def call_diamond(n: int) -> str:
    leaf = "fn f0(p: ptr<function, u32>) { *p += 1u; }\n"
    callers = numbered("fn f{i}(p: ptr<function, u32>) {{ f{p}(p); f{p}(p); }}\n", n)
    return shader(f"while (x < 9u) {{ f{n}(&x); }}", leaf + callers)


def constant_chain(n: int) -> str:
    return shader(f"x = c{n};", numbered("const c{i} = c{p} + 1;\n", n) + "const c0 = 0;\n")


def value_diamond(n: int) -> str:
    values = "let v0 = x;\n" + numbered("let v{i} = v{p} ^ (v{p} + v{p});\n", n)
    return shader(f"{values}for (var i = 0u; i <= v{n}; i++) {{}}")


def type_diamond(n: int) -> str:
    types = "struct S0 { a: u32 }\n" + numbered("struct S{i} {{ a: S{p}, b: S{p} }}\n", n)
    return shader(f"var s = S{n}();\nvar t: S{n};\nt = s;\nx = t{'.a' * (n + 1)};", types)


def huge_zero(n: int) -> str:
    return shader("x = big[7];", f"const big = array<u32, {n}>();\n")


def nested_loops(n: int) -> str:
    return shader("while (x < o[1]) {\n" * n + "x++;" + "}" * n)


def nested_ifs(n: int) -> str:
    return shader("if (x < o[1]) {\n" * n + "x++;" + "}" * n)


def nested_blocks(n: int) -> str:
    return shader("{" * n + "x++;" + "}" * n)


def nested_parentheses(n: int) -> str:
    return shader("x = " + "(x + " * n + "x" + ")" * n + ";")


def nested_calls(n: int) -> str:
    return shader("x = " + "abs(" * n + "x" + ")" * n + ";")


def nested_indices(n: int) -> str:
    return shader("x = " + "o[" * n + "x" + "]" * n + ";")


def nested_types(n: int) -> str:
    return shader("var a: " + "array<" * n + "u32" + ", 1>" * n + ";")


def padding(n: int) -> str:
    return shader("").ljust(n)


Shape = Callable[[int], str]

# Work on these grows with the size. Each has the size at which it must be hardened.
GROWING: dict[Shape, int] = {
    finite_loops: 100_000,
    conditional_loops: 100_000,
    unknown_loops_on_one_line: 100_000,
    loops_in_a_loop: 100_000,
    exits_of_a_loop: 100_000,
    variables_of_a_loop: 100_000,
    operators: 100_000,
    constant_operators: 100_000,
    short_circuits: 100_000,
    else_ifs: 100_000,
    call_chain: 10_000,
    call_diamond: 10_000,
    constant_chain: 100_000,
    value_diamond: 100_000,
}

# Small files that stand for something huge.
COMPACT: dict[Shape, int] = {type_diamond: 28, huge_zero: 1_000_000_000}

NESTED: list[Shape] = [
    nested_loops,
    nested_ifs,
    nested_blocks,
    nested_parentheses,
    nested_calls,
    nested_indices,
    nested_types,
]
