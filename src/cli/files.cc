#include "src/cli/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "loopguard/source.h"
#include "src/support/source_error.h"

namespace loopguard::cli {
namespace {

namespace fs = std::filesystem;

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

// For a device, a pipe, or a file that another process holds open.
int Append(const std::string& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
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

// Where a chain of links ends: at a name, whether or not there is such a file, or at an open
// descriptor, as `/dev/stdout` does.
struct LinkEnd {
  std::string path;
  std::optional<int> descriptor = {};
};

bool IsLink(const std::string& path) {
  struct stat file{};
  return lstat(path.c_str(), &file) == 0 && S_ISLNK(file.st_mode);
}

LinkEnd FollowLinks(std::string path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks && IsLink(path); ++links) {
    std::error_code error;
    const fs::path link = path;
    const fs::path target = fs::read_symlink(link, error);
    if (error) break;
    const fs::path folder = fs::canonical(fs::absolute(link, error).parent_path(), error);
    int descriptor = 0;
    if (folder.native().starts_with("/proc/") && folder.filename() == "fd" &&
        absl::SimpleAtoi(link.filename().native(), &descriptor)) {
      return {path, descriptor};
    }
    path = folder / target;
  }
  return {std::move(path)};
}

std::string KeyOf(const struct stat& file) { return absl::StrCat(file.st_dev, ":", file.st_ino); }

// A file that does not exist yet is known by its folder and its name. Nothing if the folder is
// missing too.
std::optional<FileIdentity> IdentityOf(const LinkEnd& end) {
  struct stat file{};
  if (stat(end.path.c_str(), &file) == 0) {
    return FileIdentity{KeyOf(file), S_ISREG(file.st_mode) && !end.descriptor};
  }
  const size_t name = end.path.rfind('/') + 1;
  if (stat((end.path.substr(0, name) + ".").c_str(), &file) != 0) return std::nullopt;
  return FileIdentity{absl::StrCat(KeyOf(file), "/", end.path.substr(name)), /*is_replaced=*/true};
}

// Whether `file` is what our own `descriptor` has open.
bool IsOpenAs(const struct stat& file, int descriptor) {
  struct stat open{};
  return fstat(descriptor, &open) == 0 && KeyOf(open) == KeyOf(file);
}

int WriteFile(const std::string& path, std::string_view bytes) {
  const LinkEnd end = FollowLinks(path);
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) {
    return errno == ENOENT ? WriteByRenaming(end.path, bytes, nullptr) : errno;
  }
  if (end.descriptor && IsOpenAs(old, *end.descriptor)) return WriteAll(*end.descriptor, bytes);
  if (end.descriptor || !S_ISREG(old.st_mode)) return Append(path, bytes);
  if (access(path.c_str(), W_OK) != 0) return errno;
  return WriteByRenaming(end.path, bytes, &old);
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

FileIdentity Identify(const std::string& path, Direction direction) {
  if (path == kStandardStream) {
    struct stat file{};
    fstat(direction == Direction::kInput ? STDIN_FILENO : STDOUT_FILENO, &file);
    return {KeyOf(file), /*is_replaced=*/false};
  }
  LinkEnd end = FollowLinks(path);
  if (std::optional<FileIdentity> identity = IdentityOf(end)) return *std::move(identity);
  // `new/../a` leads to `a` once --out-dir has made `new`. A link may follow the `..`, so each
  // part is resolved in turn.
  std::error_code error;
  fs::path resolved = fs::current_path(error);
  for (const fs::path& part : fs::path(end.path)) {
    if (!error) resolved = fs::weakly_canonical(resolved / part, error);
  }
  end = FollowLinks(resolved);
  if (error) return {path, /*is_replaced=*/true};
  return IdentityOf(end).value_or(FileIdentity{end.path, /*is_replaced=*/true});
}

void PrintError(std::string_view text) { WriteAll(STDERR_FILENO, text); }

}  // namespace loopguard::cli
