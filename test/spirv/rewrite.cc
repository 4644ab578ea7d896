// spirv_rewrite OUT_DIR FILE...
// Sends every function of each binary through the IR and the writer, where the command would copy
// those that no pass changes.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "loopguard/ir/validator.h"
#include "src/reader/spirv/reader.h"
#include "src/support/status_macros.h"
#include "src/writer/spirv/writer.h"

namespace loopguard {
namespace {

absl::Status Rewrite(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::ifstream in(from, std::ios::binary);
  if (!in) return absl::NotFoundError("cannot be read");
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  LOOPGUARD_ASSIGN_OR_RETURN(Module module, ReadSpirv({from.native(), bytes}));
  LOOPGUARD_RETURN_IF_ERROR(Validate(module));
  for (const FunctionId function : module.functions()) ++module.edit(function).revision;
  LOOPGUARD_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, WriteSpirv(module));
  std::ofstream out(to, std::ios::binary);
  out.write(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  return out.flush() ? absl::OkStatus() : absl::UnavailableError("its output cannot be written");
}

}  // namespace
}  // namespace loopguard

int main(int argc, char** argv) {
  if (argc < 3) {
    fmt::print(stderr, "usage: spirv_rewrite OUT_DIR FILE...\n");
    return 2;
  }
  int exit_status = 0;
  for (int at = 2; at < argc; ++at) {
    const std::filesystem::path from = argv[at];
    const absl::Status status = loopguard::Rewrite(from, argv[1] / from.filename());
    if (status.ok()) continue;
    fmt::print(stderr, "{}: {}\n", argv[at], loopguard::MessageOf(status));
    exit_status = 1;
  }
  return exit_status;
}
