// The errors of refused inputs. All are kInvalidArgument, and GetDiagnostic takes them apart.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "loopguard/source.h"

namespace loopguard {

// The line of `text` that holds byte `offset`, and a second line with a caret under that byte.
std::string Excerpt(std::string_view text, size_t offset);

// "name:line:column: error: message", then the excerpt. A `#line` changes the name and the line.
// `message` is one line, and may quote the source: it is escaped here.
absl::Status SourceError(const Source& source, size_t offset, std::string_view message);

// "name: error: message", for a binary input or a fault of the whole file. `message` may have
// several lines.
absl::Status FileError(const Source& source, std::string_view message);

// An error at a place in a file whose name the caller does not know. InFile adds the name and shows
// the place. A line of 0 is no place.
absl::Status ErrorAt(uint32_t line, uint32_t column, std::string_view message);

// `status` as an error of `source`, with its code, unless it is OK or already names its file.
absl::Status InFile(const Source& source, const absl::Status& status);

// Refuses an input of more than kMaxSourceBytes.
absl::Status CheckSize(const Source& source);

// CheckSize, and refuses what is not UTF-8. A reader of text starts with this.
absl::Status CheckText(const Source& source);

}  // namespace loopguard
