#include "test/soundness/obligations.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/induction/entry_values.h"
#include "src/analysis/induction/recurrence.h"
#include "src/analysis/results/decide.h"
#include "test/soundness/smt_encoder.h"

namespace loopguard::soundness {
namespace {

using analysis::ContextId;
using analysis::Fact;
using analysis::LoopQuery;
using analysis::Proof;
using analysis::Recurrences;
using analysis::TermId;
using fmt::format;
using Formulas = std::vector<std::string>;
using Frame = SmtEncoder::Frame;

constexpr Frame kEntry = SmtEncoder::kEntry;

std::string Not(const std::string& formula) { return format("(not {})", formula); }

// A value that the evidence says has a fixed step, and fixed values that it is compared with.
struct Sequence {
  TermId value;
  analysis::Stride stride;
  std::vector<TermId> targets;
};

// The numbers that a stride comes to are those that agree with its first in the bits below the
// step's lowest one. The 8-bit sweeps confirm this fact of arithmetic.
class Orbit {
 public:
  Orbit(SmtEncoder& smt, const Sequence& sequence, uint32_t width)
      : width_(width),
        first_(smt.Value(sequence.stride.first, kEntry)),
        step_(smt.Value(sequence.stride.step, kEntry)),
        kept_(format("(bvand (bvnot {0}) (bvsub {0} {1}))", step_, BitVector(1, width))) {}

  std::string Has(const std::string& value) const {
    return format("(= (bvand {0} {2}) (bvand {1} {2}))", value, first_, kept_);
  }

  // Its first two members, and those next to the limits of both signs.
  Formulas Landmarks() const {
    Formulas members = {first_, format("(bvadd {} {})", first_, step_)};
    const uint64_t sign = analysis::SignBit(width_);
    for (const uint64_t limit : {uint64_t{0}, UINT64_MAX, sign, sign - 1}) {
      members.push_back(format("(bvor (bvand {0} {1}) (bvand {2} (bvnot {1})))", first_, kept_,
                               BitVector(limit, width_)));
    }
    return members;
  }

 private:
  uint32_t width_;
  std::string first_;
  std::string step_;
  std::string kept_;
};

class LoopObligations {
 public:
  LoopObligations(LoopQuery& query, std::set<TermId>& phis, std::vector<Obligation>& out)
      : query_(query), terms_(query.engine().terms), phis_(phis), out_(out) {}

  // False if the rule has no encoding.
  bool ForProof(const Proof& proof) {
    if (!query_.loop().back_edge.inst) return true;
    const ContextId endless = proof.later ? proof.later : query_.endless();
    const auto compares_floats = [&](analysis::Fact fact) {
      return terms_[fact.term].kind == analysis::Term::Kind::kFloat;
    };
    const bool may_use_floats =
        proof.witness &&
        std::any_of(query_.comparisons().begin(), query_.comparisons().end(), compares_floats);
    if (proof.rule == Rule::kFloat || proof.rule == Rule::kRing || may_use_floats ||
        MovesInCallee(proof)) {
      return false;
    }
    if (proof.rule == Rule::kNeverRepeats) {
      Refute("no trip finishes",
             [&](SmtEncoder& smt) { return Formulas{smt.AllHold(endless, smt.AnyTrip())}; });
    } else if (proof.rule == Rule::kMonotone || proof.rule == Rule::kBorrow) {
      Refute("each trip advances the ranking",
             [&](SmtEncoder& smt) { return Stalls(smt, proof, endless); });
    } else if (proof.rule == Rule::kStride || proof.witness) {
      Recurrences recurrences(query_);
      std::vector<Sequence> sequences = SequencesOf(recurrences, query_.comparisons(), proof);
      for (const Sequence& sequence : sequences) CheckStride(sequence);
      Refute("a stride comes to a value that ends the loop", [&](SmtEncoder& smt) {
        Formulas all = NeverStops(smt, sequences, endless);
        for (const Frame frame : FirstTrips(smt, Settled(recurrences, query_.comparisons())))
          all.push_back(smt.AllHold(endless, frame));
        return all;
      });
    } else {
      Refute("the loop ends within its bound", [&](SmtEncoder& smt) {
        Formulas all;
        for (const Frame frame : FirstTrips(smt, *proof.max_repeats + 1))
          all.push_back(smt.AllHold(endless, frame));
        return all;
      });
    }
    return true;
  }

  void ForEntryTest(std::span<const Fact> stays) {
    const analysis::EntryValues values(query_);
    Recurrences recurrences(query_, &values);
    TermId ends = terms_.Bool(false);
    Proof moving;
    for (const Fact fact : stays) {
      const std::optional<analysis::EndTest> end = recurrences.EndTestOf(fact);
      LOOPGUARD_CHECK(end || recurrences.IsFixed(fact.term));
      if (end) moving.counters.push_back({end->counter});
      const TermId fails = fact.holds ? terms_.Not(fact.term) : fact.term;
      ends = terms_.Make(Op::kOr, ends, end ? end->ends : fails);
    }
    const std::vector<Sequence> sequences = SequencesOf(recurrences, stays, moving);
    const uint64_t settled = Settled(recurrences, stays);
    shared_.assign(recurrences.to_move().begin(), recurrences.to_move().end());
    for (const Sequence& sequence : sequences) CheckStride(sequence);

    Refute("a loop that passes its entry test ends", [&](SmtEncoder& smt) {
      Formulas all = NeverStops(smt, sequences, query_.back());
      for (const Frame frame : FirstTrips(smt, settled))
        all.push_back(smt.AllHold(query_.back(), frame));
      all.push_back(smt.Holds({ends, true}, kEntry));
      return all;
    });
    Refute("a loop that fails its entry test never ends", [&](SmtEncoder& smt) {
      Formulas all = {smt.Holds({ends, false}, kEntry), smt.AllHold(query_.entry(), kEntry)};
      Formulas leaves;
      for (const Frame frame :
           settled != 0 ? FirstTrips(smt, settled) : std::vector{smt.AnyTrip()}) {
        for (const Fact fact : stays) leaves.push_back(smt.Holds({fact.term, !fact.holds}, frame));
        for (const Sequence& one : sequences)
          all.push_back(Orbit(smt, one, terms_[one.value].width).Has(smt.Value(one.value, frame)));
      }
      all.push_back(Combine("or", leaves));
      return all;
    });
    Refute("no exit is taken while the tests of the entry check hold", [&](SmtEncoder& smt) {
      const Frame any = smt.AnyTrip();
      Formulas exits;
      for (const analysis::Site& exit : query_.exits())
        exits.push_back(smt.AllHold(analysis::Contexts::At(exit.tests), any));
      Formulas all = {Combine("or", exits)};
      for (const Fact fact : stays) all.push_back(smt.Holds(fact, any));
      return all;
    });
  }

  // By induction over the trips, of all phis together.
  void ForClaims(TermId phi) {
    Refute("what is said of a counter holds on each trip", [&](SmtEncoder& smt) {
      const Frame any = smt.AnyTrip();
      const auto breaks = [&](Frame frame) {
        return Combine(
            "and", {smt.Computed(phi, frame), Not(smt.Claims(phi, smt.Value(phi, frame), frame))});
      };
      Formulas ways = {breaks(smt.FirstTrip())};
      if (query_.loop().back_edge.inst) {
        ways.push_back(Combine("and", {smt.Computed(phi, any), smt.AllHold(query_.back(), any),
                                       breaks(smt.TripAfter(any))}));
      }
      return Formulas{smt.AllHold(query_.entry(), kEntry), Combine("or", ways)};
    });
  }

 private:
  void Refute(std::string claim, const std::function<Formulas(SmtEncoder&)>& counterexample) {
    SmtEncoder smt(query_, phis_);
    for (const TermId term : shared_) smt.Share(term);
    const Formulas formulas = counterexample(smt);
    out_.push_back({std::move(claim), query_.loop().inst, smt.Script(formulas)});
  }

  // A counter that is shifted, multiplied or divided has no new values after this many trips. It is
  // 0 if these facts compare no such counter.
  uint64_t Settled(Recurrences& recurrences, std::span<const Fact> facts) const {
    uint64_t trips = 0;
    for (const Fact fact : facts) {
      const std::optional<analysis::EndTest> end = recurrences.EndTestOf(fact);
      if (end && end->rule == Rule::kOrbit)
        trips = std::max<uint64_t>(trips, terms_[end->counter].width + 2);
    }
    return trips;
  }

  // Whether a call may move one of the counters. The encoding has no terms of other functions.
  bool MovesInCallee(const Proof& proof) const {
    analysis::Lifter& lifter = query_.engine().lifter;
    std::set<TermId> seen;
    std::vector<TermId> pending;
    for (const Proof::Entry& entry : proof.counters) pending.push_back(entry.phi);
    while (proof.rule == Rule::kMonotone && !pending.empty()) {
      const TermId id = pending.back();
      pending.pop_back();
      if (!id || query_.IsInvariant(id) || !seen.insert(id).second) continue;
      if (!lifter.PassagesTo(id).empty()) return true;
      if (terms_[id].kind == analysis::Term::Kind::kPhi) pending.push_back(lifter.Next(id));
      for (const analysis::MergeInput& input : terms_.inputs(id)) pending.push_back(input.term);
      pending.insert(pending.end(), terms_[id].operands.begin(), terms_[id].operands.end());
    }
    return false;
  }

  static std::vector<Frame> FirstTrips(SmtEncoder& smt, uint64_t count) {
    std::vector<Frame> frames;
    while (frames.size() < count)
      frames.push_back(frames.empty() ? smt.FirstTrip() : smt.TripAfter(frames.back()));
    return frames;
  }

  // A trip that does not advance the counters, taken as the digits of one number.
  static Formulas Stalls(SmtEncoder& smt, const Proof& proof, ContextId trips) {
    const Frame now = smt.AnyTrip();
    const Frame next = smt.TripAfter(now);
    Formulas all = {smt.AllHold(trips, now)};
    std::string advances = "false";
    for (size_t at = proof.counters.size(); at-- > 0;) {
      const auto [phi, rises, is_signed, distance] = proof.counters[at];
      const std::string before = smt.Value(distance ? distance : phi, now);
      const std::string after = smt.Value(distance ? distance : phi, next);
      advances = format("(or (bv{0}{1} {2} {3}) (and (= {2} {3}) {4}))", is_signed ? 's' : 'u',
                        rises && !distance ? "lt" : "gt", before, after, advances);
      all.insert(all.end(), {smt.Computed(phi, now), smt.Computed(phi, next)});
    }
    all.push_back(Not(advances));
    return all;
  }

  // The compared values that follow from the proof's counters.
  std::vector<Sequence> SequencesOf(Recurrences& recurrences, std::span<const Fact> comparisons,
                                    const Proof& proof) {
    const TermId counter = proof.counters[0].phi;
    std::vector<Sequence> sequences;
    const auto stride_of = [&](TermId value) { return recurrences.StrideOf(value); };
    if (proof.witness)
      return {{counter,
               stride_of(counter).value(),
               {terms_.Constant(terms_[counter].width, *proof.witness)}}};
    for (const Fact fact : comparisons) {
      const analysis::Term test = terms_[fact.term];
      if (test.kind != analysis::Term::Kind::kOperation) continue;
      const TermId zero = terms_.Constant(terms_[test.a()].width, 0);
      const auto add = [&](TermId value, TermId other) {
        const std::optional<analysis::Stride> stride = stride_of(value);
        if (!stride || std::ranges::count(proof.counters, stride->counter, &Proof::Entry::phi) == 0)
          return;
        const std::optional<analysis::Stride> target = stride_of(other);
        sequences.push_back({value, *stride,
                             target && (!target->counter || terms_.constant(target->step) == 0)
                                 ? std::vector{target->first}
                                 : std::vector<TermId>()});
      };
      add(test.a(), test.b());
      add(test.b(), test.a());
      const std::optional<analysis::Stride> right = stride_of(test.b());
      if (test.op == Op::kEqual && right && right->counter && test.a() != zero)
        add(terms_.Make(Op::kSub, test.a(), test.b()), zero);
    }
    return sequences;
  }

  void CheckStride(const Sequence& sequence) {
    Refute("a stride has the start and step that it is said to", [&](SmtEncoder& smt) {
      const auto differs = [&](Frame frame, const std::string& from) {
        return Combine("and", {smt.Computed(sequence.value, frame),
                               format("(distinct {} {})", smt.Value(sequence.value, frame), from)});
      };
      const Frame any = smt.AnyTrip();
      const std::string before = smt.Value(sequence.value, any);
      const std::string stepped =
          format("(bvadd {} {})", before, smt.Value(sequence.stride.step, kEntry));
      return Formulas{
          smt.AllHold(query_.back(), any),
          Combine("or", {differs(smt.FirstTrip(), smt.Value(sequence.stride.first, kEntry)),
                         differs(smt.TripAfter(any), stepped)})};
    });
  }

  // In an endless run each member of a stride's orbit has a trip that finishes.
  Formulas NeverStops(SmtEncoder& smt, const std::vector<Sequence>& sequences, ContextId finishes) {
    Formulas all;
    for (const Sequence& sequence : sequences) {
      const Orbit orbit(smt, sequence, terms_[sequence.value].width);
      all.push_back(smt.Computed(sequence.stride.first, kEntry));
      all.push_back(smt.Computed(sequence.stride.step, kEntry));
      Formulas members = orbit.Landmarks();
      for (const TermId target : sequence.targets) {
        all.push_back(smt.Computed(target, kEntry));
        members.push_back(smt.Value(target, kEntry));
      }
      for (const std::string& member : members) {
        const Frame frame = smt.AnyTrip();
        const std::string is_there = format("(= {} {})", smt.Value(sequence.value, frame), member);
        all.push_back(Combine("or", {Not(orbit.Has(member)),
                                     Combine("and", {is_there, smt.AllHold(finishes, frame)})}));
      }
    }
    return all;
  }

  LoopQuery& query_;
  analysis::Terms& terms_;
  std::set<TermId>& phis_;
  std::vector<Obligation>& out_;
  std::vector<TermId> shared_;
};

}  // namespace

std::vector<Obligation> ObligationsOf(const Module& module, Tally& tally,
                                      const std::function<void(Proof&)>& tamper) {
  LOOPGUARD_CHECK(module.dialect() == Dialect::kWgsl);
  analysis::Structure structure(module, {});
  structure.budget.Grant(INT64_MAX);
  analysis::Engine engine(structure);
  std::vector<Obligation> obligations;
  std::set<TermId> assumed;
  for (const analysis::LoopId loop : engine.outline.inner_first()) {
    LoopQuery query(engine, loop);
    auto [proof, check, is_cut_short] = analysis::Decide(query);
    LoopObligations writer(query, assumed, obligations);
    if (proof && tamper) tamper(*proof);
    if (proof)
      ++tally[writer.ForProof(*proof) ? "proofs"
                                      : "proofs about floats, rings or callees, left out"];
    if (!check || !check->CanHold()) continue;
    writer.ForEntryTest(check->stays);
    ++tally["entry tests"];
  }
  // Checking one phi's claims may assume those of more.
  for (std::set<TermId> checked; checked != assumed;) {
    for (const TermId phi : std::set(assumed)) {
      if (!checked.insert(phi).second) continue;
      LoopQuery query(engine, engine.outline[engine.terms[phi].block].loop);
      LoopObligations(query, assumed, obligations).ForClaims(phi);
    }
  }
  return obligations;
}

}  // namespace loopguard::soundness
