#include "src/cli/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "loopguard/source.h"
#include "src/support/source_error.h"

namespace loopguard::cli {
namespace {

// Each of these helpers returns 0 or an errno value.

int WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

// Keeps an earlier `error` over that of closing.
int Close(int file, int error) { return close(file) != 0 && error == 0 ? errno : error; }

int WriteInPlace(const std::string& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  return file < 0 ? errno : Close(file, WriteAll(file, bytes));
}

mode_t NewFileMode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// Writes beside `path` and renames. `old` describes the file being replaced, if there is one.
int WriteByRenaming(const std::string& path, std::string_view bytes, const struct stat* old) {
  std::string temporary = path.substr(0, path.rfind('/') + 1) + ".loopguard-XXXXXX";
  const int file = mkstemp(temporary.data());
  if (file < 0) return errno;
  int error = WriteAll(file, bytes);
  if (error == 0 && fchmod(file, old ? old->st_mode & 0777 : NewFileMode()) != 0) error = errno;
  // The old contents go only once the new ones are on the disk.
  if (error == 0 && old && fsync(file) != 0) error = errno;
  error = Close(file, error);
  if (error == 0 && std::rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

// The name that a chain of links ends in, whether or not there is such a file.
std::string FollowLinks(std::string path) {
  constexpr int kMaxLinks = 40;
  char target[PATH_MAX];
  for (int links = 0; links < kMaxLinks; ++links) {
    const ssize_t size = readlink(path.c_str(), target, sizeof target);
    if (size <= 0) break;
    path.erase(target[0] == '/' ? 0 : path.rfind('/') + 1).append(target, size);
  }
  return path;
}

int WriteFile(const std::string& path, std::string_view bytes) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) {
    return errno == ENOENT ? WriteByRenaming(FollowLinks(path), bytes, nullptr) : errno;
  }
  if (!S_ISREG(old.st_mode)) return WriteInPlace(path, bytes);
  if (access(path.c_str(), W_OK) != 0) return errno;
  return WriteByRenaming(FollowLinks(path), bytes, &old);
}

absl::Status StatusOf(int error, std::string_view name, std::string_view action) {
  if (error == 0) return absl::OkStatus();
  return FileError({name, ""}, fmt::format("cannot {}: {}", action, std::strerror(error)));
}

}  // namespace

std::string_view InputName(std::string_view path) {
  return path == kStandardStream ? "<stdin>" : path;
}

int InputReader::ReadAll(int file) {
  constexpr size_t kFirstCapacity = size_t{1} << 18;
  for (size_ = 0; size_ <= kMaxSourceBytes;) {
    if (size_ == capacity_) {
      capacity_ = std::clamp<size_t>(4 * capacity_, kFirstCapacity, kMaxSourceBytes + 1);
      auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
      std::copy_n(buffer_.get(), size_, larger.get());
      buffer_ = std::move(larger);
    }
    const ssize_t count = read(file, buffer_.get() + size_, capacity_ - size_);
    if (count == 0) break;
    if (count > 0) {
      size_ += count;
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

absl::StatusOr<std::string_view> InputReader::Read(const std::string& path) {
  int error = 0;
  if (path == kStandardStream) {
    error = ReadAll(STDIN_FILENO);
  } else {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    error = file < 0 ? errno : Close(file, ReadAll(file));
  }
  if (error != 0) return StatusOf(error, InputName(path), "read the file");
  return std::string_view(buffer_.get(), size_);
}

absl::Status WriteOutput(const std::string& path, std::string_view bytes) {
  if (path == kStandardStream) return StatusOf(WriteAll(STDOUT_FILENO, bytes), "<stdout>", "write");
  return StatusOf(WriteFile(path, bytes), path, "write the file");
}

absl::Status MakeDirectories(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) {
      return StatusOf(errno, path, "create the directory");
    }
  }
  return absl::OkStatus();
}

std::string ResolvePath(const std::string& path) {
  std::string file = FollowLinks(path);
  // The folders that exist are resolved, and the rest of the path follows as it is.
  char resolved[PATH_MAX];
  size_t slash = file.rfind('/');
  while (slash != std::string::npos &&
         realpath(file.substr(0, slash + 1).c_str(), resolved) == nullptr) {
    slash = slash == 0 ? std::string::npos : file.rfind('/', slash - 1);
  }
  if (slash == std::string::npos && realpath(".", resolved) == nullptr) return file;
  return std::string(resolved).append("/").append(file, slash + 1);
}

void PrintError(std::string_view text) { WriteAll(STDERR_FILENO, text); }

}  // namespace loopguard::cli
