#include "src/cli/folders.h"

#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "src/cli/files.h"
#include "src/support/source_error.h"

namespace loopguard::cli {
namespace {

struct Visit {
  std::string path;
  std::vector<std::string> way = {};  // The keys of the folders that led to it.
};

std::string KeyOfFolder(const std::string& path) { return Identify(path, Direction::kInput).key; }

}  // namespace

bool IsFolder(const std::string& path) {
  struct stat file{};
  return path != kStandardStream && stat(path.c_str(), &file) == 0 && S_ISDIR(file.st_mode);
}

std::vector<FolderEntry> ListFolder(const std::string& folder, const std::string& out_dir,
                                    absl::FunctionRef<bool(std::string_view)> wanted) {
  const std::string out = IsFolder(out_dir) ? KeyOfFolder(out_dir) : "";
  const bool needs_every_name = !out_dir.empty() && out != KeyOfFolder(folder);
  absl::flat_hash_set<std::string> entered;
  std::vector<FolderEntry> found;
  for (std::deque<Visit> pending = {{folder}}; !pending.empty();) {
    auto [here, way] = std::move(pending.front());
    pending.pop_front();
    const std::string key = KeyOfFolder(here);
    const bool is_again = needs_every_name ? std::find(way.begin(), way.end(), key) != way.end()
                                           : !entered.insert(key).second;
    if (is_again || (key == out && !way.empty())) continue;
    way.push_back(key);

    std::error_code error;
    std::set<std::filesystem::directory_entry> entries;  // So the same link wins on every system.
    for (std::filesystem::directory_iterator entry(here, error), end; entry != end;
         entry.increment(error)) {
      if (!entry->path().filename().native().starts_with('.')) entries.insert(*entry);
    }
    if (error) {
      found.push_back({here, FileError({here, ""}, "cannot list the folder: " + error.message())});
    }
    for (const std::filesystem::directory_entry& entry : entries) {
      const std::string& path = entry.path().native();
      if (IsFolder(path)) {  // Links wait, so that a folder's own name comes first.
        pending.insert(entry.is_symlink(error) ? pending.end() : pending.begin(), {path, way});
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
