// A loop is a recipe, which says what is tested and stepped, set in a random skeleton. Each recipe
// is usually one that a rule proves, and often one small change away from it.
#include <utility>

#include "test/reference/draft.h"

namespace loopguard::reference {

// --- Skeletons.

void Draft::Loop(bool only_returns) {
  --loops_left_;
  const Jumps outer =
      std::exchange(jumps_, {.uses_params = random_.Percent(20), .may_return = jumps_.may_return});
  Recipe recipe;
  const bool outlives = random_.Percent(55);
  if (outlives) recipe = AnyRecipe();
  const LoopView loop = b_.Loop();
  Scoped([&] {
    b_.In(loop.initializer(), [&] {
      if (!outlives) recipe = AnyRecipe();
      b_.NextIteration(loop, jumps_.params);
    });
    Body(loop, recipe, only_returns);
  });
  for (const ValueId value : jumps_.params) {
    const ValueId result = module_.AddResult(loop.id(), module_.type_of(value));
    if (module_.type_info(result).kind == TypeKind::kInt) scope_.values.push_back(result);
  }
  jumps_ = outer;
  if (only_returns) b_.Unreachable();
}

void Draft::Body(const LoopView& loop, const Recipe& recipe, bool only_returns) {
  enum Where : uint8_t { kTop, kMiddle, kBottom, kContinuing };
  const uint32_t test_at = random_.Weighted({62, 10, 10, only_returns ? 0U : 18U});
  const uint32_t step_at = random_.Weighted({4, 8, 28, 60});
  const bool test_first = random_.Percent(test_at == kContinuing ? 25 : 70);
  const auto take_params = [&](BlockId block) {
    for (ValueId& value : jumps_.params) {
      value = module_.AddParam(block, module_.type_of(value));
      if (module_.type_info(value).kind == TypeKind::kInt) scope_.values.push_back(value);
    }
  };
  const auto visit = [&](Where where) {
    if (test_at == where && test_first) ExitUnless(recipe.stay);
    if (step_at == where) {
      jumps_.step = {};
      recipe.step();
    }
    if (test_at == where && !test_first) ExitUnless(recipe.stay);
  };
  jumps_.loop = loop;
  jumps_.may_exit = !only_returns;
  if (step_at != kContinuing) jumps_.step = recipe.step;
  b_.In(loop.body(), [&] {
    take_params(loop.body());
    if (random_.Percent(15)) scope_.values.push_back(AtRunTime(Leaf(type_)));
    Scoped([&] {
      visit(kTop);
      if (random_.Percent(60)) Trace(Leaf(type_));
      Statements(1);
      visit(kMiddle);
      Statements(2);
      visit(kBottom);
      if (Stops(10)) return;
      random_.Percent(98) || test_at == kContinuing || only_returns
          ? b_.Continue(loop, jumps_.params)
          : b_.Exit(loop, jumps_.params);
    });
  });
  jumps_ = {.params = jumps_.params, .may_return = false};
  b_.In(loop.continuing(), [&] {
    take_params(loop.continuing());
    if (random_.Percent(flavor_.extras.stops() ? 25 : 8)) Statement();
    ValueId stay = test_at == kContinuing && test_first ? recipe.stay() : ValueId();
    if (step_at == kContinuing) recipe.step();
    if (test_at == kContinuing && !test_first) stay = recipe.stay();
    if (Stops(12)) return;
    stay ? b_.BreakIf(loop, Apply(Op::kNot, {stay}), jumps_.params, jumps_.params)
         : b_.NextIteration(loop, jumps_.params);
  });
}

void Draft::ExitUnless(const Maker& stay) {
  const auto test = [&] { Fork(stay(), [] {}, [&] { Leave(); }); };
  switch (random_.Weighted({92, 3, 3, jumps_.may_return ? 2U : 0U})) {
    case 0: return test();
    case 1: return Fork(Condition(), test, test);
    case 2: return Fork(Condition(), test, [] {});
    default: return Switch(test);
  }
}

// Joins a test with another, or sends it through a flag, which may be a trip late.
Draft::Maker Draft::Disguise(const Maker& stay) {
  const Maker other = [this] { return Condition(); };
  const uint32_t how = random_.Weighted({78, 5, 5, 3, 3, 6});
  if (how == 0) return stay;
  if (how < 5) {
    return [=, this] {
      return Junction(how < 3, how % 2 == 0 ? stay() : other(), how % 2 == 0 ? other : stay);
    };
  }
  const TypeId type = random_.Percent(60) ? kBool : type_;
  const Slot flag = {type, b_.Var("going", Number(type, 1))};
  const Maker is_set = [=, this] {
    return type == kBool ? Load(flag) : b_.Not(b_.Equal(Load(flag), Number(type, 0)));
  };
  return [=, this] {
    const ValueId late = random_.Percent(60) ? is_set() : ValueId();
    if (random_.Percent(50)) {
      Store(flag, As(type, stay()));
    } else {
      Fork(stay(), [] {}, [&] { Store(flag, Number(type, 0)); });
    }
    if (random_.Percent(15)) Fork(Condition(), [&] { Store(flag, Number(type, 1)); }, [] {});
    return late ? late : is_set();
  };
}

// --- Parts of recipes.

Draft::Slot Draft::NewCounter(TypeId type, ValueId start) {
  if (jumps_.uses_params) {
    jumps_.params.push_back(start);
    return {.type = type, .param = static_cast<uint32_t>(jumps_.params.size() - 1)};
  }
  if (type != type_ || random_.Percent(84)) return NewVariable(type, start);
  // One that was there before: private, behind a pointer, an outer counter, or in shared memory.
  Slot slot =
      random_.Percent(88) ? random_.Of(scope_.slots) : ElementOf(scope_.tables[0], b_.U32(0));
  if (slot.type != type) return NewVariable(type, start);
  if (random_.Percent(70)) Store(slot, start);
  return slot;
}

// A value that is made once before the loop, kept in a variable, or made again at each use.
Draft::Maker Draft::Operand(TypeId type, const Maker& make) {
  switch (random_.Weighted({60, 12, 28})) {
    case 0: return [value = make()] { return value; };
    case 1: return [this, slot = NewVariable(type, make())] { return Load(slot); };
    default: return make;
  }
}

Draft::Maker Draft::Stride(TypeId type) {
  return Operand(type, [=, this] {
    switch (random_.Weighted({34, 24, 20, 14, 8})) {
      case 0: return Number(type, 1);
      case 1: return Number(type, 2 + random_.Below(7));
      case 2: return Edge(type);
      case 3: return Int(type);
      default: {
        const ValueId small = Apply(Op::kAnd, {Leaf(type), Number(type, random_.Below(8))});
        const Op op = random_.Of({Op::kAdd, Op::kOr, Op::kMax});
        return Apply(op, {small, Number(type, 1)});
      }
    }
  });
}

// Compares the counter, or something made from it, with a bound.
Draft::Maker Draft::Test(const Slot& counter, Op usual, const Maker& bound) {
  const Op op = random_.Percent(85) ? usual : AnyComparison();
  const uint32_t view = random_.Weighted({72, 9, 14, 2, 1, 2});
  const TypeId cast = OtherType(counter.type);
  const Op adjust = random_.Of({Op::kAdd, Op::kAdd, Op::kAdd, Op::kSub, Op::kSub, Op::kMul,
                                Op::kDiv, Op::kAnd, Op::kOr, Op::kMod, Op::kMin});
  const Maker by = view == 2 ? Stride(counter.type) : Maker();
  const ValueId stale = view == 3 ? Load(counter) : ValueId();
  return [=, this] {
    ValueId value = stale ? stale : Load(counter);
    if (view == 1) value = As(cast, value);
    if (view == 2) value = Apply(adjust, {value, by()});
    if (view == 4) value = As(kF32, value);
    if (view == 5) value = Apply(Op::kMul, {value, value});
    const ValueId limit = As(module_.type_of(value), bound());
    return Comparison(op, value, limit);
  };
}

Draft::Action Draft::Update(const Slot& counter, Op op, const Maker& amount) {
  const ValueId stale = counter.root && random_.Percent(2) ? Load(counter) : ValueId();
  return [=, this] { Store(counter, Apply(op, {stale ? stale : Load(counter), amount()})); };
}

// --- Recipes.

Draft::Recipe Draft::AnyRecipe() {
  const TypeId type = random_.Percent(90) ? type_ : OtherType(type_);
  Recipe recipe;
  switch (
      random_.Weighted({46, 14, 6, 6, 3, 2, 4, 4, 6, 3, 6, 25, flavor_.extras.traps ? 150U : 0U})) {
    case 0: recipe = Counting(type); break;
    case 1: recipe = Geometric(type); break;
    case 2: recipe = Closing(type); break;
    case 3: recipe = Bisecting(type); break;
    case 4: recipe = Merging(type); break;
    case 5: recipe = Remainders(type); break;
    case 6: recipe = Odometer(type); break;
    case 7: recipe = Borrowing(); break;
    case 8: recipe = Floating(); break;
    case 9: recipe = Lanewise(type); break;
    case 10: recipe = Wild(type); break;
    case 11: recipe = Related(type); break;
    default: recipe = Trapping(type);
  }
  return {Disguise(recipe.stay), recipe.step};
}

Draft::Recipe Draft::Counting(TypeId type) {
  const bool up = random_.Percent(65);
  const ValueId start = random_.Percent(55) ? Edge(type) : Int(type);
  const uint64_t distance = random_.Below(20);
  const Maker bound = Operand(type, [=, this] {
    if (random_.Percent(65)) return random_.Percent(30) ? Edge(type) : Int(type);
    if (module_.IsConstant(start))
      return Number(type, module_.bits(start) + (up ? distance : -distance));
    return Apply(up ? Op::kAdd : Op::kSub, {start, Number(type, distance)});
  });
  const Slot counter = NewCounter(type, start);
  const Op usual =
      up ? random_.Of({Op::kLess, Op::kLess, Op::kLessEqual, Op::kLessEqual, Op::kNotEqual})
         : random_.Of({Op::kGreater, Op::kGreaterEqual, Op::kNotEqual});
  const auto any_step = [&] {
    const bool adds = up == random_.Percent(94);
    return Update(counter, adds ? Op::kAdd : Op::kSub, Stride(type));
  };
  const Action first = any_step();
  const Maker stay = Test(counter, usual, bound);
  const uint32_t paths = random_.Weighted({80, 11, 3, 3, 3});
  if (paths == 0) return {stay, first};
  const Action second = paths == 2   ? Action([] {})
                        : paths == 3 ? Update(counter, up ? Op::kMin : Op::kMax, bound)
                                     : any_step();
  return {stay, [=, this] {
            if (paths < 3) return Fork(Condition(), first, second);
            first();
            second();
          }};
}

Draft::Recipe Draft::Geometric(TypeId type) {
  const bool up = random_.Percent(40);
  const Slot counter =
      NewCounter(type, up && random_.Percent(60) ? Number(type, random_.Weighted({1, 6, 2, 2}))
                                                 : Int(type, 1));
  const Maker bound = Operand(type, [=, this] {
    return up || random_.Percent(25) ? Int(type) : Number(type, random_.Weighted({3, 1}));
  });
  const Maker stay =
      Test(counter,
           up ? random_.Of({Op::kLess, Op::kLessEqual, Op::kNotEqual})
              : random_.Of({Op::kGreater, Op::kGreater, Op::kNotEqual, Op::kGreaterEqual}),
           bound);
  const Maker factor = Operand(type, [=, this] {
    return random_.Percent(75) ? Number(type, random_.Of({2, 2, 2, 3, 4, 6, 10, 1, -1, -2}))
                               : Int(type, 1);
  });
  const Maker itself = [=, this] { return Load(counter); };
  switch (random_.Weighted({8, 7, 3, 2})) {
    case 0:
      return {stay, Update(counter, up ? Op::kShiftLeft : Op::kShiftRight,
                           Operand(kU32, [=, this] { return ShiftCount(type); }))};
    case 1: return {stay, Update(counter, up ? Op::kMul : Op::kDiv, factor)};
    case 2: {
      if (up && random_.Percent(50)) return {stay, Update(counter, Op::kAdd, itself)};
      // v &= v - 1, v |= v + 1, v -= v & -v, v ^= 1 << firstTrailingBit(v), and their neighbors.
      const ValueId one = Number(type, random_.Weighted({1, 8, 1}));
      const Maker next = [=, this] { return Apply(up ? Op::kAdd : Op::kSub, {itself(), one}); };
      const Maker lowest = [=, this] {
        if (random_.Percent(50))
          return Apply(Op::kAnd, {itself(), Apply(Op::kSub, {Number(type, 0), itself()})});
        const Op find =
            random_.Of({Op::kFirstTrailingBit, Op::kCountTrailingZeros, Op::kFirstLeadingBit});
        return Apply(Op::kShiftLeft, {one, As(kU32, Apply(find, {itself()}))});
      };
      if (random_.Percent(50)) return {stay, Update(counter, up ? Op::kOr : Op::kAnd, next)};
      return {stay, Update(counter, up ? Op::kAdd : random_.Of({Op::kSub, Op::kXor}), lowest)};
    }
    default: {
      // Rounding up, as in (v + 1) / 2, or 2 * v + 1.
      const Action scale = Update(counter, up ? Op::kMul : Op::kDiv, factor);
      const Action add = Update(counter, Op::kAdd, Stride(type));
      return {stay, [=] {
                (up ? scale : add)();
                (up ? add : scale)();
              }};
    }
  }
}

Draft::Recipe Draft::Closing(TypeId type) {
  const Slot low = NewCounter(type, Int(type, 1));
  const Slot high = NewCounter(type, Int(type));
  const Action rise = Update(low, Op::kAdd, Stride(type));
  const Op move = random_.Percent(85) ? Op::kSub : Op::kAdd;
  const Action fall = Update(high, move, Stride(type));
  const Op usual = random_.Of({Op::kLess, Op::kLess, Op::kLessEqual, Op::kNotEqual});
  return {Test(low, usual, [=, this] { return Load(high); }), [=, this] {
            if (random_.Percent(50)) return Fork(Condition(), rise, fall);
            rise();
            fall();
          }};
}

Draft::Recipe Draft::Bisecting(TypeId type) {
  const Slot low = NewCounter(type, random_.Percent(60) ? Number(type, 0) : Int(type, 1));
  const Slot high = NewCounter(type, Int(type));
  const auto near = [=, this](uint32_t usual) {
    return Number(type, random_.Percent(85) ? usual : random_.Below(3));
  };
  // Half-open, closed, with a gap of one, or rounding up.
  const uint32_t style = random_.Weighted({4, 2, 2, 1});
  const ValueId above = near(style < 2 ? 1 : 0);
  const ValueId below = near(style % 2);
  const ValueId round = near(style == 3 ? 1 : 0);
  const ValueId gap = near(style == 2 ? 1 : 0);
  const auto plus = [this](Op op, ValueId value, ValueId amount) {
    return module_.bits(amount) == 0 ? value : Apply(op, {value, amount});
  };
  const Maker stay = [=, this] {
    const ValueId lo = Load(low);
    const ValueId hi = Load(high);
    if (style == 2 && random_.Percent(50))
      return Comparison(Op::kGreater, Apply(Op::kSub, {hi, lo}), gap);
    const Op op = random_.Percent(8) ? Op::kNotEqual : style == 1 ? Op::kLessEqual : Op::kLess;
    return Comparison(op, plus(Op::kAdd, lo, gap), hi);
  };
  return {stay, [=, this] {
            const ValueId lo = Load(low);
            const ValueId hi = Load(high);
            const bool sums = random_.Percent(45);
            const ValueId both = plus(Op::kAdd, Apply(sums ? Op::kAdd : Op::kSub, {hi, lo}), round);
            const ValueId half = random_.Percent(50) ? Apply(Op::kDiv, {both, near(2)})
                                                     : Apply(Op::kShiftRight, {both, b_.U32(1)});
            const ValueId middle = sums ? half : Apply(Op::kAdd, {lo, half});
            const ValueId probe = As(type, Load(ElementOf(scope_.tables[0], b_.U32(1))));
            Fork(
                Comparison(Op::kLess, probe, random_.Percent(50) ? middle : Leaf(type)),
                [&] { Store(low, plus(Op::kAdd, middle, above)); },
                [&] { Store(high, plus(Op::kSub, middle, below)); });
          }};
}

Draft::Recipe Draft::Merging(TypeId type) {
  const Recipe left = Counting(type);
  const Recipe right = Counting(type);
  const bool both = random_.Percent(70);
  return {[=, this] { return Junction(both, left.stay(), right.stay); },
          [=, this] {
            Fork(random_.Percent(both ? 0 : 60) ? left.stay() : Condition(), left.step, right.step);
          }};
}

Draft::Recipe Draft::Remainders(TypeId type) {
  const Slot first = NewCounter(type, Int(type, 1));
  const Slot second = NewCounter(type, Int(type, 1));
  const Maker stay = Test(second, random_.Of({Op::kNotEqual, Op::kGreater}),
                          [zero = Number(type, random_.Weighted({6, 1}))] { return zero; });
  return {stay, [=, this] {
            const ValueId a = Load(first);
            const ValueId b = Load(second);
            const Op op = random_.Percent(80)
                              ? Op::kMod
                              : random_.Of({Op::kSub, Op::kAnd, Op::kDiv, Op::kMin});
            const ValueId rest = random_.Percent(85) ? Apply(op, {a, b}) : Apply(op, {b, a});
            Store(first, b);
            Store(second, rest);
          }};
}

// A minor counter that starts again whenever the major one moves.
Draft::Recipe Draft::Odometer(TypeId type) {
  const Recipe major = Counting(type);
  const Slot minor = NewCounter(type, Int(type, 1));
  const Maker going = Test(minor, Op::kLess, Operand(type, [=, this] { return Int(type, 1); }));
  const Action tick = Update(minor, Op::kAdd, Stride(type));
  return {major.stay, [=, this] {
            Fork(going(), tick, [&] {
              Store(minor, Int(type, 1));
              if (random_.Percent(90)) major.step();
            });
          }};
}

// The counter that hardening adds, and forgeries of it.
Draft::Recipe Draft::Borrowing() {
  const TypeId word = random_.Percent(50) ? kU32 : IntType(flavor_.bits, false);
  const TypeId pair = VectorOf(word, 2);
  const auto forged = [&](uint64_t usual) {
    return random_.Percent(90) ? usual : random_.Of({0, 1, 2, -1, -2});
  };
  const ValueId start = module_.Composite(
      pair, std::vector{Number(word, random_.Below(6)), Number(word, random_.Weighted({4, 1}))});
  const ValueId counter = b_.Var("", start);
  const Slot low = {word, counter, {}, b_.U32(forged(0) % 2)};
  const Slot high = {word, counter, {}, b_.U32(forged(1) % 2)};
  if (random_.Percent(30)) scope_.slots.insert(scope_.slots.end(), {low, high});
  const ValueId end =
      module_.Composite(pair, std::vector{Number(word, forged(0)), Number(word, forged(0))});
  const ValueId one = Number(word, forged(1));
  const ValueId wrapped = Number(word, forged(-1));
  const Op borrows = random_.Percent(90) ? Op::kEqual : AnyComparison();
  return {[=, this] { return b_.Not(b_.Apply(Op::kAll, {b_.Equal(b_.Load(counter), end)})); },
          [=, this] {
            const ValueId next = b_.Sub(b_.LoadLane(counter, low.lane), one);
            b_.StoreLane(counter, low.lane, next);
            const ValueId borrow = b_.Convert(word, b_.Apply(borrows, {next, wrapped}));
            b_.StoreLane(counter, high.lane, b_.Sub(b_.LoadLane(counter, high.lane), borrow));
          }};
}

Draft::Recipe Draft::Floating() {
  const TypeId type = flavor_.IsWgsl() || random_.Percent(50) ? kF32 : kF16;
  const Maker number = [=, this] {
    if (random_.Percent(75)) return Real(type);
    const ValueId whole = As(type, Int(type_));
    const Op op = random_.Of({Op::kMin, Op::kMax, Op::kAdd, Op::kMul, Op::kDiv});
    return random_.Percent(50) ? whole : Apply(op, {whole, AtRunTime(Real(type))});
  };
  const ValueId start = number();
  const Slot counter = NewCounter(type, start);
  const Maker bound = Operand(type, number);
  const Op move = random_.Of({Op::kAdd, Op::kAdd, Op::kAdd, Op::kSub, Op::kSub, Op::kMul});
  const Maker step = Operand(type, [=, this] {
    return random_.Percent(40) ? module_.Float(type, random_.Of({1.0, 1.0, 0.5, 2.0})) : number();
  });
  const Op op = random_.Percent(15) ? AnyComparison()
                : move == Op::kSub  ? random_.Of({Op::kGreater, Op::kGreaterEqual})
                                    : random_.Of({Op::kLess, Op::kLessEqual});
  return {[=, this] {
            const ValueId value = Load(counter);
            return Comparison(op, value, bound());
          },
          Update(counter, move, step)};
}

Draft::Recipe Draft::Lanewise(TypeId type) {
  const TypeId pair = VectorOf(type, 2);
  const auto make_pair = [=, this](const Maker& lane) {
    return b_.Construct(pair, {AtRunTime(lane()), lane()});
  };
  const Maker any = [=, this] {
    return random_.Percent(60) ? Number(type, random_.Below(9)) : Int(type, 1);
  };
  const Slot counter = NewCounter(pair, make_pair(any));
  const ValueId bound = make_pair(any);
  const ValueId step = make_pair(Stride(type));
  const Op op = random_.Percent(60) ? Op::kLess : AnyComparison();
  const uint32_t lane = random_.Below(4);
  return {[=, this] {
            const ValueId holds = Comparison(op, Load(counter), bound);
            return lane < 2 ? b_.Part(holds, {b_.U32(lane)})
                            : Apply(lane == 2 ? Op::kAll : Op::kAny, {holds});
          },
          [=, this] {
            const ValueId old = Load(counter);
            Store(counter,
                  Apply(Op::kAdd, {random_.Percent(85) ? old : b_.Swizzle(old, {1, 0}), step}));
          }};
}

Draft::Recipe Draft::Wild(TypeId type) {
  const Slot counter = NewCounter(type, Int(type, 1));
  const Maker stay = Test(counter, AnyComparison(), Operand(type, [=, this] { return Int(type); }));
  return {stay, [=, this] {
            Scoped([&] {
              scope_.values.insert(scope_.values.end(), 6, AtRunTime(Load(counter)));
              Store(counter, Compound(type, 1));
            });
          }};
}

}  // namespace loopguard::reference
