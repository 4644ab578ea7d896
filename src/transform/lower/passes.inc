// The lowering passes. src/api/targets.cc says which of them a target runs, and in what order.
//
// LOOPGUARD_LOWERING_PASS(Function, name, summary[, work]). A shader that outgrows its budget in the
// pass is told that `work` takes too much code.

// clang-format off
LOOPGUARD_LOWERING_PASS(SelectEntryPoints, "select-entry-points",
  "drop what the chosen entry points do not reach")
LOOPGUARD_LOWERING_PASS(ResolveOverrides, "resolve-overrides",
  "replace overrides by their defaults")
LOOPGUARD_LOWERING_PASS(CheckFeatures, "check-features",
  "refuse what the target cannot express")
LOOPGUARD_LOWERING_PASS(RemoveLets, "remove-lets",
  "enter the SPIR-V dialect, which has no let")
LOOPGUARD_LOWERING_PASS(ClampIndices, "clamp-indices",
  "make each index a u32 that is in bounds")
LOOPGUARD_LOWERING_PASS(BoundLanes, "bound-lanes",
  "define shuffles from past the subgroup's end")
LOOPGUARD_LOWERING_PASS(SpecializePointerParams, "specialize-pointer-params",
  "leave only pointers to whole locals as arguments",
  "copying functions for their pointer arguments")
LOOPGUARD_LOWERING_PASS(ZeroVariables, "zero-variables",
  "initialize variables, and clear workgroup memory",
  "clearing workgroup memory")
LOOPGUARD_LOWERING_PASS(LowerStageInterface, "lower-stage-interface",
  "make variables of entry points' inputs and outputs",
  "passing the inputs and outputs of entry points")
LOOPGUARD_LOWERING_PASS(SplitBufferCopies, "split-buffer-copies",
  "copy to and from buffers part by part",
  "copying structs to and from buffers")
LOOPGUARD_LOWERING_PASS(FlattenUniforms, "flatten-uniforms",
  "read uniforms of an awkward layout as vec4<u32>s")
LOOPGUARD_LOWERING_PASS(WrapBuffers, "wrap-buffers",
  "give each buffer its own struct; lower arrayLength",
  "giving each buffer a struct of its own")
LOOPGUARD_LOWERING_PASS(SpillIndexedValues, "spill-indexed-values",
  "leave only constant indices on arrays and matrices")
LOOPGUARD_LOWERING_PASS(LowerHlslBuiltins, "lower-hlsl-builtins",
  "leave only the casts and subgroup operations that HLSL has")
LOOPGUARD_LOWERING_PASS(LowerTextures, "lower-textures",
  "lower texture builtins, with their bounds checks")
LOOPGUARD_LOWERING_PASS(LowerCollectives, "lower-collectives",
  "lower atomics, barriers, subgroups, derivatives, discard")
LOOPGUARD_LOWERING_PASS(LowerMath, "lower-math",
  "lower the numeric builtins")
LOOPGUARD_LOWERING_PASS(LowerOperators, "lower-operators",
  "give operands one shape, and clamp conversions")
LOOPGUARD_LOWERING_PASS(DefineIntegers, "define-integers",
  "define division and shifts on every operand")
LOOPGUARD_LOWERING_PASS(DeclareModule, "declare-module",
  "declare SPIR-V's types, variables and entry points")
LOOPGUARD_LOWERING_PASS(FindShortLoops, "find-short-loops",
  "choose the loops for hint-unrolling")
LOOPGUARD_LOWERING_PASS(HintUnrolling, "hint-unrolling",
  "give those loops an [unroll]")
LOOPGUARD_LOWERING_PASS(ExchangeAtomicStores, "exchange-atomic-stores",
  "turn atomic stores into exchanges")
LOOPGUARD_LOWERING_PASS(InlineConstants, "inline-constants",
  "compute constant expressions and initializers in functions")
LOOPGUARD_LOWERING_PASS(DefineOperations, "define-operations",
  "define conversions, clamps and bit fields on every operand")
LOOPGUARD_LOWERING_PASS(SplitTwoResults, "split-two-results",
  "spell out carries and wide products; store for modf and frexp")
LOOPGUARD_LOWERING_PASS(RewriteFunctions, "rewrite-functions",
  "drop undef and debug information; write all from the IR")
LOOPGUARD_LOWERING_PASS(ReturnAfterKills, "return-after-kills",
  "turn each kill into a discard, and a return from every caller")
LOOPGUARD_LOWERING_PASS(WidenBools, "widen-bools",
  "keep bools as u32 in arrays, structs and workgroup memory")
LOOPGUARD_LOWERING_PASS(SplitMslCopies, "split-msl-copies",
  "copy C arrays, and store three lanes, part by part")
LOOPGUARD_LOWERING_PASS(NumberSubgroups, "number-subgroups",
  "count the subgroups, for subgroup_id and num_subgroups")
LOOPGUARD_LOWERING_PASS(RespellForHlsl, "respell-for-hlsl",
  "spell out what HLSL lacks, and stores at a run-time lane")
LOOPGUARD_LOWERING_PASS(WrapArithmetic, "wrap-arithmetic",
  "compute what may overflow as unsigned")
LOOPGUARD_LOWERING_PASS(HoistContinues, "hoist-continues",
  "move each continue out of its switch")
LOOPGUARD_LOWERING_PASS(MoveContinuing, "move-continuing",
  "move all but a plain step to the end of its loop's body")
LOOPGUARD_LOWERING_PASS(DemotePhis, "demote-phis",
  "pass values between blocks in variables")
LOOPGUARD_LOWERING_PASS(PinReads, "pin-reads",
  "copy reads that SPIRV-Cross would move or repeat")
LOOPGUARD_LOWERING_PASS(CheckSubset, "check-subset",
  "refuse what is outside the subset for SPIRV-Cross")
// clang-format on

#undef LOOPGUARD_LOWERING_PASS
