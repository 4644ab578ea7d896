// Text becomes tokens (lexer.h), tokens become flat syntax (parser.h), and one walk over that
// checks it and makes the IR (context.h).
#include "src/reader/wgsl/reader.h"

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

absl::StatusOr<Module> ReadWgsl(const Source& source) {
  LOOPGUARD_RETURN_IF_ERROR(CheckText(source));
  wgsl::Errors errors;
  wgsl::Tokens tokens = wgsl::Lex(source.text, errors);
  if (tokens.tokens.size() > wgsl::kMaxTokens) {
    errors.Fail(tokens.tokens[wgsl::kMaxTokens].offset,
                "the shader has more tokens than the limit of {}", wgsl::kMaxTokens);
    return SourceError(source, errors.offset(), errors.message());
  }
  LineMap lines(std::move(tokens.lines));
  const wgsl::Syntax syntax = wgsl::Parse(std::move(tokens), errors);
  if (!errors.ok()) return SourceError(source, errors.offset(), errors.message());

  const size_t likely_records = (syntax.nodes.size() + syntax.stmts.size()) * 3 / 4;
  absl::StatusOr<Module> module(absl::in_place, Dialect::kWgsl, likely_records);
  wgsl::Context context(lines, syntax, *module, errors);
  if (!wgsl::ReadDirectives(context) || !wgsl::ReadDeclarations(context)) {
    module = SourceError(source, errors.offset(), errors.message());
  } else {
    module->SetPosition({});  // What a pass adds has no place in the source.
    FlagOverrideExpressions(*module);
  }
  return module;
}

}  // namespace loopguard
