#include "src/reader/wgsl/use_graph.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "loopguard/ir/builder.h"
#include "src/reader/wgsl/context.h"

namespace loopguard::wgsl {
namespace {

// A dropped call stands for all that its callee names. Listing that at each such call could take
// quadratic space, so the callee gets a stand-in: a function of nothing but its uses.
class UseKeeper {
 public:
  explicit UseKeeper(Context& c) : c_(c), b_(c.module), entries_(c.syntax.decls.size()) {}

  void Run(std::span<const uint32_t> order) {
    for (auto user = order.rbegin(); user != order.rend(); ++user) {
      for (const Mention& mention : c_.uses[*user]) {
        entries_[mention.decl].needed |= !mention.reachable || entries_[*user].needed;
      }
    }
    for (const uint32_t decl : order) {
      if (Keyword(decl) != TokenKind::kFn) continue;
      const std::span<const Mention> mentions = c_.uses[decl];
      b_.AtStart(c_.module[FunctionId(Meaning(decl).id)].body);
      for (const Mention& mention : mentions) {
        if (!mention.reachable) Keep(mention);
      }
      const auto matters = [this](const Mention& mention) { return Matters(mention.decl); };
      if (entries_[decl].needed && std::any_of(mentions.begin(), mentions.end(), matters)) {
        AddStandIn(decl);
      }
    }
  }

 private:
  struct Entry {
    bool needed = false;  // Dropped code reaches it.
    FunctionId stand_in;
  };

  TokenKind Keyword(uint32_t decl) const { return c_.syntax.decls[decl].keyword; }
  Symbol SymbolOf(uint32_t decl) const { return c_.syntax.decls[decl].head.name.symbol; }
  const Operand& Meaning(uint32_t decl) const { return c_.scope[SymbolOf(decl)].meaning; }

  bool Matters(uint32_t decl) const {
    return Keyword(decl) == TokenKind::kVar || Keyword(decl) == TokenKind::kOverride ||
           entries_[decl].stand_in;
  }

  void Keep(const Mention& mention) {
    if (!Matters(mention.decl)) return;
    c_.Locate(mention.offset);
    if (const FunctionId stand_in = entries_[mention.decl].stand_in) {
      b_.Call(stand_in);
      return;
    }
    // WGSL has no pointer to a texture or a sampler.
    const Operand& global = Meaning(mention.decl);
    const bool is_handle = global.space == AddressSpace::kHandle;
    b_.Emit(Op::kPhony, kVoid, {is_handle ? b_.Load(global.value) : global.value});
  }

  void AddStandIn(uint32_t decl) {
    if (names_.empty()) {
      for (const std::string_view symbol : c_.syntax.symbols) names_.emplace(symbol);
    }
    std::string name = fmt::format("uses_of_{}", c_.Text(SymbolOf(decl)));
    while (!names_.insert(name).second) name += std::to_string(decl);
    entries_[decl].stand_in = b_.StartFunction(name, kVoid);
    for (const Mention& mention : c_.uses[decl]) Keep(mention);
    b_.Return();
  }

  Context& c_;
  Builder b_;
  std::vector<Entry> entries_;
  absl::flat_hash_set<std::string> names_;
};

}  // namespace

std::vector<uint32_t> SortByUse(Context& c, const UseGraph& graph) {
  enum class State : uint8_t { kNew, kOpen, kDone };
  struct Visit {
    uint32_t decl;
    std::span<const Mention> left;
  };
  std::vector<State> states(c.syntax.decls.size());
  std::vector<uint32_t> order;
  order.reserve(states.size());
  absl::InlinedVector<Visit, 16> path;
  for (uint32_t root = 0; root < states.size(); ++root) {
    if (states[root] != State::kNew) continue;
    states[root] = State::kOpen;
    for (Visit visit = {root, graph[root]};;) {
      if (visit.left.empty()) {
        states[visit.decl] = State::kDone;
        order.push_back(visit.decl);
        if (path.empty()) break;
        visit = path.back();
        path.pop_back();
        continue;
      }
      const Mention& mention = visit.left.front();
      visit.left = visit.left.subspan(1);
      if (states[mention.decl] == State::kDone) continue;
      if (states[mention.decl] == State::kNew) {
        states[mention.decl] = State::kOpen;
        path.push_back(std::exchange(visit, {mention.decl, graph[mention.decl]}));
        continue;
      }
      const Decl& decl = c.syntax.decls[mention.decl];
      c.Fail(mention.offset, "'{}' {}", c.Text(decl.head.name),
             decl.keyword == TokenKind::kFn ? "is recursive, which WGSL forbids"
                                            : "is declared in terms of itself");
      return {};
    }
  }
  return order;
}

void KeepStaticUses(Context& c, std::span<const uint32_t> order) {
  if (!c.uses.all_reachable()) UseKeeper(c).Run(order);
}

}  // namespace loopguard::wgsl
