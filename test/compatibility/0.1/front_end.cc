// A compiler with an IR of its own, which takes only the verdicts from loopguard. It builds our IR
// from its own, asks LoopAnalysis, and prints each of its loops with the protection that it needs.
// It links the core alone: no reader, no writer and no pass.

#include <cstdint>
#include <cstdio>
#include <string>
#include <variant>
#include <vector>

#include "loopguard/analysis.h"
#include "loopguard/ir/builder.h"
#include "loopguard/ir/validator.h"

namespace {

namespace lg = loopguard;

// The embedder's IR: a kernel is a list of `for (i = start; i < or <= n; i += step)` over u32,
// where n is its argument.
struct CountedLoop {
  std::string name;
  uint32_t start;
  bool inclusive;
  uint32_t step;
  bool shared_bound;  // The bound is not n, but memory that other invocations write.
};

void Lower(const std::vector<CountedLoop>& kernel, lg::Module& module) {
  lg::Builder b(module);
  const lg::ValueId shared = b.Global("shared", lg::AddressSpace::kWorkgroup, lg::kU32);
  b.StartFunction("kernel", lg::kVoid);
  const lg::ValueId n = b.Param("n", lg::kU32);

  for (uint32_t index = 0; index < kernel.size(); ++index) {
    const CountedLoop& source = kernel[index];
    lg::ValueId i;
    const lg::LoopView loop = b.For(
        [&] { i = b.Var("i", b.U32(source.start)); },
        [&] {
          const lg::ValueId counter = b.Load(i);
          const lg::ValueId bound = source.shared_bound ? b.Load(shared) : n;
          return source.inclusive ? b.LessEqual(counter, bound) : b.Less(counter, bound);
        },
        [&] { b.Store(i, b.Add(b.Load(i), b.U32(source.step))); },
        // A real front end lowers the body too: whatever writes memory or leaves the loop counts.
        [](lg::LoopView) {});
    // The way back from our loop to the embedder's.
    module.SetOrigin(loop.id(), index);
  }
  b.Return();
}

// Translates an entry test into the embedder's language, here text.
std::string Translate(const lg::Module& module, const lg::EntryExpression& test) {
  std::vector<std::string> texts;
  for (const lg::EntryExpression::Node& node : test.nodes) {
    std::string text;
    if (node.op == lg::Op::kConstant) {
      text = std::to_string(node.bits);
    } else if (node.op == lg::Op::kLet) {  // A value that Lower made.
      text = module.name(node.value);
    } else if (node.op == lg::Op::kLoad) {  // What a variable holds on entry.
      text = module.name(module.operands(node.value)[0]);
    } else {
      for (const uint32_t operand : node.operands) {
        text += (text.empty() ? "" : ", ") + texts[operand];
      }
      text = std::string(lg::Spelling(node.op)).append("(").append(text).append(")");
    }
    texts.push_back(text);
  }
  return texts.back();
}

}  // namespace

int main() {
  const std::vector<CountedLoop> kernel = {
      {.name = "rows", .start = 0, .inclusive = false, .step = 1, .shared_bound = false},
      {.name = "taps", .start = 1, .inclusive = true, .step = 1, .shared_bound = false},
      {.name = "queue", .start = 0, .inclusive = true, .step = 4, .shared_bound = true},
  };
  lg::Module module;
  Lower(kernel, module);
  // The analysis trusts its input.
  if (const absl::Status status = lg::Validate(module); !status.ok()) {
    std::fprintf(stderr, "%s\n", status.ToString().c_str());
    return 1;
  }

  const lg::LoopAnalysis analysis(module);
  std::string verdicts;
  for (const lg::LoopInfo& info : analysis.loops()) {
    std::string protection = "a counter";
    if (info.IsFinite()) {
      protection = "nothing";
    } else if (const auto* conditional = std::get_if<lg::Conditional>(&info.verdict)) {
      protection = "the entry test " + Translate(module, conditional->test);
    }
    const CountedLoop& source = kernel[module.origin(info.loop.id())];
    std::printf("%s needs %s\n", source.name.c_str(), protection.c_str());
    verdicts.append(lg::VerdictName(info.verdict)).append(" ");
  }
  return verdicts == "finite conditional unknown " ? 0 : 1;
}
