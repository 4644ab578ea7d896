// The shaders in a folder.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace loopguard::cli {

bool IsFolder(const std::string& path);

struct FolderEntry {
  std::string path;          // It starts with the folder's own.
  absl::Status status = {};  // An error if this is a folder that cannot be listed.
};

// The files at any depth whose names are `wanted`, in the order of their paths. Links are followed,
// and each folder is entered once. It leaves out what is hidden, and the folder `except`.
std::vector<FolderEntry> ListFolder(const std::string& folder, const std::string& except,
                                    absl::FunctionRef<bool(std::string_view)> wanted);

}  // namespace loopguard::cli
