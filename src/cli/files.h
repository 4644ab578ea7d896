// The command's access to files. The path "-" is standard input or output.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace loopguard::cli {

inline constexpr std::string_view kStandardStream = "-";

// What messages call the input at `path`.
std::string_view InputName(std::string_view path);

// Reads files, one after another, straight into one buffer.
class InputReader {
 public:
  // The bytes of a file, which last until the next call. Reading stops past kMaxSourceBytes, where
  // the readers refuse it.
  absl::StatusOr<std::string_view> Read(const std::string& path);

 private:
  // Returns 0 or an errno value.
  int ReadAll(int file);

  std::unique_ptr<char[]> buffer_;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

// Replaces a file as a whole, or leaves it as it was. Links are followed, permissions are kept, and
// a device, a pipe or an open descriptor such as `/dev/stdout` is added to.
absl::Status WriteOutput(const std::string& path, std::string_view bytes);

inline absl::Status Print(std::string_view text) {
  return WriteOutput(std::string(kStandardStream), text);
}

// Creates a directory and its parents, where they are missing.
absl::Status MakeDirectories(const std::string& path);

struct FileIdentity {
  std::string key;   // The same for all the paths that lead to a file, which need not exist yet.
  bool is_replaced;  // Whether WriteOutput would discard what the file holds.
};

// Which standard stream "-" stands for.
enum class Direction : uint8_t { kInput, kOutput };

FileIdentity Identify(const std::string& path, Direction direction);

// Writes to standard error, whose own failures have nowhere to go.
void PrintError(std::string_view text);

}  // namespace loopguard::cli
