#include "src/cli/folders.h"

#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/container/flat_hash_set.h"
#include "src/cli/files.h"
#include "src/support/source_error.h"

namespace loopguard::cli {

bool IsFolder(const std::string& path) {
  struct stat file{};
  return path != kStandardStream && stat(path.c_str(), &file) == 0 && S_ISDIR(file.st_mode);
}

std::vector<FolderEntry> ListFolder(const std::string& folder, const std::string& except,
                                    absl::FunctionRef<bool(std::string_view)> wanted) {
  absl::flat_hash_set<std::string> entered = {Identify(folder, Direction::kInput).key};
  if (IsFolder(except)) entered.insert(Identify(except, Direction::kInput).key);
  std::vector<FolderEntry> found;
  for (std::deque<std::string> pending = {folder}; !pending.empty(); pending.pop_front()) {
    std::error_code error;
    std::set<std::string> paths;  // In order, so that the same link wins on every system.
    for (std::filesystem::directory_iterator entry(pending.front(), error), end; entry != end;
         entry.increment(error)) {
      if (!entry->path().filename().native().starts_with('.')) paths.insert(entry->path());
    }
    if (error) {
      found.push_back({pending.front(), FileError({pending.front(), ""},
                                                  "cannot list the folder: " + error.message())});
    }
    for (const std::string& path : paths) {
      if (IsFolder(path)) {
        if (entered.insert(Identify(path, Direction::kInput).key).second) pending.push_back(path);
      } else if (wanted(path)) {
        found.push_back({path});
      }
    }
  }
  std::sort(found.begin(), found.end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.path < b.path; });
  return found;
}

}  // namespace loopguard::cli
