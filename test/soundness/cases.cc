#include "test/soundness/cases.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "loopguard/formats.h"
#include "loopguard/ir/validator.h"
#include "test/harness/paths.h"

namespace loopguard::soundness {
namespace {

Module ReadOrDie(const Source& source, Language language) {
  absl::StatusOr<Module> module = ReadModule(source, language);
  const absl::Status status = module.ok() ? Validate(*module) : module.status();
  if (status.ok()) return *std::move(module);
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  std::abort();
}

}  // namespace

std::vector<CaseFile> ReadCases(std::string_view folder) {
  const std::filesystem::directory_iterator entries(test::SourcePath(folder));
  std::vector<CaseFile> files;
  for (const std::filesystem::path& path :
       std::set<std::filesystem::path>(begin(entries), end(entries))) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const Language language = path.extension() == ".ir" ? Language::kIr : Language::kWgsl;
    const std::string all = text.str();
    for (size_t begin = 0, end = 0; end != std::string::npos; begin = end) {
      end = all.find("\n// ---", begin + 1);
      const std::string part = all.substr(begin, end - begin);
      files.push_back({path, part, ReadOrDie({path.native(), part}, language)});
    }
  }
  LOOPGUARD_CHECK(!files.empty());
  return files;
}

Module ReadWgslOrDie(std::string_view text) {
  return ReadOrDie({"test.wgsl", text}, Language::kWgsl);
}

}  // namespace loopguard::soundness
