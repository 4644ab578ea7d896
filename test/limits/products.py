"""Small WGSL shaders that ask for the product of two of their sizes, or for as much as fits."""

from collections.abc import Callable

from shapes import numbered, shader

MIB = 1 << 20
LONG = "n" * 30_000
IR_TEXT = "the IR text"
LOWERING = "lowering the shader"
GUARDS = "the guards and other added code"

Maker = Callable[[], str]
# Each shader, and by job of budget.py or for "all", some words of the refusal that it gets.
PRODUCTS: dict[Maker, dict[str, str]] = {}


def product(**refusals: str) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        PRODUCTS[make] = refusals
        return make

    return register


def filled(statement: str, size: int = MIB - 4096) -> str:
    return statement * (size // len(statement))


def struct_diamond(depth: int, leaf: str = "u32") -> str:
    return f"struct S0{{a:{leaf}}}" + numbered("struct S{i}{{a:S{p},b:S{p}}}", depth)


def wide_struct(members: int, member: str = "m{i}:u32,") -> str:
    return f"struct S{{{numbered(member, members)}}}"


def pointer_diamond(leaf_body: str, name: str = "leaf", depth: int = 16) -> str:
    leaf = f"fn {name}(p:ptr<private,S0>){{{leaf_body}}}fn f0(p:ptr<private,S0>){{{name}(p);}}"
    calls = numbered("fn f{i}(p:ptr<private,S{i}>){{f{p}(&p.a);f{p}(&p.b);}}", depth)
    return shader(f"f{depth}(&g);", f"{struct_diamond(depth)}var<private> g:S{depth};{leaf}{calls}")


def entry_points(count: int, body: str) -> str:
    return numbered("@compute @workgroup_size(1) fn e{i}(){{" + body + "}}", count)


# As much as fits.


@product(wgsl=GUARDS, ir=GUARDS, spirv=GUARDS)
def dense_guards() -> str:
    return shader(filled("while w{}", 3 * MIB // 4), "var<workgroup> w:bool;")


@product(ir=IR_TEXT, spirv=LOWERING)
def most_guards_that_fit() -> str:
    return shader("if w{" * 60 + "while w{}" * 55_000 + "}" * 60, "var<workgroup> w:bool;")


@product()
def dense_entry_checks() -> str:
    return shader("let n=o[1];" + filled("for(;x<=n;x++){}", MIB // 2))


@product()
def dense_counted_loops() -> str:
    return shader(filled("for(var i=0;i<99;i++){x++;}", 3 * MIB // 4))


@product(spirv=LOWERING)
def dense_divisions() -> str:
    return shader("var y=i32(x);y=y" + filled("%y") + ";")


@product(spirv=LOWERING, ir=IR_TEXT)
def dense_short_circuits() -> str:
    return shader("var b=x>0;b=b" + filled("&&b") + ";")


@product(ir=IR_TEXT)
def dense_deep_statements() -> str:
    return shader("if x>0{" * 100 + filled("x++;") + "}" * 100)


@product(ir=IR_TEXT, spirv=LOWERING)
def dense_matrix_sums() -> str:
    return shader("var m=mat4x4f();m=m" + filled("+m") + ";")


@product(ir=IR_TEXT, spirv=LOWERING)
def dense_uniform_reads() -> str:
    return shader(
        "var m=u;m=u" + filled("+u") + ";", "@group(0) @binding(1) var<uniform> u:mat4x2f;"
    )


@product()
def dense_stores_to_parts() -> str:
    return shader("var s:S;" + filled("s.m1=x;"), wide_struct(16))


@product()
def dense_code_before_an_unreachable() -> str:
    body = "var y=x;y=y" + filled("+y") + ";loop{if o[y]>0{return y;}}"
    return shader("x=f(x);", f"fn f(x:u32)->u32{{{body}}}")


@product(all="more loops than the limit")
def too_many_loops() -> str:
    return shader(filled("while w{}", 9 * MIB), "var<workgroup> w:bool;")


@product(all="more tokens than the limit")
def too_many_divisions() -> str:
    return shader("x=x" + filled("/x", 15 * MIB) + ";")


# A name, at each of its uses or copies.


@product()
def function_name_per_loop() -> str:
    return shader(f"{LONG}();", f"fn {LONG}(){{{'loop{break;}' * 8000}}}")


@product()
def bound_name_per_loop() -> str:
    body = f"let p=&{LONG};" + "for(var i=0u;i<=*p;i++){}for(*p=0;*p<4;*p+=1){}" * 4000
    return shader(body, f"var<private> {LONG}:u32;")


@product(spirv="copying functions")
def value_name_per_copy() -> str:
    return pointer_diamond(f"let {LONG}=o[0];p.a=1;")


@product(spirv="copying functions")
def function_name_per_copy() -> str:
    return pointer_diamond("p.a=1;", LONG)


@product()
def variable_name_per_value() -> str:
    return shader(f"var {LONG}=x;let p=&{LONG};" + "if x>0{*p+=1;}" * 10_000 + "x=*p;")


@product()
def type_name_per_use() -> str:
    return shader("{var v:A;}" * 10_000, f"struct {LONG}{{m:u32}}alias A={LONG};")


@product(spirv="inputs and outputs")
def member_name_per_entry_point() -> str:
    stages = numbered("@fragment fn e{i}(s:S){{}}", 8000)
    return f"struct S{{@location(0) {LONG}:f32}}{stages}"


@product()
def override_name_per_use() -> str:
    declarations = f"override {LONG}=4;alias A=array<u32,{LONG}>;"
    return shader("", declarations + numbered("var<workgroup> w{i}:A;", 8000))


@product()
def filter_name_per_copy() -> str:
    return shader(f"for(var i=0;i<99;i++){{@diagnostic(off,a.{LONG * 30}) if x>0{{x++;}}}}")


# A type or a constant, at each of its uses.


@product(ir=IR_TEXT)
def deep_type_per_use() -> str:
    deep = "array<" * 200 + "u32" + ",1>" * 200
    return shader(filled("{var v:A;}", MIB // 2), f"alias A={deep};")


@product()
def nested_type_per_use() -> str:
    nested = "array<" * 15 + "S" + ",1>" * 15
    return shader("var v:A;" + filled("v=A();"), f"struct S{{m:u32}}alias A={nested};")


@product(spirv=LOWERING)
def matrix_per_use() -> str:
    matrix = f"const c=mat4x4f({numbered('{i}.1234567e-20,', 16)});"
    return shader("var m=c;m=m" + filled("+c") + ";", matrix)


@product(ir=IR_TEXT)
def vector_per_use() -> str:
    return shader("var v=c;v=v" + filled("+c") + ";", f"const c=vec4f({'-1.234567e-20,' * 3}1);")


@product()
def table_per_use() -> str:
    table = f"const t=array({numbered('{i}u,', 20_000)});"
    return shader(
        numbered("f{i}(x);", 8000), table + numbered("fn f{i}(i:u32){{o[0]=t[i];}}", 8000)
    )


@product()
def constant_diamond() -> str:
    constants = "const c0=array(1,2);" + numbered("const c{i}=array(c{p},c{p});", 25)
    return shader(f"var v=c25;x=u32(v{'[x]' * 26});", constants)


@product()
def override_per_use() -> str:
    declarations = f"override n=4;alias A=array<u32,n{'+n' * 20_000}>;"
    return shader("", declarations + numbered("var<workgroup> w{i}:A;", 8000))


@product(spirv="a struct of its own")
def members_per_buffer() -> str:
    buffers = numbered("@group(1) @binding({i}) var<uniform> b{i}:S;", 4000)
    return shader(numbered("x+=b{i}.m1;", 4000), wide_struct(4000) + buffers)


@product()
def members_per_zero() -> str:
    return shader("{var v:S;}_=S();" * 20_000, wide_struct(16_000))


@product(spirv="copying structs")
def members_per_copy() -> str:
    buffer = "@group(0) @binding(1) var<storage,read_write> b:S;"
    return shader("b=b;" * 4000, wide_struct(4000) + buffer)


@product(spirv="inputs and outputs")
def members_per_entry_point() -> str:
    stages = numbered("@fragment fn e{i}(s:S){{}}", 4000)
    return wide_struct(4000, "@location({i}) m{i}:f32,") + stages


@product(spirv="inputs and outputs")
def members_per_return() -> str:
    body = "var s:S;" + "if s.m1>0{return s;}" * 10_000 + "return s;"
    return wide_struct(10_000, "@location({i}) m{i}:f32,") + f"@fragment fn e()->S{{{body}}}"


@product(spirv="copying structs")
def uniform_diamond() -> str:
    variables = "@group(0) @binding(1) var<uniform> a:S20;var<private> b:S20;"
    return shader("b=a;", struct_diamond(20, "mat4x2f") + variables)


@product(spirv="clearing workgroup")
def workgroup_diamond() -> str:
    return shader("_=&w;x=w" + ".a" * 25 + ";", struct_diamond(24) + "var<workgroup> w:S24;")


# Paths and calls.


@product(spirv="copying functions")
def operands_per_copy() -> str:
    return pointer_diamond(f"let v=o[0];o[0]=array({'v,' * 30_000})[v];p.a=1;")


@product(spirv="copying functions")
def selectors_per_copy() -> str:
    return pointer_diamond(f"switch p.a{{case {numbered('{i},', 16_000)}default{{}}}}")


@product(spirv="copying functions")
def path_per_call() -> str:
    deep = "array<" * 200 + "u32" + ",1>" * 200
    body = f"let p=&g{'[x]' * 200};" + filled("f(p,p,p,p);", MIB // 2)
    parameters = numbered("a{i}:P,", 4)
    return shader(body, f"var<private> g:{deep};alias P=ptr<private,u32>;fn f({parameters}){{}}")


@product(spirv=LOWERING)
def path_per_read() -> str:
    deep = "array<" * 200 + "mat2x2f" + ",2>" * 4 + ",1>" * 196
    body = f"let p=&u{'[x]' * 200};" + filled("_=*p;", MIB // 2)
    return shader(body, f"@group(0) @binding(1) var<uniform> u:{deep};")


@product(spirv="clearing workgroup")
def calls_per_entry_point() -> str:
    chain = "var<workgroup> w:u32;fn f0(){w=1;}" + numbered("fn f{i}(){{f{p}();}}", 20_000)
    return chain + entry_points(10_000, "f20000();")


@product()
def buffers_per_entry_point() -> str:
    buffers = numbered("@group(1) @binding({i}) var<uniform> b{i}:u32;", 8000)
    return f"{buffers}fn f(){{{numbered('_=b{i};', 8000)}}}" + entry_points(10_000, "f();")


@product()
def variables_per_exit() -> str:
    variables = numbered("var v{i}=x;", 10_000)
    return shader(variables + "loop{" + numbered("v{i}++;if x>{i}{{break;}}", 10_000) + "}")


@product()
def depth_per_invariant() -> str:
    return shader("let n=x;" + "while x<9{" * 250 + filled("x+=n*n;", MIB // 2) + "}" * 250)
