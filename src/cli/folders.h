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

// The files at any depth whose names are `wanted`, in the order of their paths. It leaves out what
// is hidden, and `out_dir`, which may be empty. Links are followed. A folder that has several names
// is listed under each if the tree is to be made again in `out_dir`, and otherwise under one.
std::vector<FolderEntry> ListFolder(const std::string& folder, const std::string& out_dir,
                                    absl::FunctionRef<bool(std::string_view)> wanted);

}  // namespace loopguard::cli
