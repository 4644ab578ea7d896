// One loop shape per entry point. u_ = expected unguarded by Tint, g_ = expected guarded.
@group(0) @binding(0) var<uniform> p: vec4u;
@group(0) @binding(1) var<storage, read_write> o: array<u32>;
const C = 8u; override N = 8u;
var<workgroup> w: array<u32, 64>;
fn g_param_helper(n: u32) { for (var i = 0u; i < n; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn u_literal() { for (var i = 0u; i < 8u; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn u_const_expr() { for (var i = 0u; i < 2 * C; i += 1u) { o[i] = i; } }
@compute @workgroup_size(1) fn u_override() { for (var i = 0u; i < N; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn u_override_expr() { for (var i = 0u; i <= N * 2u; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn u_runtime_start() { for (var i = p.x; i < 8u; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn u_countdown() { for (var i = p.x; i > 0u; i--) { o[i] = i; } }
@compute @workgroup_size(1) fn u_wrong_way() { for (var i = p.x; i < 8u; i--) { o[i] = i; } }
@compute @workgroup_size(1) fn u_test_in_body() { for (var i = 0u; ; i++) { if i >= 8u { break; } o[i] = i; } }
@compute @workgroup_size(1) fn u_extra_exits() { for (var i = 0u; i < 8u; i++) { if o[i] == 1u { break; } if o[i] == 2u { return; } if o[i] == 3u { continue; } o[i] = i; } }
@compute @workgroup_size(1) fn u_bitcast() { for (var i = 0; bitcast<u32>(i) < 8u; i++) { o[i] = 1u; } }
@compute @workgroup_size(1) fn g_convert() { for (var i = 0; u32(i) < 8u; i++) { o[i] = 1u; } }
@compute @workgroup_size(1) fn g_let_bound() { let n = 8u; for (var i = 0u; i < n; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_param() { g_param_helper(8u); }
@compute @workgroup_size(1) fn g_uniform() { for (var i = 0u; i < p.x; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_not_equal() { for (var i = 0u; i != 8u; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_step2() { for (var i = 0u; i < 8u; i += 2u) { o[i] = i; } }
@compute @workgroup_size(1) fn g_plus_minus_one() { for (var i = 8; i > 0; i += -1) { o[i] = 1u; } }
@compute @workgroup_size(1) fn g_var_outside() { var i = 0u; for (; i < 8u; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_while() { var i = 0u; while i < 8u { o[i] = i; i++; } }
@compute @workgroup_size(1) fn g_loop_break_if() { var i = 0u; loop { o[i] = i; continuing { i++; break if i >= 8u; } } }
@compute @workgroup_size(1) fn g_andand() { for (var i = 0u; i < 8u && i < p.x; i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_and() { for (var i = 0u; (i < 8u) & (i < p.x); i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_min() { for (var i = 0u; i < min(p.x, 8u); i++) { o[i] = i; } }
@compute @workgroup_size(1) fn g_const_test_second() { for (var i = 0u; i < p.x; i++) { if i >= 8u { break; } o[i] = i; } }
@compute @workgroup_size(1) fn g_let_before_test() { for (var i = 0u; ; i++) { let j = i; if i >= 8u { break; } o[j] = i; } }
@compute @workgroup_size(1) fn g_float() { for (var t = 0.0; t < 8.0; t += 1.0) { o[0]++; } }
@compute @workgroup_size(1) fn g_address_taken() { for (var i = 0u; i < 8u; i++) { let q = &i; o[*q] = i; } }
// Respellings, each with a barrier.
@compute @workgroup_size(64) fn u_form_a(@builtin(local_invocation_index) l: u32) {
  for (var i = 0u; i < 0xffffffffu; i++) { if i >= p.x { break; } w[l] = i; workgroupBarrier(); o[i] = w[63 - l]; } }
@compute @workgroup_size(64) fn u_form_a_i32(@builtin(local_invocation_index) l: u32) {
  for (var i = -i32(p.x); i < 0x7fffffff; i++) { if i >= i32(p.x) { break; } w[l] = 1u; workgroupBarrier(); o[i] = w[63 - l]; } }
@compute @workgroup_size(64) fn u_form_b(@builtin(local_invocation_index) l: u32) {
  var h = p.x; for (var t = 0u; t < 32u; t++) { if h == 0u { break; } w[l] = h; workgroupBarrier(); o[h] = w[63 - l]; h >>= 1u; } }
@compute @workgroup_size(64) fn u_form_c(@builtin(local_invocation_index) l: u32) {
  var next = p.y;
  for (var k = select(0u, (p.x - next - 1u) / 64u + 1u, next < p.x); k > 0u; k--) {
    let i = next; next += 64u;
    if i == p.z { continue; }
    w[l] = i; workgroupBarrier(); o[i] = w[63 - l]; } }
