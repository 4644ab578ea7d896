#include "src/edit/keep_source.h"

#include <algorithm>
#include <utility>

#include "src/edit/merge.h"
#include "src/reader/wgsl/reader.h"
#include "src/support/consumers.h"
#include "src/support/line_origins.h"
#include "src/support/status_macros.h"
#include "src/writer/wgsl/writer.h"

namespace loopguard::edit {
namespace {

// `#line` is not WGSL, so the output has each as a comment. No position of a token changes.
std::string WithoutLineDirectives(std::string_view text) {
  std::string out;
  size_t copied = 0;
  for (const LineDirective& directive : FindLineDirectives(text)) {
    out.append(text.substr(copied, directive.offset - copied)).append("// ");
    copied = directive.offset;
  }
  return out.append(text.substr(copied));
}

// naga takes `vec3f()` for one lane when it ends up in another constructor, also by way of a
// `const`, which no draft shows. So each becomes `vec3f(0)`.
std::string WithZeros(std::string_view text, std::vector<EmptyVector> vectors) {
  std::ranges::sort(vectors, {}, &EmptyVector::offset);
  const Pieces source(text);
  const auto closes_empty_pair = [&](uint32_t token) {
    return source.kind(token) == TokenKind::kRightParen &&
           source.kind(token - 1) == TokenKind::kLeftParen;
  };
  std::string out;
  size_t copied = 0;
  uint32_t token = 0;
  for (const auto [offset, has_bools] : vectors) {
    while (source.offset(token) <= offset || !closes_empty_pair(token)) ++token;
    out.append(text.substr(copied, source.offset(token) - copied))
        .append(has_bools ? "false" : "0");
    copied = source.offset(token);
  }
  return out.append(text.substr(copied));
}

// An edit holds several printings and readings at once, so it has less room than Allowance gives a
// writer. docs/limits.md states these.
size_t MostPrinted(size_t input) { return (size_t{2} << 20) + (3 * input); }
size_t MostFootprint(size_t input) { return (size_t{10} << 20) + (6 * input); }

struct Printing {
  std::string text;
  wgsl_writer::Marks marks;
};

// The declarations that are taken whole from the printed text, if they have changed.
struct Reprints {
  std::string_view printed;
  absl::flat_hash_set<std::string> names = {};
  bool takes_all = false;
};

// A refusal shows only one declaration at fault. The last attempt does not wait for the others.
constexpr int kMaxAttempts = 4;

// The names of the declarations that two printed texts do not agree on.
std::vector<std::string> Differing(std::string_view got, std::string_view wanted) {
  const wgsl_writer::Marks none;
  const Draft ours(got, none);
  const Pieces theirs(wanted);
  std::vector<std::string> names;
  for (const auto& [name, pieces] : theirs.declarations()) {
    const Range same = ours.Find(name);
    if (same.empty() || ours.TextOf(same) != theirs.TextOf(pieces)) names.emplace_back(name);
  }
  return names;
}

// The name of the declaration that holds an error, if one does.
std::vector<std::string> Holding(std::string_view text, const Diagnostic& error) {
  const Pieces all(text);
  const uint32_t piece = all.At({error.line, error.column});
  for (const auto& [name, pieces] : all.declarations()) {
    if (piece >= pieces.begin && piece < pieces.end) return {std::string(name)};
  }
  return {};
}

class Editor {
 public:
  Editor(std::string_view text, const Module& changed, const PassOptions& options)
      : text_(text),
        changed_(changed),
        options_(options),
        allowance_(text.size()),
        spells_out_(InfoOf(options.analysis.consumer).lapses.edge_cases &&
                    changed.loop_revision() != 0) {}

  absl::StatusOr<std::string> Run(const Comments& comments) {
    LOOPGUARD_ASSIGN_OR_RETURN(std::string edited, CarryChangesOver(comments));
    if (!spells_out_) return edited;
    std::vector<EmptyVector> vectors;
    LOOPGUARD_RETURN_IF_ERROR(Read(edited, &vectors).status());
    return WithZeros(edited, std::move(vectors));
  }

 private:
  absl::StatusOr<std::string> CarryChangesOver(const Comments& comments) {
    uint32_t first_added = 0;
    {
      LOOPGUARD_ASSIGN_OR_RETURN(const Module original, Read(text_));
      first_added = original.inst_bound();
      LOOPGUARD_ASSIGN_OR_RETURN(before_.text, PrintAsItIs(original, &before_.marks));
    }
    LOOPGUARD_ASSIGN_OR_RETURN(after_.text, PrintChanged(&after_.marks));
    if (before_.text == after_.text && !(spells_out_ && SplitsAStatement()))
      return std::string(text_);
    if (after_.text.size() > MostPrinted(text_.size())) {
      return PastAllowance("the WGSL for --keep-source", MostPrinted(text_.size()));
    }
    if (Footprint(changed_) > MostFootprint(text_.size())) {
      return PastAllowance("the IR for --keep-source", MostFootprint(text_.size()));
    }
    options_.observer = nullptr;  // It has seen the writer's passes.
    LOOPGUARD_ASSIGN_OR_RETURN(const std::string printed, PrintChanged(nullptr));
    LOOPGUARD_ASSIGN_OR_RETURN(const std::string wanted, Nameless(printed));

    // The author's names or scopes may be in the way of an addition, as a `let all` is. The printer
    // has ways round that, at the price of the declaration's layout.
    Reprints reprints = {printed};
    for (int attempt = 1; attempt <= kMaxAttempts; ++attempt) {
      reprints.takes_all = attempt == kMaxAttempts;
      LOOPGUARD_ASSIGN_OR_RETURN(std::string edited, Edit(first_added, comments, reprints));
      const absl::StatusOr<std::string> reprinted = Reprint(edited);
      const absl::StatusOr<std::string> got = reprinted.ok() ? Nameless(*reprinted) : reprinted;
      if (got.ok() && *got == wanted) return edited;
      const std::vector<std::string> names =
          got.ok() ? Differing(*got, wanted) : Holding(edited, GetDiagnostic(got.status()));
      reprints.names.insert(names.begin(), names.end());
    }
    return absl::UnimplementedError(
        "--keep-source found no edit that gives the hardened program; if a declaration at module "
        "scope hides a name such as 'all' or 'vec2u', rename it, or else harden without "
        "--keep-source");
  }

  absl::StatusOr<Module> Read(std::string_view text,
                              std::vector<EmptyVector>* empty_vectors = nullptr) const {
    return ReadWgsl({"the edited text", text}, options_.analysis.consumer, empty_vectors);
  }

  bool SplitsAStatement() const {
    const Draft before(before_.text, before_.marks);
    return std::any_of(before.declarations().begin(), before.declarations().end(),
                       [&](const Declaration& one) { return before.SplitsAStatement(one.pieces); });
  }

  absl::StatusOr<std::string> PrintAsItIs(const Module& module, wgsl_writer::Marks* marks) const {
    return WriteWgsl(module, allowance_, {.analysis = options_.analysis},
                     {.spells_out = false, .renames = false, .marks = marks});
  }

  absl::StatusOr<std::string> PrintChanged(wgsl_writer::Marks* marks) const {
    return WriteWgsl(changed_, allowance_, options_,
                     {.spells_out = spells_out_, .renames = false, .marks = marks});
  }

  absl::StatusOr<std::string> Reprint(std::string_view text, bool keeps_names = true) const {
    LOOPGUARD_ASSIGN_OR_RETURN(Module module, Read(text));
    LOOPGUARD_RETURN_IF_ERROR(RunPasses(module, {}, {.analysis = options_.analysis}));
    std::vector<ValueId> locals;
    module.ForEachName([&](ValueId value, std::string_view /*name*/) {
      if (!keeps_names && module.DefiningBlock(value) != Module::root()) locals.push_back(value);
    });
    for (const ValueId local : locals) module.SetName(local, "");
    return PrintAsItIs(module, nullptr);
  }

  // Two printed texts give the same here exactly if they differ at most in the names of locals.
  absl::StatusOr<std::string> Nameless(std::string_view printed) const {
    return Reprint(printed, /*keeps_names=*/false);
  }

  // Merges or reprints each declaration that has changed.
  absl::StatusOr<std::string> Edit(uint32_t first_added, const Comments& comments,
                                   const Reprints& reprints) const {
    const Pieces source(text_);
    const Draft before(before_.text, before_.marks);
    const Draft after(after_.text, after_.marks);
    const wgsl_writer::Marks none;
    const Draft whole(reprints.printed, none);
    Versions versions = {source,      before,        after,
                         first_added, spells_out_,   {source.words().begin(), source.words().end()},
                         {},          comments.other};
    for (const LoopComment& comment : comments.loops) {
      versions.comments[source.At({comment.loop.line, comment.loop.column})] = &comment;
    }
    Layout layout(source, 2 * MostPrinted(text_.size()));
    for (const Declaration& declaration : source.declarations()) {
      if (!NeedsChange(versions, declaration)) continue;
      if (reprints.takes_all || reprints.names.contains(std::string(declaration.name))) {
        Exchange(declaration, whole, layout);
      } else {
        Merge(versions, declaration, layout);
      }
    }
    layout.Approach(source.size());
    if (layout.is_full()) return PastAllowance("the edited WGSL", 2 * MostPrinted(text_.size()));
    return std::move(layout).Take();
  }

  // The author's comments end up above the printed declaration.
  static void Exchange(const Declaration& declaration, const Draft& printed, Layout& layout) {
    layout.KeepOnlyComments(declaration.pieces);
    layout.Add("// loopguard: printed again, since its own text has no room for the additions");
    const Range pieces = printed.Find(declaration.name);
    for (uint32_t piece = pieces.begin; piece < pieces.end; ++piece) {
      layout.Add(OnOneLine(printed, printed[piece].tokens), printed[piece].kind);
    }
  }

  const std::string_view text_;
  const Module& changed_;
  PassOptions options_;
  const Allowance allowance_;
  // The author's spellings stay, unless the consumer gets some wrong and a proof may rest on them.
  const bool spells_out_;
  Printing before_;
  Printing after_;
};

}  // namespace

absl::StatusOr<std::string> KeepSource(const Source& source, const Module& changed,
                                       const PassOptions& options, const Comments& comments) {
  return Editor(WithoutLineDirectives(source.text), changed, options).Run(comments);
}

}  // namespace loopguard::edit
