// The loops without a proof that a project has accepted. docs/gate.md describes the file.

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "src/cli/reports.h"

namespace loopguard::cli {

class Baseline {
 public:
  static absl::StatusOr<Baseline> Read(const std::string& path, bool may_be_missing);

  // Gives each loop of one input its standing, and remembers it for Updated.
  void Compare(const Source& source, Language language, std::span<Finding> loops);

  // The file's text for the loops compared so far. Other shaders keep their lines while they exist.
  std::string Updated() const;

 private:
  // Loops of one function with the same head are told apart by nothing but their number.
  struct Counts {
    uint32_t& operator[](LoopReport::Verdict verdict) {
      return verdict == LoopReport::Verdict::kUnknown ? unknown : conditional;
    }
    uint32_t total() const { return unknown + conditional; }

    uint32_t unknown = 0;
    uint32_t conditional = 0;
  };
  // By identity: "FILE: in FUNCTION: HEAD".
  using Loops = std::map<std::string, Counts>;

  // From the baseline's folder, so that it does not matter where the command runs.
  std::string NameOfFile(std::string_view path) const;
  void Remember(const Loops& loops);

  std::filesystem::path folder_;
  Loops accepted_;
  Loops found_;
  std::set<std::string, std::less<>> compared_files_;
};

}  // namespace loopguard::cli
