// The signature column of ops.inc, parsed at compile time.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "loopguard/ir/op.h"
#include "loopguard/ir/type.h"
#include "src/ir/types/type_rules.h"

namespace loopguard::signatures {

enum class Form : uint8_t {
  kVoid,
  kNumber,  // A scalar, vector or matrix.
  kAtomicPointer,
  kTexture,
  kSampler,
  kComparisonSampler,
  kLayer,   // A number that only a texture with layers takes.
  kOffset,  // A number that may be left out.
  kFrexpResult,
  kModfResult,
  kExchangeResult,
};

enum class Scalar : uint8_t { kShared, kBool, kI32, kU32, kF32, kAnyInt };

// A number of lanes or columns: 1 to 4 as it stands, or one of these variables.
enum Extent : uint8_t {
  kNoColumns = 0,
  kShape = 5,
  kRows,
  kColumns,
  kInner,
  kCoordinates,  // A texture sets these three.
  kSizeLanes,
  kTexelLanes,
  kExtentCount,
};

// What one letter of a signature stands for.
struct Pattern {
  constexpr bool operator==(const Pattern&) const = default;

  Form form = Form::kVoid;
  Scalar scalar = Scalar::kShared;
  uint8_t lanes = 1;
  uint8_t columns = kNoColumns;
  uint8_t min_lanes = 1;
};

struct Overload {
  std::array<Pattern, kMaxOverloadOperands> params = {};
  Pattern result = {};
  uint8_t param_count = 0;
  uint8_t texture_kinds = 0;  // One bit for each letter of kKindLetters.
  uint8_t texture_dims = 0;   // One bit for each TextureDim.
};

// In the order of TextureKind, whose kStorage is `r`; then storage that can be written.
inline constexpr std::string_view kKindLetters = "smdnrew";
inline constexpr uint8_t kWritableKind = 1 << kKindLetters.find('w');
inline constexpr std::string_view kDimLetters = "12a3ck";

// Not constexpr and never defined, so that a mistake in ops.inc stops the build.
void MalformedSignature();

constexpr Pattern PatternOf(char letter) {
  constexpr Form kNumber = Form::kNumber;
  constexpr Scalar kShared = Scalar::kShared;
  switch (letter) {
    case 'S': return {kNumber};
    case 'T': return {kNumber, kShared, kShape};
    case 'V': return {kNumber, kShared, kShape, kNoColumns, 2};
    case 'B': return {kNumber, Scalar::kBool, kShape};
    case 'I': return {kNumber, Scalar::kI32, kShape};
    case 'U': return {kNumber, Scalar::kU32, kShape};
    case 'b': return {kNumber, Scalar::kBool};
    case 'i': return {kNumber, Scalar::kI32};
    case 'u': return {kNumber, Scalar::kU32};
    case 'f': return {kNumber, Scalar::kF32};
    case 'x': return {kNumber, Scalar::kAnyInt};
    case 'M': return {kNumber, kShared, kRows, kColumns};
    case 'Q': return {kNumber, kShared, kRows, kRows};
    case 'W': return {kNumber, kShared, kColumns, kRows};
    case 'N': return {kNumber, kShared, kColumns, kInner};
    case 'P': return {kNumber, kShared, kRows, kInner};
    case 'C': return {kNumber, kShared, kColumns};
    case 'R': return {kNumber, kShared, kRows};
    case 'A': return {Form::kAtomicPointer};
    case 'F': return {Form::kFrexpResult, kShared, kShape};
    case 'G': return {Form::kModfResult, kShared, kShape};
    case 'X': return {Form::kExchangeResult};
    case '<': return {Form::kTexture};
    case 'g': return {Form::kSampler};
    case 'h': return {Form::kComparisonSampler};
    case 'p': return {kNumber, Scalar::kF32, kCoordinates};
    case 'q': return {kNumber, Scalar::kAnyInt, kCoordinates};
    case 'a': return {Form::kLayer, Scalar::kAnyInt};
    case 'o': return {Form::kOffset, Scalar::kI32, kCoordinates};
    case 'E': return {kNumber, kShared, kTexelLanes};
    case 'z': return {kNumber, Scalar::kU32, kSizeLanes};
    default: MalformedSignature(); return {};
  }
}

constexpr uint8_t LetterSet(std::string_view text, std::string_view alphabet) {
  uint8_t set = 0;
  for (const char letter : text) set |= 1 << alphabet.find(letter);
  return set;
}

// Takes the text up to the first `separator` off `text`, and the separator too.
constexpr std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(taken.size() == text.size() ? taken.size() : taken.size() + 1);
  return taken;
}

constexpr Pattern TakePattern(std::string_view& text, Overload& overload) {
  Pattern pattern = PatternOf(text.front());
  text.remove_prefix(1);
  if (pattern.form == Form::kTexture) {
    std::string_view dims = TakeUntil(text, '>');
    overload.texture_kinds = LetterSet(TakeUntil(dims, '/'), kKindLetters);
    overload.texture_dims = LetterSet(dims.empty() ? kDimLetters : dims, kDimLetters);
  } else if (!text.empty() && text.front() >= '2' && text.front() <= '4') {
    pattern.lanes = text.front() - '0';
    text.remove_prefix(1);
  }
  return pattern;
}

constexpr Overload ParseOverload(std::string_view text) {
  Overload overload;
  for (std::string_view params = TakeUntil(text, ':'); !params.empty();) {
    const Pattern param = TakePattern(params, overload);
    overload.params[overload.param_count++] = param;
  }
  if (!text.empty()) overload.result = TakePattern(text, overload);
  if (!text.empty()) MalformedSignature();
  return overload;
}

// Calls `visit` with the text of each overload of the operation numbered `op`.
template <typename Visit>
constexpr void ForEachOverload(uint32_t op, const Visit& visit) {
  std::string_view text = kOpInfo[op].signature;
  while (!text.empty() && text.front() != '*') visit(TakeUntil(text, ' '));
}

inline constexpr uint32_t kOverloadCount = [] {
  uint32_t count = 0;
  for (uint32_t op = 0; op < kOpCount; ++op) {
    ForEachOverload(op, [&](std::string_view) { ++count; });
  }
  return count;
}();

struct Table {
  std::array<Overload, kOverloadCount> overloads = {};
  std::array<uint16_t, kOpCount + 1> first = {};  // An operation's overloads end at the next's.
};

consteval Table ParseAll() {
  Table table;
  uint16_t count = 0;
  for (uint32_t op = 0; op < kOpCount; ++op) {
    ForEachOverload(op,
                    [&](std::string_view text) { table.overloads[count++] = ParseOverload(text); });
    table.first[op + 1] = count;
  }
  return table;
}

}  // namespace loopguard::signatures
