// The recipes of loops that end by a relation: between two counters, between a counter and a flag,
// or across an inner loop or a call. Their constants are often one off, which makes many of them
// hang.
#include "test/reference/draft.h"

namespace loopguard::reference {

ValueId Draft::Near(TypeId type, uint64_t usual) {
  return Number(type, usual + (random_.Percent(88) ? 0 : random_.Of({1, -1})));
}

// Rounded up or down, in one of the usual spellings.
ValueId Draft::Halved(ValueId value) {
  const TypeId type = module_.type_of(value);
  const ValueId one = Near(type, 1);
  const auto half = [&](ValueId whole) {
    return random_.Percent(50) ? Apply(Op::kDiv, {whole, Near(type, 2)})
                               : Apply(Op::kShiftRight, {whole, b_.U32(1)});
  };
  switch (random_.Below(5)) {
    case 0: return half(value);
    case 1: return Apply(Op::kSub, {value, half(value)});
    case 2: return Apply(Op::kAdd, {half(Apply(Op::kSub, {value, one})), Near(type, 1)});
    case 3: return Apply(Op::kAdd, {half(value), Apply(Op::kAnd, {value, one})});
    default: return Apply(Op::kDiv, {Apply(Op::kAdd, {value, Near(type, 3)}), Near(type, 4)});
  }
}

void Draft::InnerLoop(const Maker& stay, const Action& body) {
  b_.For([] {}, stay, [] {}, [&](LoopView) { Scoped(body); });
}

Draft::Recipe Draft::Related(TypeId type) {
  switch (random_.Below(spirv_ ? 12 : 9)) {
    case 0: return Halving(type);
    case 1: return Mipmapping(type);
    case 2: return Trailing(type);
    case 3: return Scanning(type);
    case 4: return Circling(type);
    case 5: return Nesting(type);
    case 6: return Iterating();
    case 7: return Bounded(type);
    case 8:
    case 9: return Optional(type);
    default: return Relaxed();
  }
}

// The test may be of a second counter, which is a function of the first.
Draft::Recipe Draft::Halving(TypeId type) {
  const ValueId start = Int(type, 1);
  const Slot width = NewCounter(type, start);
  if (random_.Percent(50)) {
    return {Test(width, Op::kGreater, [least = Near(type, 1)] { return least; }),
            [=, this] { Store(width, Halved(Load(width))); }};
  }
  const auto half = [this](ValueId whole) { return Apply(Op::kShiftRight, {whole, b_.U32(1)}); };
  const Slot pairs = NewCounter(type, random_.Percent(70) ? half(start) : Int(type, 1));
  return {Test(pairs, Op::kGreater, [least = Near(type, 0)] { return least; }), [=, this] {
            const ValueId odd = Apply(Op::kAnd, {Load(width), Near(type, 1)});
            const ValueId next = Apply(Op::kAdd, {Load(pairs), odd});
            Store(width, next);
            Store(pairs, half(next));
          }};
}

Draft::Recipe Draft::Mipmapping(TypeId type) {
  const std::vector<Slot> sides = {NewCounter(type, Int(type, 1)), NewCounter(type, Int(type, 1))};
  const auto is_long = [=, this](const Slot& side) {
    const ValueId length = Load(side);
    return Comparison(Op::kGreater, length, Near(type, 1));
  };
  return {[=, this] {
            if (random_.Percent(35)) {
              const Op either = random_.Of({Op::kMax, Op::kMax, Op::kMin, Op::kOr});
              const ValueId both = Apply(either, {Load(sides[0]), Load(sides[1])});
              if (either == Op::kOr) return Comparison(Op::kNotEqual, both, Near(type, 0));
              return Comparison(Op::kGreater, both, Near(type, 1));
            }
            return Junction(false, is_long(sides[0]), [=] { return is_long(sides[1]); });
          },
          [=, this] {
            for (const Slot& side : sides) {
              const ValueId half = Halved(Load(side));
              Store(side, random_.Percent(70) ? Apply(Op::kMax, {half, Near(type, 1)}) : half);
            }
          }};
}

Draft::Recipe Draft::Trailing(TypeId type) {
  const ValueId bound = Apply(Op::kMin, {Int(type, 1), Edge(type)});
  const ValueId start = Int(type, 1);
  const Slot ahead = NewCounter(type, start);
  const Action advance = Update(ahead, Op::kAdd, Stride(type));
  if (random_.Percent(40)) {  // What is left of the way.
    const auto left = [=, this](ValueId at) { return Apply(Op::kSub, {bound, at}); };
    const Slot rest = NewCounter(type, left(random_.Percent(70) ? start : Int(type, 1)));
    return {Test(rest, Op::kGreater, [least = Near(type, 0)] { return least; }), [=, this] {
              advance();
              Store(rest, left(Load(ahead)));
            }};
  }
  const Slot behind = NewCounter(type, Int(type, 1));
  return {Test(behind, Op::kLess, [=] { return bound; }), [=, this] {
            Store(behind, Load(ahead));
            const ValueId probe = Apply(Op::kAdd, {Load(ahead), Near(type, 0)});
            Fork(Comparison(Op::kLess, probe, bound), advance, [] {});
          }};
}

// A word's bits are used up, and then the next word is taken, until one that is compared by `==`.
Draft::Recipe Draft::Scanning(TypeId type) {
  const Slot word = NewCounter(type, Int(type, 1));
  const Slot bits = NewCounter(type, Int(type, 1));
  const Maker last = Operand(type, [=, this] { return Int(type, 1); });
  const Op move = random_.Of({Op::kAdd, Op::kSub});
  const Action next_word = Update(word, move, [step = Near(type, 1)] { return step; });
  const Maker has_bits = [=, this] {
    return Comparison(Op::kNotEqual, Load(bits), Number(type, 0));
  };
  const Maker has_words = Test(word, Op::kNotEqual, last);
  return {[=, this] {
            return random_.Percent(50) ? has_words() : Junction(false, has_bits(), has_words);
          },
          [=, this] {
            const Maker less = [&] { return Apply(Op::kSub, {Load(bits), Near(type, 1)}); };
            const Action clear = Update(bits, Op::kAnd, less);
            Fork(has_bits(), clear, [&] {
              next_word();
              Store(bits, Int(type, 1));
            });
          }};
}

Draft::Recipe Draft::Circling(TypeId type) {
  // By remainder, by mask, by a test at the top, or backwards by one at the bottom.
  const uint32_t style = random_.Below(4);
  const uint64_t slots = style == 1 ? 1U << random_.Below(6) : 1 + random_.Below(40);
  const ValueId any_size = style != 1 && random_.Percent(30) ? Int(type, 1) : ValueId();
  const Maker size = [=, this] { return any_size ? any_size : Near(type, slots); };
  const auto wrap = [=, this](ValueId value) {
    return style == 1 ? Apply(Op::kAnd, {value, Near(type, slots - 1)})
                      : Apply(Op::kMod, {value, size()});
  };
  const ValueId last =
      random_.Percent(70) ? wrap(Int(type, 1)) : Number(type, random_.Below(slots + 1));
  const Slot slot = NewCounter(type, random_.Percent(70) ? wrap(Int(type, 1)) : Int(type, 1));
  const ValueId step = Number(type, random_.Percent(70) ? 1 : random_.Below(2 * slots));
  return {Test(slot, Op::kNotEqual, [=] { return last; }), [=, this] {
            if (style == 3) {
              const ValueId at = Load(slot);
              return Fork(
                  Comparison(Op::kEqual, at, Near(type, 0)),
                  [&] { Store(slot, Near(type, slots - 1)); },
                  [&] { Store(slot, Apply(Op::kSub, {at, step})); });
            }
            const ValueId next = Apply(Op::kAdd, {Load(slot), step});
            if (style != 2) return Store(slot, wrap(next));
            const Op op = random_.Of({Op::kEqual, Op::kGreaterEqual});
            const ValueId wraps = Comparison(op, next, size());
            Fork(wraps, [&] { Store(slot, Near(type, 0)); }, [&] { Store(slot, next); });
          }};
}

// Only an inner loop moves the counter.
Draft::Recipe Draft::Nesting(TypeId type) {
  const Slot counter = NewVariable(type, random_.Percent(60) ? Number(type, 0) : Int(type, 1));
  const ValueId bound = Apply(Op::kAnd, {Int(type, 1), Number(type, ~random_.Of({0, 0, 1, 3}))});
  const ValueId trips = random_.Percent(70) ? Number(type, random_.Below(5)) : Int(type, 1);
  const Maker stay = Test(counter, Op::kLess, [=] { return bound; });
  const Action advance = Update(counter, Op::kAdd, [step = Near(type, 1)] { return step; });
  return {
      stay, [=, this] {
        Scoped([&] {
          const Slot inner = {type, b_.Var("", Near(type, 0))};
          const Maker has_trips = [&] { return Comparison(Op::kLess, Load(inner), trips); };
          InnerLoop(
              [&] { return random_.Percent(50) ? has_trips() : Junction(true, has_trips(), stay); },
              [&] {
                advance();
                Store(inner, Apply(Op::kAdd, {Load(inner), Near(type, 1)}));
              });
        });
      }};
}

void Draft::DeclareIterator() {
  iterator_ = b_.StartFunction("iterator", type_);
  const ValueId at =
      b_.Param("at", module_.types().Pointer(AddressSpace::kFunction, type_, Access::kReadWrite));
  const ValueId stop = b_.Param("stop", type_);
  const ValueId mask = Number(type_, random_.Below(4));
  const bool moves_first = random_.Percent(80);
  const auto advance = [&] {
    const ValueId old = b_.Load(at);
    b_.Store(at, b_.Add(old, Near(type_, 1)));
  };
  b_.For([] {}, [&] { return b_.Apply(Op::kLess, {b_.Load(at), stop}); }, [] {},
         [&](LoopView) {
           const ValueId low_bits = b_.Apply(Op::kAnd, {b_.Load(at), mask});
           if (moves_first) advance();
           b_.If(b_.Equal(low_bits, mask), [&] { b_.Return(Near(type_, 1)); });
           if (!moves_first) advance();
         });
  b_.Return(Near(type_, 0));
}

Draft::Recipe Draft::Iterating() {
  if (!iterator_) return Halving(type_);
  const ValueId cursor = b_.Var("cursor", Int(type_, 1));
  if (random_.Percent(20)) scope_.slots.push_back({type_, cursor});
  const Maker stop = Operand(type_, [this] { return Int(type_, 1); });
  return {[=, this] {
            const ValueId found = b_.Call(iterator_, {cursor, stop()});
            const Op op = random_.Of({Op::kNotEqual, Op::kGreater});
            return Comparison(op, found, Near(type_, 0));
          },
          [] {}};
}

// A second test beside a stride's: of another bound, of another counter, or of fixed values.
Draft::Recipe Draft::Bounded(TypeId type) {
  const Slot counter = NewCounter(type, Int(type, 1));
  const auto test = [&](Op op) {
    return Test(counter, op, Operand(type, [=, this] { return Int(type, 1); }));
  };
  const Maker first = test(random_.Of({Op::kLess, Op::kLessEqual}));
  const Action step = Update(counter, Op::kAdd, Stride(type));
  Recipe second = {{}, [] {}};
  switch (random_.Below(4)) {
    case 0: second.stay = test(AnyComparison()); break;
    case 1: second = Counting(type); break;
    case 2: second = Geometric(type); break;
    default: second.stay = [fixed = Condition()] { return fixed; };
  }
  const bool both = random_.Percent(90);
  return {[=, this] { return Junction(both, first(), second.stay); },
          [=] {
            step();
            second.step();
          }};
}

// As Rust iterates: a tag says whether there is a next value, which is otherwise undefined.
Draft::Recipe Draft::Optional(TypeId type) {
  const Slot counter = NewVariable(type, Int(type, 1));
  const Maker more = Test(counter, Op::kLess, Operand(type, [=, this] { return Int(type, 1); }));
  const Maker stride = Stride(type);
  const auto nothing = [this](TypeId of) { return spirv_ ? module_.Undef(of) : module_.Zero(of); };
  return {[=, this] {
            const ValueId has_next = more();
            const IfView next = b_.If(has_next);
            b_.In(next.true_block(), [&] {
              Scoped([&] {
                b_.Exit(next, {Near(kU32, 1), Apply(Op::kAdd, {Load(counter), stride()})});
              });
            });
            b_.In(next.false_block(), [&] { b_.Exit(next, {Near(kU32, 0), nothing(type)}); });
            const ValueId tag = module_.AddResult(next.id(), kU32);
            Store(counter, module_.AddResult(next.id(), type));
            if (random_.Percent(30)) return has_next;

            const SwitchView match = b_.Switch(tag, 3);
            const ValueId selectors[] = {ValueId(), b_.U32(0), b_.U32(1)};
            const ValueId outcomes[] = {nothing(kBool), b_.Bool(random_.Percent(8)), b_.Bool(true)};
            for (uint32_t at = 0; at < 3; ++at) {
              module_.SetSelectors(match.blocks()[at], Values(&selectors[at], 1));
              b_.In(match.blocks()[at], [&] { b_.Exit(match, {outcomes[at]}); });
            }
            return module_.AddResult(match.id(), kBool);
          },
          [] {}};
}

// A `mediump` counter near the end of its 16 bits.
Draft::Recipe Draft::Relaxed() {
  const TypeId type = random_.Of({kI32, kU32});
  const bool up = random_.Percent(70);
  const uint64_t end = type == kI32 ? (up ? 32767 : -32768) : (up ? 65535 : 0);
  const auto before_end = [&](uint64_t distance) {
    return Number(type, up ? end - distance : end + distance);
  };
  const auto relax = [this](ValueId value) {
    if (random_.Percent(75)) module_.SetFlags(value, kRelaxedPrecision);
    return value;
  };
  const ValueId counter = relax(b_.Var("", before_end(random_.Below(12))));
  const ValueId bound = before_end(uint64_t{random_.Below(6)} - 2);
  const ValueId step = Number(type, 1 + random_.Below(3));
  const Op op =
      up ? random_.Of({Op::kLess, Op::kLessEqual}) : random_.Of({Op::kGreater, Op::kGreaterEqual});
  return {[=, this] { return b_.Apply(op, {relax(b_.Load(counter)), bound}); },
          [=, this] {
            b_.Store(counter,
                     relax(b_.Apply(up ? Op::kAdd : Op::kSub, {relax(b_.Load(counter)), step})));
          }};
}

}  // namespace loopguard::reference
