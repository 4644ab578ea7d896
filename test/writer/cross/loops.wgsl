// run: harden --to msl --guard volatile --no-entry-checks
@group(0) @binding(0) var<storage, read_write> o: u32;

@compute @workgroup_size(1) fn main() {
  while o != 0u {}
}

//> #include <metal_stdlib>
//> #include <simd/simd.h>
//>
//> using namespace metal;
//>
//> struct o_block_n6
//> {
//>     uint value_n0;
//> };
//>
//> kernel void main0(device o_block_n6& o_n8 [[buffer(0)]])
//> {
//>     for (;;)
//>     {
//>         uint forward_progress_n16;
//>         *(volatile thread uint*)&forward_progress_n16 = 1u;
//>         if (o_n8.value_n0 != 0u)
//>         {
//>             continue;
//>         }
//>         else
//>         {
//>             break;
//>         }
//>     }
//> }
//>

// --- No `continue` stays inside a `switch`.
// run: opt --to hlsl
@group(0) @binding(0) var<storage, read_write> o: array<u32>;

@compute @workgroup_size(1) fn main() {
  for (var i = 0u; i < arrayLength(&o); i++) {
    switch i {
      case 1u: { switch o[0] { default: { continue; } } }
      default: {}
    }
    o[i] = i;
  }
}

//> RWByteAddressBuffer o_n10 : register(u0, space0);
//>
//> void comp_main()
//> {
//>     uint _14;
//>     o_n10.GetDimensions(_14);
//>     _14 = (_14 - 0) / 4;
//>     for (uint i_n19 = 0u; i_n19 < _14; i_n19++)
//>     {
//>         bool continued_n26 = false;
//>         switch (i_n19)
//>         {
//>             case 1u:
//>             {
//>                 bool continued_n33 = false;
//>                 do
//>                 {
//>                     continued_n33 = true;
//>                     break;
//>                 } while(false);
//>                 if (continued_n33)
//>                 {
//>                     continued_n26 = true;
//>                     break;
//>                 }
//>                 else
//>                 {
//>                 }
//>                 break;
//>             }
//>             default:
//>             {
//>                 break;
//>             }
//>         }
//>         if (continued_n26)
//>         {
//>         }
//>         else
//>         {
//>             o_n10.Store(min(i_n19, (_14 - 1u)) * 4 + 0, i_n19);
//>             continue;
//>         }
//>     }
//> }
//>
//> [numthreads(1, 1, 1)]
//> void main()
//> {
//>     comp_main();
//> }

// --- Aliasing is broken in inner loops, and a variable is cleared on each trip.
@group(0) @binding(0) var<storage, read_write> o: f32;

@compute @workgroup_size(1) fn main() {
  var last = 0.0;
  for (var i = 0u; i < 2u; i++) {
    var sum: f32;
    for (var j = 0u; j < 2u; j++) { last = sum; sum += o; }
  }
  o = last;
}

//> RWByteAddressBuffer o_n11 : register(u0, space0);
//>
//> void comp_main()
//> {
//>     float last_n17 = 0.0f;
//>     [unroll]
//>     for (uint i_n23 = 0u; i_n23 < 2u; i_n23++)
//>     {
//>         float sum_n29 = 0.0f;
//>         [unroll]
//>         for (uint j_n34 = 0u; j_n34 < 2u; j_n34 = (j_n34 + 1u) + 0u)
//>         {
//>             last_n17 = sum_n29 + (-0.0f);
//>             sum_n29 = (sum_n29 + asfloat(o_n11.Load(0))) + (-0.0f);
//>         }
//>     }
//>     o_n11.Store(0, asuint(last_n17));
//> }
//>
//> [numthreads(1, 1, 1)]
//> void main()
//> {
//>     comp_main();
//> }

// --- A value is read once, however the loop or a callee changes its memory.
// run: harden --to msl
@group(0) @binding(0) var<storage, read_write> o: array<u32, 2>;

var<private> ticks: u32;
fn tick() -> u32 { ticks++; return ticks; }

@compute @workgroup_size(1) fn main() {
  let bound = o[0];
  for (var i = 0u; i < bound; i += 2u) { o[0]++; }
  o[1] = ticks + tick();
}

//> #pragma clang diagnostic ignored "-Wmissing-prototypes"
//>
//> #include <metal_stdlib>
//> #include <simd/simd.h>
//>
//> using namespace metal;
//>
//> struct o_block_n10
//> {
//>     uint value_n0[2];
//> };
//>
//> static inline __attribute__((always_inline))
//> uint tick_n16(thread uint& ticks_n14)
//> {
//>     ticks_n14++;
//>     return ticks_n14;
//> }
//>
//> kernel void main0(device o_block_n10& o_n12 [[buffer(0)]])
//> {
//>     uint ticks_n14 = 0u;
//>     uint bound_n27 = o_n12.value_n0[0u];
//>     uint i_n29 = 0u;
//>     if (bound_n27 <= 4294967294u)
//>     {
//>         for (; i_n29 < bound_n27; i_n29 += 2u)
//>         {
//>             o_n12.value_n0[0u]++;
//>         }
//>     }
//>     else
//>     {
//>     }
//>     uint _49 = ticks_n14;
//>     uint _51 = tick_n16(ticks_n14);
//>     o_n12.value_n0[1u] = _49 + _51;
//> }
//>

// --- Only a short loop that is counted by constants asks to be unrolled.
// run: opt --to hlsl
@group(0) @binding(0) var<storage, read_write> o: u32;

@compute @workgroup_size(1) fn main() {
  let count = 3u;
  let start = o & 7u;
  for (var i = 0u; i < count; i++) { o++; }
  for (var i = start; i < start + 3u; i++) { o++; }
  for (var i = 0u; i < 100u; i++) { o++; }
}

//> RWByteAddressBuffer o_n9 : register(u0, space0);
//>
//> void comp_main()
//> {
//>     uint _17 = o_n9.Load(0);
//>     uint start_n20 = _17 & 7u;
//>     [unroll]
//>     for (uint i_n25 = 0u; i_n25 < 3u; i_n25++)
//>     {
//>         o_n9.Store(0, o_n9.Load(0) + 1u);
//>     }
//>     for (uint i_n41 = start_n20; i_n41 < (start_n20 + 3u); i_n41++)
//>     {
//>         o_n9.Store(0, o_n9.Load(0) + 1u);
//>     }
//>     for (uint i_n56 = 0u; i_n56 < 100u; i_n56++)
//>     {
//>         o_n9.Store(0, o_n9.Load(0) + 1u);
//>     }
//> }
//>
//> [numthreads(1, 1, 1)]
//> void main()
//> {
//>     comp_main();
//> }
