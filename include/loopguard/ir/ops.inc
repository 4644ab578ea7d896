// Every operation of the IR, declared once: OP(name, spelling, signature, scalars, traits).
//
// A signature lists overloads, each as "parameters:result" with one letter per type. The types of an
// overload share one scalar S, taken from the `scalars` column, and one shape. A digit makes a vector
// of the scalar before it. "*" is a rule that letters cannot say.
//   Numbers   T a scalar or vector of S    V a vector of S    B, I, U  bool, i32, u32 in T's shape
//             b, i, u, f  bool, i32, u32, f32    x  i32 or u32
//   Matrices  M any    Q a square one    W M transposed    N, P  such that M * N is P
//             C, R  a vector with a lane for each column, or for each row, of M
//   Others    A a pointer to atomic<S>    F, G, X  what frexp, modf and a compare-exchange give
//   Textures  <kinds/dimensions>, whose sampled type is S. Without the slash, any dimension.
//               kinds: s sampled, m multisampled, d depth, n multisampled depth, e external,
//                      r and w storage that can be read and written
//               dimensions: 1, 2, 3, a 2d array, c cube, k cube array
//             g, h  a sampler, a comparison sampler    p, q  float and integer coordinates
//             a the layer, if it has layers    o an optional offset    E a texel    z its size
// A comment lists the operands, [optional] ones in brackets, and what the record's `aux` holds.
// clang-format off

// Values that stand in no block's list.
OP(Constant,         "constant",              "*",       kAny,     kDetached)
OP(Undef,            "undef",                 "*",       kAny,     kDetached)  // Any value, perhaps a new one at each use.
OP(Param,            "param",                 "*",       kAny,     kDetached)  // aux: attributes
OP(Result,           "result",                "*",       kAny,     kDetached)  // aux: the control instruction

// Control instructions own blocks, and may have results.
OP(If,               "if",                    "*",       kAny,     kControl)  // condition; blocks: true, false
OP(Switch,           "switch",                "*",       kAny,     kControl)  // selector; blocks: the cases
OP(Loop,             "loop",                  "*",       kAny,     kControl)  // blocks: initializer, body, continuing

// Terminators. A jump's aux is its control instruction, and its operands are the values it carries.
OP(ExitIf,           "exit_if",               "*",       kAny,     kTerminator | kJump)
OP(ExitSwitch,       "exit_switch",           "*",       kAny,     kTerminator | kJump)
OP(ExitLoop,         "exit_loop",             "*",       kAny,     kTerminator | kJump)
OP(Continue,         "continue",              "*",       kAny,     kTerminator | kJump)
OP(NextIteration,    "next_iteration",        "*",       kAny,     kTerminator | kJump)
OP(BreakIf,          "break_if",              "*",       kAny,     kTerminator | kJump)  // condition, body's values, exit's values
OP(Return,           "ret",                   "*",       kAny,     kTerminator)  // [value]
OP(Unreachable,      "unreachable",           "*",       kAny,     kTerminator)
OP(Terminate,        "terminate_invocation",  "*",       kAny,     kTerminator | kWrites)  // OpKill and its kin; aux: words

// Declarations and memory.
OP(Var,              "var",                   "*",       kAny,     kNoTraits)  // [initializer]; aux: attributes
OP(Override,         "override",              "*",       kAny,     kNoTraits)  // [default]; aux: attributes
OP(Let,              "let",                   "*",       kAny,     kPure)  // value. Its result is a run-time value.
OP(Phony,            "phony",                 "*",       kAny,     kWrites)  // value: `_ = value`
OP(Access,           "access",                "*",       kAny,     kPure)  // pointer or composite, indices
OP(Swizzle,          "swizzle",               "*",       kAny,     kPure | kConst)  // vector; aux: lanes
OP(Load,             "load",                  "*",       kAny,     kReads)  // pointer
OP(Store,            "store",                 "*",       kAny,     kWrites)  // pointer, value
OP(LoadLane,         "load_vector_element",   "*",       kAny,     kReads)  // pointer, index
OP(StoreLane,        "store_vector_element",  "*",       kAny,     kWrites)  // pointer, index, value
OP(Call,             "call",                  "*",       kAny,     kReads | kWrites)  // arguments; aux: the callee
OP(Discard,          "discard",               ":",       kAny,     kWrites)  // Demotes the invocation, which goes on.
OP(ForwardProgress,  "forward_progress",      ":",       kAny,     kWrites)  // A side effect that no compiler removes.

// SPIR-V that we only carry; aux: words. The operands are the ids among them that are our values.
OP(SpirvPure,        "spirv.pure",            "*",       kAny,     kPure | kForeign)
OP(SpirvEffect,      "spirv.effect",          "*",       kAny,     kReads | kWrites | kConvergent | kForeign)  // On shared memory and its operands.
OP(SpirvUnknown,     "spirv.unknown",         "*",       kAny,     kReads | kWrites | kConvergent | kForeign)  // May do anything; cannot be cloned.

// Conversions. The instruction's type says what to make.
OP(Construct,        "construct",             "*",       kAny,     kPure | kConst)
OP(Convert,          "convert",               "*",       kAny,     kPure | kConst)
OP(Bitcast,          "bitcast",               "*",       kAny,     kFunction)

// Operators.
OP(Add,              "add",                   "TT:T VS:V SV:V MM:M", kNumeric, kPure | kConst | kCommutative)
OP(Sub,              "sub",                   "TT:T VS:V SV:V MM:M", kNumeric, kPure | kConst)
OP(Mul,              "mul",                   "TT:T VS:V SV:V MC:R MN:P RM:C MS:M SM:M", kNumeric, kPure | kConst)
OP(Div,              "div",                   "TT:T VS:V SV:V", kNumeric, kPure | kConst)
OP(Mod,              "mod",                   "TT:T VS:V SV:V", kNumeric, kPure | kConst)
OP(And,              "and",                   "TT:T",    kInts | kBools, kPure | kConst | kCommutative)
OP(Or,               "or",                    "TT:T",    kInts | kBools, kPure | kConst | kCommutative)
OP(Xor,              "xor",                   "TT:T",    kInts,    kPure | kConst | kCommutative)
OP(ShiftLeft,        "shl",                   "TU:T",    kInts,    kPure | kConst)
OP(ShiftRight,       "shr",                   "TU:T",    kInts,    kPure | kConst)
OP(Equal,            "eq",                    "TT:B",    kNumeric | kBools, kPure | kConst | kCommutative)
OP(NotEqual,         "neq",                   "TT:B",    kNumeric | kBools, kPure | kConst | kCommutative)
OP(Less,             "lt",                    "TT:B",    kNumeric, kPure | kConst)
OP(LessEqual,        "lte",                   "TT:B",    kNumeric, kPure | kConst)
OP(Greater,          "gt",                    "TT:B",    kNumeric, kPure | kConst)
OP(GreaterEqual,     "gte",                   "TT:B",    kNumeric, kPure | kConst)
OP(Negate,           "negation",              "T:T",     kSigned | kFloats, kPure | kConst)
OP(Complement,       "complement",            "T:T",     kInts,    kPure | kConst)
OP(Not,              "not",                   "T:T",     kBools,   kPure | kConst)

// Builtin functions.
OP(All,              "all",                   "T:b",     kBools,   kFunction)
OP(Any,              "any",                   "T:b",     kBools,   kFunction)
OP(Select,           "select",                "TTb:T VVB:V", kNumeric | kBools, kFunction)
OP(Abs,              "abs",                   "T:T",     kNumeric, kFunction)
OP(Sign,             "sign",                  "T:T",     kSigned | kFloats, kFunction)
OP(Min,              "min",                   "TT:T",    kNumeric, kFunction)
OP(Max,              "max",                   "TT:T",    kNumeric, kFunction)
OP(Clamp,            "clamp",                 "TTT:T",   kNumeric, kFunction)
OP(Dot,              "dot",                   "VV:S",    kNumeric, kFunction)
OP(Acos,             "acos",                  "T:T",     kFloats,  kFunction)
OP(Acosh,            "acosh",                 "T:T",     kFloats,  kFunction)
OP(Asin,             "asin",                  "T:T",     kFloats,  kFunction)
OP(Asinh,            "asinh",                 "T:T",     kFloats,  kFunction)
OP(Atan,             "atan",                  "T:T",     kFloats,  kFunction)
OP(Atanh,            "atanh",                 "T:T",     kFloats,  kFunction)
OP(Ceil,             "ceil",                  "T:T",     kFloats,  kFunction)
OP(Cos,              "cos",                   "T:T",     kFloats,  kFunction)
OP(Cosh,             "cosh",                  "T:T",     kFloats,  kFunction)
OP(Degrees,          "degrees",               "T:T",     kFloats,  kFunction)
OP(Exp,              "exp",                   "T:T",     kFloats,  kFunction)
OP(Exp2,             "exp2",                  "T:T",     kFloats,  kFunction)
OP(Floor,            "floor",                 "T:T",     kFloats,  kFunction)
OP(Fract,            "fract",                 "T:T",     kFloats,  kFunction)
OP(InverseSqrt,      "inverseSqrt",           "T:T",     kFloats,  kFunction)
OP(Log,              "log",                   "T:T",     kFloats,  kFunction)
OP(Log2,             "log2",                  "T:T",     kFloats,  kFunction)
OP(Radians,          "radians",               "T:T",     kFloats,  kFunction)
OP(Round,            "round",                 "T:T",     kFloats,  kFunction)
OP(Saturate,         "saturate",              "T:T",     kFloats,  kFunction)
OP(Sin,              "sin",                   "T:T",     kFloats,  kFunction)
OP(Sinh,             "sinh",                  "T:T",     kFloats,  kFunction)
OP(Sqrt,             "sqrt",                  "T:T",     kFloats,  kFunction)
OP(Tan,              "tan",                   "T:T",     kFloats,  kFunction)
OP(Tanh,             "tanh",                  "T:T",     kFloats,  kFunction)
OP(Trunc,            "trunc",                 "T:T",     kFloats,  kFunction)
OP(Atan2,            "atan2",                 "TT:T",    kFloats,  kFunction)
OP(Pow,              "pow",                   "TT:T",    kFloats,  kFunction)
OP(Step,             "step",                  "TT:T",    kFloats,  kFunction)
OP(Fma,              "fma",                   "TTT:T",   kFloats,  kFunction)
OP(Smoothstep,       "smoothstep",            "TTT:T",   kFloats,  kFunction)
OP(Mix,              "mix",                   "TTT:T VVS:V", kFloats, kFunction)
OP(Length,           "length",                "T:S",     kFloats,  kFunction)
OP(Distance,         "distance",              "TT:S",    kFloats,  kFunction)
OP(Normalize,        "normalize",             "V:V",     kFloats,  kFunction)
OP(Reflect,          "reflect",               "VV:V",    kFloats,  kFunction)
OP(Refract,          "refract",               "VVS:V",   kFloats,  kFunction)
OP(FaceForward,      "faceForward",           "VVV:V",   kFloats,  kFunction)
OP(Cross,            "cross",                 "S3S3:S3", kFloats,  kFunction)
OP(Ldexp,            "ldexp",                 "TI:T",    kFloats,  kFunction)
OP(Frexp,            "frexp",                 "T:F",     kFloats,  kFunction)
OP(Modf,             "modf",                  "T:G",     kFloats,  kFunction)
OP(Determinant,      "determinant",           "Q:S",     kFloats,  kFunction)
OP(Transpose,        "transpose",             "M:W",     kFloats,  kFunction)
OP(QuantizeToF16,    "quantizeToF16",         "T:T",     kF32s,    kFunction)
OP(CountLeadingZeros, "countLeadingZeros",    "T:T",     kConcreteInts, kFunction)
OP(CountOneBits,     "countOneBits",          "T:T",     kConcreteInts, kFunction)
OP(CountTrailingZeros, "countTrailingZeros",  "T:T",     kConcreteInts, kFunction)
OP(FirstLeadingBit,  "firstLeadingBit",       "T:T",     kConcreteInts, kFunction)
OP(FirstTrailingBit, "firstTrailingBit",      "T:T",     kConcreteInts, kFunction)
OP(ReverseBits,      "reverseBits",           "T:T",     kConcreteInts, kFunction)
OP(ExtractBits,      "extractBits",           "Tuu:T",   kConcreteInts, kFunction)
OP(InsertBits,       "insertBits",            "TTuu:T",  kConcreteInts, kFunction)
OP(Dot4I8Packed,     "dot4I8Packed",          "uu:i",    kAny,     kFunction)
OP(Dot4U8Packed,     "dot4U8Packed",          "uu:u",    kAny,     kFunction)
OP(Pack2x16float,    "pack2x16float",         "f2:u",    kAny,     kFunction)
OP(Pack2x16snorm,    "pack2x16snorm",         "f2:u",    kAny,     kFunction)
OP(Pack2x16unorm,    "pack2x16unorm",         "f2:u",    kAny,     kFunction)
OP(Pack4x8snorm,     "pack4x8snorm",          "f4:u",    kAny,     kFunction)
OP(Pack4x8unorm,     "pack4x8unorm",          "f4:u",    kAny,     kFunction)
OP(Pack4xI8,         "pack4xI8",              "i4:u",    kAny,     kFunction)
OP(Pack4xI8Clamp,    "pack4xI8Clamp",         "i4:u",    kAny,     kFunction)
OP(Pack4xU8,         "pack4xU8",              "u4:u",    kAny,     kFunction)
OP(Pack4xU8Clamp,    "pack4xU8Clamp",         "u4:u",    kAny,     kFunction)
OP(Unpack2x16float,  "unpack2x16float",       "u:f2",    kAny,     kFunction)
OP(Unpack2x16snorm,  "unpack2x16snorm",       "u:f2",    kAny,     kFunction)
OP(Unpack2x16unorm,  "unpack2x16unorm",       "u:f2",    kAny,     kFunction)
OP(Unpack4x8snorm,   "unpack4x8snorm",        "u:f4",    kAny,     kFunction)
OP(Unpack4x8unorm,   "unpack4x8unorm",        "u:f4",    kAny,     kFunction)
OP(Unpack4xI8,       "unpack4xI8",            "u:i4",    kAny,     kFunction)
OP(Unpack4xU8,       "unpack4xU8",            "u:u4",    kAny,     kFunction)
OP(ArrayLength,      "arrayLength",           "*",       kAny,     kQuery)
OP(BufferLength,     "bufferLength",          "*",       kAny,     kQuery)
OP(BufferView,       "bufferView",            "*",       kAny,     kQuery)
OP(BufferArrayView,  "bufferArrayView",       "*",       kAny,     kQuery)
OP(Dpdx,             "dpdx",                  "T:T",     kF32s,    kCollective)
OP(DpdxCoarse,       "dpdxCoarse",            "T:T",     kF32s,    kCollective)
OP(DpdxFine,         "dpdxFine",              "T:T",     kF32s,    kCollective)
OP(Dpdy,             "dpdy",                  "T:T",     kF32s,    kCollective)
OP(DpdyCoarse,       "dpdyCoarse",            "T:T",     kF32s,    kCollective)
OP(DpdyFine,         "dpdyFine",              "T:T",     kF32s,    kCollective)
OP(Fwidth,           "fwidth",                "T:T",     kF32s,    kCollective)
OP(FwidthCoarse,     "fwidthCoarse",          "T:T",     kF32s,    kCollective)
OP(FwidthFine,       "fwidthFine",            "T:T",     kF32s,    kCollective)
OP(TextureDimensions, "textureDimensions",    "<smdnrwe>:z <sd>x:z", kAny, kQuery)
OP(TextureNumLayers, "textureNumLayers",      "<sdrw/ak>:u", kAny, kQuery)
OP(TextureNumLevels, "textureNumLevels",      "<sd>:u",  kAny,     kQuery)
OP(TextureNumSamples, "textureNumSamples",    "<mn>:u",  kAny,     kQuery)
OP(TextureLoad,      "textureLoad",           "<smdn/123a>qax:E <re>qa:E", kAny, kBuiltin | kMustUse | kReads)
OP(TextureGather,    "textureGather",         "x<s/2ack>gpao:S4 <d>gpao:S4", kAny, kBuiltin | kMustUse | kReads)
OP(TextureGatherCompare, "textureGatherCompare", "<d>hpafo:S4", kAny, kBuiltin | kMustUse | kReads)
OP(TextureSampleBaseClampToEdge, "textureSampleBaseClampToEdge", "<se/2>gp:E", kF32s, kBuiltin | kMustUse | kReads)
OP(TextureSampleCompareLevel, "textureSampleCompareLevel", "<d>hpafo:E", kF32s, kBuiltin | kMustUse | kReads)
OP(TextureSampleGrad, "textureSampleGrad",    "<s/23ack>gpappo:E", kF32s, kBuiltin | kMustUse | kReads)
OP(TextureSampleLevel, "textureSampleLevel",  "<s>gpafo:E <d>gpaxo:E", kF32s, kBuiltin | kMustUse | kReads)
OP(TextureSample,    "textureSample",         "<sd>gpao:E", kF32s, kCollective | kReads)
OP(TextureSampleBias, "textureSampleBias",    "<s/23ack>gpafo:E", kF32s, kCollective | kReads)
OP(TextureSampleCompare, "textureSampleCompare", "<d>hpafo:E", kF32s, kCollective | kReads)
OP(TextureStore,     "textureStore",          "<w>qaE:", kAny,     kBuiltin | kWrites)
OP(AtomicLoad,       "atomicLoad",            "A:S",     kConcreteInts, kAtomic)
OP(AtomicStore,      "atomicStore",           "AS:",     kConcreteInts, kAtomic)
OP(AtomicAdd,        "atomicAdd",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicSub,        "atomicSub",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicMax,        "atomicMax",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicMin,        "atomicMin",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicAnd,        "atomicAnd",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicOr,         "atomicOr",              "AS:S",    kConcreteInts, kAtomic)
OP(AtomicXor,        "atomicXor",             "AS:S",    kConcreteInts, kAtomic)
OP(AtomicExchange,   "atomicExchange",        "AS:S",    kConcreteInts, kAtomic)
OP(AtomicCompareExchangeWeak, "atomicCompareExchangeWeak", "ASS:X", kConcreteInts, kAtomic)
OP(AtomicStoreMax,   "atomicStoreMax",        "A2S2:",   kUnsigned, kAtomic)
OP(AtomicStoreMin,   "atomicStoreMin",        "A2S2:",   kUnsigned, kAtomic)
OP(StorageBarrier,   "storageBarrier",        ":",       kAny,     kBarrier)
OP(TextureBarrier,   "textureBarrier",        ":",       kAny,     kBarrier)
OP(WorkgroupBarrier, "workgroupBarrier",      ":",       kAny,     kBarrier)
OP(WorkgroupUniformLoad, "workgroupUniformLoad", "*",    kAny,     kBarrier | kMustUse)
OP(SubgroupAdd,      "subgroupAdd",           "T:T",     kConcreteNumeric, kCollective)
OP(SubgroupExclusiveAdd, "subgroupExclusiveAdd", "T:T",  kConcreteNumeric, kCollective)
OP(SubgroupInclusiveAdd, "subgroupInclusiveAdd", "T:T",  kConcreteNumeric, kCollective)
OP(SubgroupMul,      "subgroupMul",           "T:T",     kConcreteNumeric, kCollective)
OP(SubgroupExclusiveMul, "subgroupExclusiveMul", "T:T",  kConcreteNumeric, kCollective)
OP(SubgroupInclusiveMul, "subgroupInclusiveMul", "T:T",  kConcreteNumeric, kCollective)
OP(SubgroupMax,      "subgroupMax",           "T:T",     kConcreteNumeric, kCollective)
OP(SubgroupMin,      "subgroupMin",           "T:T",     kConcreteNumeric, kCollective)
OP(SubgroupBroadcastFirst, "subgroupBroadcastFirst", "T:T", kConcreteNumeric, kCollective)
OP(QuadSwapDiagonal, "quadSwapDiagonal",      "T:T",     kConcreteNumeric, kCollective)
OP(QuadSwapX,        "quadSwapX",             "T:T",     kConcreteNumeric, kCollective)
OP(QuadSwapY,        "quadSwapY",             "T:T",     kConcreteNumeric, kCollective)
OP(SubgroupAnd,      "subgroupAnd",           "T:T",     kConcreteInts, kCollective)
OP(SubgroupOr,       "subgroupOr",            "T:T",     kConcreteInts, kCollective)
OP(SubgroupXor,      "subgroupXor",           "T:T",     kConcreteInts, kCollective)
OP(SubgroupAll,      "subgroupAll",           "b:b",     kAny,     kCollective)
OP(SubgroupAny,      "subgroupAny",           "b:b",     kAny,     kCollective)
OP(SubgroupBallot,   "subgroupBallot",        "b:u4",    kAny,     kCollective)
OP(SubgroupElect,    "subgroupElect",         ":b",      kAny,     kCollective)
OP(SubgroupBroadcast, "subgroupBroadcast",    "Tx:T",    kConcreteNumeric, kCollective)
OP(SubgroupShuffle,  "subgroupShuffle",       "Tx:T",    kConcreteNumeric, kCollective)
OP(QuadBroadcast,    "quadBroadcast",         "Tx:T",    kConcreteNumeric, kCollective)
OP(SubgroupShuffleDown, "subgroupShuffleDown", "Tu:T",   kConcreteNumeric, kCollective)
OP(SubgroupShuffleUp, "subgroupShuffleUp",    "Tu:T",    kConcreteNumeric, kCollective)
OP(SubgroupShuffleXor, "subgroupShuffleXor",  "Tu:T",    kConcreteNumeric, kCollective)

// Operations that we do not know, by the most that each may do; aux: its UnknownNameId. Each comes
// to an end, and may do all that those above it may.
OP(UnknownPure,      "unknown.pure",          "*",       kAny,     kNamed | kPure)
OP(UnknownRead,      "unknown.read",          "*",       kAny,     kNamed | kReads)  // Through its pointers and handles, and shared memory.
OP(UnknownWrite,     "unknown.write",         "*",       kAny,     kNamed | kReads | kWrites)  // The same, and it may keep a pointer to write through later.
OP(UnknownConvergent, "unknown.convergent",   "*",       kAny,     kNamed | kReads | kWrites | kConvergent)
OP(Unknown,          "unknown",               "*",       kAny,     kNamed | kReads | kWrites | kConvergent)  // May also write any private variable, or end the invocation. Cannot be cloned.
