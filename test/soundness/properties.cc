#include "test/soundness/properties.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "absl/strings/match.h"
#include "loopguard/analysis.h"
#include "loopguard/formats.h"
#include "loopguard/ir/validator.h"
#include "loopguard/ir/walker.h"
#include "loopguard/passes.h"
#include "spirv-tools/libspirv.hpp"
#include "src/analysis/results/decide.h"
#include "src/ir/text/printer.h"
#include "src/transform/plain_loops.h"
#include "src/transform/respelling.h"
#include "test/harness/agreement.h"
#include "test/harness/read_back.h"
#include "test/reference/trial.h"

namespace loopguard::soundness {
namespace {

using reference::Adversary;
using reference::BytecodeOptions;
using reference::Ending;
using reference::Interpreter;
using reference::LoopRecord;
using reference::Random;
using reference::Trial;

// An 8-bit counter shows a repeat within 1,024 trips.
constexpr uint64_t kTripBudget = 1100;

std::string Message(const absl::Status& status) { return std::string(status.message()); }

// Keeps the first line of a fault, by which the shrinker knows it, and shows the module after it.
std::string After(std::string_view what, const Module& changed, const std::string& fault) {
  if (fault.empty()) return fault;
  return fmt::format("after {}: {}\nwhich gave\n{}", what, fault, PrintModule(changed));
}

std::string DescribeInputs(const Module& module, Trial& trial, FunctionId entry,
                           const reference::Inputs& inputs) {
  trial.Fill(entry, inputs);
  std::string text = fmt::format("running {}", module[entry].name);
  const auto add = [&](std::string_view name, std::span<uint64_t> cells) {
    text += fmt::format("; {} =", name);
    for (const uint64_t cell : cells) text += fmt::format(" {}", cell);
  };
  add("arguments", trial.interpreter().arguments(entry));
  for (const InstId inst : InstsOf(module, Module::root())) {
    const bool is_buffer = module.op(inst) == Op::kVar && module.attributes(inst).binding;
    if (is_buffer || module.op(inst) == Op::kOverride)
      add(module.name(inst), trial.interpreter().storage(inst));
  }
  return text;
}

std::string_view Contradiction(const LoopInfo& loop, const LoopRecord& record, bool signed_wrap) {
  if (record.repeated_though_predicted_to_end)
    return "an entry test passed, but its loop never ends";
  // Without wraparound a failed test foretells an overflow, after which anything may happen.
  if (record.ended_though_predicted_not_to && signed_wrap)
    return "an entry test failed, but its loop ends";
  if (!loop.can_repeat && record.most_trips > 1) return "a loop that cannot repeat did";
  if (!loop.IsFinite()) return "";
  if (record.repeated) return "a finite loop never ends";
  if (record.most_trips > loop.max_trip_count().value_or(UINT64_MAX))
    return "a maximum trip count is too low";
  const std::optional<uint64_t> trips = loop.trip_count();
  return trips && (record.most_trips > *trips || record.fewest_trips < *trips)
             ? "a trip count is wrong"
             : "";
}

// A module's verdicts, and a copy of the module that computes the entry tests.
struct Claims {
  Claims(const Module& source, const AnalysisOptions& options)
      : analysis(source, options), module(source) {
    for (const LoopInfo& loop : analysis.loops()) {
      const auto* conditional = std::get_if<Conditional>(&loop.verdict);
      tests.push_back(conditional ? EmitAtEntry(module, {module, loop.loop.id()}, conditional->test)
                                  : ValueId());
    }
  }

  LoopAnalysis analysis;
  Module module;
  std::vector<ValueId> tests;
};

// `watch` sees the interpreter and each loop's number after each run, and may object.
template <typename Watch>
std::string Refute(const Subject& subject, const Claims& claims, const BytecodeOptions& options,
                   const Watch& watch) {
  absl::StatusOr<Trial> trial = Trial::Create(claims.module, options);
  if (!trial.ok()) return Message(trial.status());
  Interpreter& interpreter = trial->interpreter();
  const std::vector<LoopInfo>& loops = claims.analysis.loops();
  for (size_t at = 0; at < loops.size(); ++at) {
    if (!loops[at].IsFinite()) interpreter.Guard(loops[at].loop.id());
    if (claims.tests[at]) interpreter.Predict(loops[at].loop.id(), claims.tests[at]);
  }
  const std::vector<uint64_t> favorites = reference::ConstantsOf(subject.module);
  Random seeds(subject.seed);
  for (uint32_t run = 0; run < subject.runs; ++run) {
    const reference::Inputs inputs = {seeds.Next(), favorites};
    trial->Fill(subject.entry, inputs);
    Adversary adversary(seeds.Next(), favorites);
    const Ending ending = interpreter.Run(subject.entry, adversary, kTripBudget);
    if (interpreter.first_stop()) ++subject.tally["runs that came to a kill or an unreachable"];
    if (interpreter.discarded()) ++subject.tally["runs that discarded"];
    ++subject.tally[ending == Ending::kOutOfTrips ? "runs cut short" : "runs to the end"];
    for (size_t at = 0; at < loops.size(); ++at) {
      const LoopRecord& record = interpreter.record(loops[at].loop.id());
      std::string_view fault = Contradiction(loops[at], record, options.signed_wrap);
      if (fault.empty()) fault = watch(interpreter, at);
      if (fault.empty()) continue;
      return fmt::format(
          "{}\nloop number {} made up to {} trips; the analysis says: {} (count {}, maximum "
          "{})\n{}, against a hostile adversary",
          fault, at + 1, record.most_trips, Explain(subject.module, loops[at]),
          static_cast<int64_t>(loops[at].trip_count().value_or(-1)),
          static_cast<int64_t>(loops[at].max_trip_count().value_or(-1)),
          DescribeInputs(claims.module, *trial, subject.entry, inputs));
    }
  }
  return "";
}

std::string RefuteVerdicts(const Subject& subject, const AnalysisOptions& options) {
  const Claims claims(subject.module, options);
  const std::vector<LoopInfo>& loops = claims.analysis.loops();
  if (const InstId loop = test::FindDisagreement(subject.module, options, claims.analysis)) {
    return "hardening comes to another verdict\n" + PrintError(subject.module, loop, "here");
  }
  std::vector<LoopRecord> seen(loops.size());
  std::string fault = Refute(subject, claims, {.signed_wrap = options.signed_wrap},
                             [&](const Interpreter& interpreter, size_t at) {
                               const LoopRecord& record = interpreter.record(loops[at].loop.id());
                               seen[at].entries += record.entries;
                               seen[at].repeated |= record.repeated;
                               return "";
                             });
  for (size_t at = 0; at < loops.size(); ++at) {
    const std::string verdict(VerdictName(loops[at].verdict));
    ++subject.tally["loops"];
    if (seen[at].entries == 0) continue;
    ++subject.tally["loops entered"];
    ++subject.tally["entered, " + verdict];
    if (seen[at].repeated) ++subject.tally["seen to hang, " + verdict];
    if (loops[at].trip_count()) ++subject.tally["entered, with an exact count"];
  }
  return fault;
}

// Compares runs in which nothing was left to the implementation. One that comes to a kill or an
// `unreachable`, or never ends, has no results, but has to discard if it did before that.
std::string CompareResults(const Subject& subject, const Module& changed,
                           bool as_declared = false) {
  absl::StatusOr<Trial> before = Trial::Create(subject.module);
  absl::StatusOr<Trial> after = Trial::Create(changed);
  if (!before.ok() || !after.ok()) return Message(before.ok() ? after.status() : before.status());
  const FunctionId entry = reference::FindFunction(changed, subject.module[subject.entry].name);
  if (!entry) return "the entry point is gone";
  const std::vector<uint64_t> favorites = reference::ConstantsOf(subject.module);
  Random seeds(~subject.seed);
  for (uint32_t run = 0; run < subject.runs; ++run) {
    const reference::Inputs inputs = {seeds.Next(), favorites, as_declared};
    Adversary honest;
    before->Fill(subject.entry, inputs);
    auto untouched = before->Outputs();
    const Ending ending = before->interpreter().Run(subject.entry, honest, kTripBudget / 2);
    const bool discarded = before->interpreter().discarded();
    if (honest.consulted() || (ending != Ending::kReturned && !discarded)) continue;
    after->Fill(entry, inputs);
    // A pass may add loops, and trips that do nothing.
    const Ending new_ending = after->interpreter().Run(
        entry, honest, (ending == Ending::kReturned ? 50 : 4) * kTripBudget);
    if (after->interpreter().discarded() != discarded) {
      return "a discard is lost or gained\n" +
             DescribeInputs(subject.module, *before, subject.entry, inputs);
    }
    if (ending != Ending::kReturned) continue;
    ++subject.tally["results compared"];
    auto outputs = after->Outputs();
    outputs.merge(untouched);  // A writer may drop a buffer that nothing uses.
    if (new_ending != ending || outputs != before->Outputs()) {
      return "the results differ\n" +
             DescribeInputs(subject.module, *before, subject.entry, inputs);
    }
  }
  return "";
}

// Whether `inst` is an `unreachable` after a loop that has no exit, so that only a guard leads
// there.
bool FollowsEndlessLoop(const Module& module, InstId inst) {
  const InstId loop = module[inst].prev;
  if (module.op(inst) != Op::kUnreachable || module.op(loop) != Op::kLoop) return false;
  bool is_left = false;
  ForEachInst(module, [&](InstId jump) {
    const bool leaves = module.op(jump) == Op::kExitLoop || module.op(jump) == Op::kBreakIf;
    is_left |= leaves && JumpView(module, jump).target() == loop;
  });
  return !is_left;
}

bool FitsWgsl(const Module& module) {
  for (const ValueId value : IdRange<ValueId>(1, module.inst_bound())) {
    if (module.op(value) == Op::kForwardProgress) return false;
    const Type& type = module.type_info(value);
    if (type.bits != 32 && type.bits != 0 && ScalarOf(module.type_of(value)) != kBool) return false;
  }
  return module.dialect() == Dialect::kWgsl;
}

// Declares the override's default to be the value that the pass will be given.
PassOptions PinOverrides(Module& module, Random& random) {
  PassOptions options;
  for (const InstId inst : InstsOf(module, Module::root())) {
    const Type type = module.type_info(inst);
    if (module.op(inst) != Op::kOverride || type.kind != TypeKind::kInt ||
        module.name(inst).empty())
      continue;
    const ValueId value = module.Int(module.type_of(inst), random.Edge(type.bits));
    module.SetOperands(inst, {&value, 1});
    options.overrides.push_back(
        {std::string(module.name(inst)), type.is_signed ? std::to_string(module.int_value(value))
                                                        : std::to_string(module.bits(value))});
  }
  return options;
}

// WGSL may have to spell an `if` that gives a bool with a variable, in which the analysis does not
// see the `&&` or `||`.
bool ChoosesABool(const Module& module) {
  bool found = false;
  ForEachInst(module, [&](InstId inst) {
    if (module.op(inst) != Op::kIf) return;
    for (const ValueId result : module.results(inst)) found |= module.type_of(result) == kBool;
  });
  return found;
}

// WGSL has no kill, and SPIR-V none in a continuing block.
bool IsRefusedForAKill(const absl::Status& status) {
  return !absl::IsInternal(status) && absl::StrContains(status.message(), "'terminate_invocation'");
}

// What SPIRV-Tools finds wrong with the module, or "".
std::string SpirvFault(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::string fault;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
  tools.SetMessageConsumer([&](auto, auto, auto, const char* message) { fault += message; });
  return tools.Validate(words) ? "" : "the SPIR-V is invalid\n" + fault;
}

bool FitsSpirv(const Subject& subject) {
  // SPIR-V takes its builtins from variables, and needs a default for each override.
  const Function& entry = subject.module[subject.entry];
  bool fits = entry.stage != Stage::kNone && subject.module.params(entry.body).empty();
  for (const InstId inst : InstsOf(subject.module, Module::root())) {
    fits &= subject.module.op(inst) != Op::kOverride || !subject.module.operands(inst).empty();
  }
  return fits;
}

PassOptions AnyHardening(Random& random, uint32_t short_percent) {
  const bool is_short = random.Percent(short_percent);
  PassOptions options = {.entry_checks = random.Percent(75)};
  if (is_short) options.counter_start = random.Of({0, 1, 2, 7, 30});
  return options;
}

bool KeepsResults(const PassOptions& options) {
  return options.counter_start == PassOptions().counter_start;
}

std::string Describe(const PassOptions& options) {
  return fmt::format("hardening{} from {}", options.entry_checks ? "" : " without entry checks",
                     options.counter_start);
}

std::string Through(const Subject& subject, Language language, const std::string& name) {
  const absl::StatusOr<std::string> bytes = WriteModule(subject.module, language);
  if (IsRefusedForAKill(bytes.status())) return "";
  if (!bytes.ok()) return fmt::format("cannot write {}\n{}", name, Message(bytes.status()));
  const absl::StatusOr<Module> read = ReadModule({name, *bytes}, language);
  const absl::Status status = read.ok() ? Validate(*read) : read.status();
  if (!status.ok()) return fmt::format("cannot read our {}\n{}", name, Message(status));
  const bool is_spirv = language == Language::kSpirv;
  ++subject.tally["through " + name];
  return After("a trip through " + name, *read, CompareResults(subject, *read, is_spirv));
}

// Leaves out those without a back edge, whose step a reader of WGSL drops.
size_t CountLoopsThatAreNotPlain(const Module& module) {
  const transform::PlainLoops plain(module);
  return std::ranges::count_if(
      LoopAnalysis(module, {.describe = false}).loops(),
      [&](const LoopInfo& info) { return info.can_repeat && !plain.Contains(info.loop); });
}

}  // namespace

std::string VerdictsHold(const Subject& subject) {
  Random random(subject.seed);
  const uint32_t mode = random.Weighted({88, 6, 6});
  Subject chosen = subject;
  if (mode == 1) {
    const FunctionId any(1 + random.Below(subject.module.function_bound() - 1));
    if (reference::CanFill(subject.module, any)) chosen.entry = any;
  }
  const std::string fault =
      RefuteVerdicts(chosen, {.signed_wrap = mode != 2, .open_module = mode == 1});
  constexpr const char* kModes[] = {"", "in an open module, ", "without signed wraparound, "};
  return fault.empty() ? fault : kModes[mode] + fault;
}

std::string OpenVerdictsHold(const Subject& subject) {
  Subject each = subject;
  for (const FunctionId function : subject.module.functions()) {
    each.entry = function;
    if (function == subject.entry || !reference::CanFill(subject.module, function)) continue;
    std::string fault = RefuteVerdicts(each, {.open_module = true});
    if (!fault.empty()) return fault;
  }
  return "";
}

std::string FactsHold(const Subject& subject) {
  const Module& module = subject.module;
  absl::StatusOr<Trial> trial = Trial::Create(module, {.observe = true});
  if (!trial.ok()) return Message(trial.status());
  analysis::Structure structure(module, {});
  structure.budget.Grant(INT64_MAX);
  analysis::Engine engine(structure);
  for (const analysis::LoopId loop : engine.outline.inner_first()) {
    analysis::LoopQuery query(engine, loop);
    if (!analysis::Decide(query).proof) trial->interpreter().Guard(query.loop().inst);
  }
  IdMap<ValueId, std::optional<analysis::Range>> ranges(module.inst_bound());
  std::string fault;
  uint64_t narrowed = 0;
  trial->interpreter().Observe([&](ValueId value, uint64_t bits) {
    if (value.index >= module.inst_bound()) return;  // It spells out a carried instruction.
    if (!ranges[value]) {
      ranges[value] = engine.facts.RangeOf(engine.lifter.Of(value), {});
      narrowed += ranges[value]->IsFull() ? 0 : 1;
    }
    if (ranges[value]->Contains(bits) || !fault.empty()) return;
    fault =
        "a value lies outside its range\n" + PrintError(module, value, fmt::format("was {}", bits));
  });
  const std::vector<uint64_t> favorites = reference::ConstantsOf(module);
  Random seeds(subject.seed);
  for (uint32_t run = 0; run < subject.runs; ++run) {
    const reference::Inputs inputs = {seeds.Next(), favorites};
    trial->Fill(subject.entry, inputs);
    Adversary adversary(seeds.Next(), favorites);
    trial->interpreter().Run(subject.entry, adversary, kTripBudget / 4);
    if (!fault.empty()) return fault + "\n" + DescribeInputs(module, *trial, subject.entry, inputs);
  }
  subject.tally["values with a range"] += narrowed;
  return "";
}

std::string HardeningHolds(const Subject& subject) {
  Random random(subject.seed);
  const PassOptions options = AnyHardening(random, 60);
  const std::string what = Describe(options);
  Module hardened = subject.module;
  const absl::Status status = RunPasses(hardened, HardeningPasses(options), options);
  if (!status.ok()) return Message(status);

  std::vector<InstId> counted;
  for (const LoopInfo& loop : LoopAnalysis(subject.module).loops()) {
    if (loop.IsFinite()) continue;
    const bool checked = options.entry_checks && std::holds_alternative<Conditional>(loop.verdict);
    ++subject.tally[checked ? "entry checks" : "counters"];
    if (!checked) counted.push_back(loop.loop.id());
  }
  const Claims claims(hardened, {});
  const std::vector<LoopInfo>& loops = claims.analysis.loops();
  for (const LoopInfo& loop : loops) {
    if (loop.IsFinite()) continue;
    return After(what, hardened,
                 fmt::format("a loop is not finite\nloop number {}: {}", &loop - loops.data() + 1,
                             Explain(hardened, loop)));
  }
  const Subject after = {hardened, subject.entry, subject.seed, subject.runs, subject.tally};
  std::string fault =
      Refute(after, claims, {.honor_flags = true}, [&](const Interpreter& interpreter, size_t at) {
        const InstId stop = interpreter.first_stop();
        if (stop.index < subject.module.inst_bound() && FollowsEndlessLoop(subject.module, stop))
          return "a guard leads to an `unreachable`";
        const LoopRecord& record = interpreter.record(loops[at].loop.id());
        const bool has_counter =
            std::count(counted.begin(), counted.end(), loops[at].loop.id()) != 0;
        return has_counter && record.most_trips > options.counter_start
                   ? "a loop outran its counter"
                   : "";
      });
  if (fault.empty() && KeepsResults(options)) fault = CompareResults(subject, hardened);
  return After(what, hardened, fault);
}

std::string PassesKeepResults(const Subject& subject) {
  Random random(subject.seed);
  const std::vector<PassInfo> known = ListPasses();
  std::string list;
  for (uint32_t count = 1 + random.Weighted({5, 3, 2}); count > 0; --count) {
    const PassInfo pass = random.Of(known);
    ++subject.tally[std::string(pass.name)];
    list += fmt::format("{}{}", list.empty() ? "" : ",", pass.name);
    if (pass.argument.empty() || random.Percent(35)) continue;
    list += fmt::format(
        "={}", pass.name == "peel" ? random.Of({2, 3, -1, -1, -2, -3}) : random.Of({2, 3, 4}));
  }
  const absl::StatusOr<std::vector<PassSpec>> passes = ParsePasses(list);
  if (!passes.ok()) return Message(passes.status());

  const bool pins = list.find("substitute-overrides") != std::string::npos;
  Module original = subject.module;
  const PassOptions options = pins ? PinOverrides(original, random) : PassOptions();
  Module changed = subject.module;
  const absl::Status status = RunPasses(changed, *passes, options);
  if (!status.ok()) return fmt::format("{} fails\n{}", list, Message(status));
  std::string fault = CompareResults(
      {original, subject.entry, subject.seed, subject.runs, subject.tally}, changed, pins);
  Tally uncounted;
  if (fault.empty())
    fault = RefuteVerdicts({changed, subject.entry, subject.seed, subject.runs / 2, uncounted}, {});
  if (fault.empty() && FitsWgsl(changed))
    fault =
        RoundTripsKeepResults({changed, subject.entry, subject.seed, subject.runs / 2, uncounted});
  return After(list, changed, fault);
}

std::string RoundTripsKeepResults(const Subject& subject) {
  std::string fault = Through(subject, Language::kIr, "IR text");
  if (!fault.empty() || !FitsWgsl(subject.module)) return fault;
  fault = Through(subject, Language::kWgsl, "WGSL");
  return fault.empty() && FitsSpirv(subject) ? Through(subject, Language::kSpirv, "SPIR-V") : fault;
}

std::string HardenedOutputHolds(const Subject& subject) {
  if (!FitsWgsl(subject.module)) return "";
  Random random(subject.seed);
  const PassOptions options = AnyHardening(random, 25);
  Module hardened = subject.module;
  const absl::Status status = RunPasses(hardened, HardeningPasses(options), options);
  if (!status.ok()) return Message(status);
  for (const Language to : {Language::kWgsl, Language::kSpirv}) {
    const bool is_spirv = to == Language::kSpirv;
    if (is_spirv && !FitsSpirv(subject)) continue;
    const std::string name = is_spirv ? "SPIR-V" : "WGSL";
    const absl::StatusOr<std::string> output = WriteModule(hardened, to);
    if (IsRefusedForAKill(output.status())) continue;
    if (!output.ok()) return fmt::format("cannot write {}\n{}", name, Message(output.status()));
    const absl::StatusOr<test::ReadBack> read = test::ReadHardened(
        *output, to, Dialect::kWgsl, {.may_lose_proofs = ChoosesABool(hardened)});
    std::string fault = is_spirv ? SpirvFault(*output) : "";
    if (fault.empty()) fault = Message(read.ok() ? read->ran : read.status());
    if (fault.empty() && KeepsResults(options))
      fault = CompareResults(subject, read->module, is_spirv);
    if (!fault.empty()) return After(Describe(options) + " to " + name, hardened, fault);
    ++subject.tally["hardened to " + name];
  }
  return "";
}

std::string RespellingHolds(const Subject& subject) {
  const PassOptions options = {.analysis = {.consumer = Consumer::kDawn},
                               .entry_checks = Random(subject.seed).Percent(75)};
  size_t guarded = 0;
  for (const transform::Respelling& plan :
       transform::PlanRespellings(subject.module, LoopAnalysis(subject.module, options.analysis))) {
    ++subject.tally[std::string(plan.reason)];
    if (plan.changes()) ++subject.tally["respelled"];
    if (plan.form == transform::Respelling::Form::kGuarded) ++guarded;
  }
  Module changed = subject.module;
  const absl::Status status = RunPasses(changed, HardeningPasses(options), options);
  if (!status.ok()) return Message(status);
  std::string fault = CountLoopsThatAreNotPlain(changed) > guarded
                          ? "a loop is not plain"
                          : CompareResults(subject, changed);
  Tally uncounted;
  if (fault.empty())
    fault = RefuteVerdicts({changed, subject.entry, subject.seed, subject.runs / 2, uncounted}, {});
  if (!fault.empty() || !FitsWgsl(changed)) return After("respelling", changed, fault);

  const absl::StatusOr<std::string> output = WriteModule(changed, Language::kWgsl);
  if (IsRefusedForAKill(output.status())) return "";
  if (!output.ok()) return "cannot write WGSL\n" + Message(output.status());
  const absl::StatusOr<Module> read = ReadModule({"the output", *output}, Language::kWgsl);
  if (!read.ok()) return "cannot read our WGSL\n" + Message(read.status());
  ++subject.tally["respelled to WGSL"];
  if (CountLoopsThatAreNotPlain(*read) > guarded) return "a loop is not printed plain\n" + *output;
  return After("respelling to WGSL", *read, CompareResults(subject, *read));
}

std::string WritersKeepVolatileGuards(const Subject& subject) {
  if (!FitsWgsl(subject.module) || !FitsSpirv(subject)) return "";
  absl::StatusOr<Trial> trial = Trial::Create(subject.module);
  if (!trial.ok()) return Message(trial.status());
  trial->Fill(subject.entry, {subject.seed, {}, /*as_declared=*/true});
  Adversary honest;
  if (trial->interpreter().Run(subject.entry, honest, kTripBudget) != Ending::kRepeats ||
      honest.consulted())
    return "";
  ++subject.tally["seen to hang"];
  Module guarded = subject.module;
  EnsureForwardProgress(guarded);
  for (const Language to : {Language::kWgsl, Language::kMsl, Language::kHlsl}) {
    const absl::StatusOr<std::string> output = WriteModule(guarded, to);
    if (absl::IsInternal(output.status())) return Message(output.status());
    if (!output.ok()) continue;
    if (!absl::StrContains(*output, "volatile")) return "a writer drops a guard\n" + *output;
    ++subject.tally["guards kept"];
  }
  return "";
}

}  // namespace loopguard::soundness
