// Text becomes tokens (lexer.h), tokens become flat syntax (parser.h), and one walk over that
// checks it and makes the IR (context.h).
#include "src/reader/wgsl/reader.h"

#include <optional>
#include <string>
#include <utility>

#include "src/reader/wgsl/context.h"
#include "src/reader/wgsl/declarations.h"
#include "src/reader/wgsl/directives.h"
#include "src/reader/wgsl/errors.h"
#include "src/reader/wgsl/lexer.h"
#include "src/reader/wgsl/limits.h"
#include "src/reader/wgsl/parser.h"
#include "src/support/source_error.h"
#include "src/support/status_macros.h"
#include "src/wgsl/early_operands.h"

namespace loopguard {

namespace {

// Leaves its first error in `errors`.
std::optional<Module> Translate(const Source& source, const ConsumerInfo& consumer,
                                wgsl::Errors& errors,
                                std::vector<EmptyVector>* empty_vectors = nullptr) {
  wgsl::Tokens tokens = wgsl::Lex(source.text, errors);
  if (tokens.tokens.size() > wgsl::kMaxTokens) {
    errors.Fail(tokens.tokens[wgsl::kMaxTokens].offset,
                "the shader has more tokens than the limit of {}", wgsl::kMaxTokens);
    return std::nullopt;
  }
  LineMap lines(std::move(tokens.lines));
  const wgsl::Syntax syntax = wgsl::Parse(std::move(tokens), consumer.has_wgpu_wgsl, errors);
  if (!errors.ok()) return std::nullopt;

  const size_t likely_records = (syntax.nodes.size() + syntax.stmts.size()) * 3 / 4;
  std::optional<Module> module(std::in_place, Dialect::kWgsl, likely_records);
  wgsl::Context context(lines, syntax, *module, consumer, errors);
  if (!wgsl::ReadDirectives(context) || !wgsl::ReadDeclarations(context)) {
    module.reset();
  } else {
    module->SetPosition({});  // What a pass adds has no place in the source.
    FlagOverrideExpressions(*module);
    if (empty_vectors != nullptr) *empty_vectors = std::move(context.empty_vectors);
  }
  return module;
}

// Names a consumer for which reading gets past `offset`, if there is one.
std::string Suggestion(const Source& source, const ConsumerInfo& given, uint32_t offset) {
  for (const ConsumerInfo& other : kConsumers) {
    if (!other.has_wgpu_wgsl || given.has_wgpu_wgsl) continue;
    wgsl::Errors errors;
    if (Translate(source, other, errors) || errors.offset() > offset) {
      return fmt::format("; try --for {}, which reads this", other.name);
    }
  }
  return "";
}

}  // namespace

absl::StatusOr<Module> ReadWgsl(const Source& source, Consumer consumer,
                                std::vector<EmptyVector>* empty_vectors) {
  LOOPGUARD_RETURN_IF_ERROR(CheckText(source));
  wgsl::Errors errors;
  std::optional<Module> module = Translate(source, InfoOf(consumer), errors, empty_vectors);
  if (module) return *std::move(module);
  const std::string suggestion = Suggestion(source, InfoOf(consumer), errors.offset());
  return SourceError(source, errors.offset(), std::string(errors.message()) + suggestion);
}

}  // namespace loopguard
