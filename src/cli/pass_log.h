#pragma once

#include <string_view>

#include "loopguard/passes.h"
#include "src/api/report.h"
#include "src/cli/arguments.h"

namespace loopguard::cli {

// Prints to standard error what --print-after-each, --time-passes and --remarks ask for.
class PassLog : public PassObserver {
 public:
  PassLog(const Arguments& arguments, const Source& source, Language language)
      : arguments_(arguments),
        file_(source.name),
        origins_(OriginsOf(arguments.remarks ? source : Source(), language)) {}

  bool is_wanted() const {
    return arguments_.print_after_each || arguments_.time_passes || arguments_.remarks;
  }

  void OnRemark(const Remark& remark) override;
  void AfterPass(const PassSpec& pass, const Module& module,
                 std::chrono::nanoseconds elapsed) override;
  void AfterValidation(std::chrono::nanoseconds elapsed) override;

 private:
  void PrintTime(std::string_view step, std::chrono::nanoseconds elapsed) const;

  const Arguments& arguments_;
  std::string_view file_;
  LineOrigins origins_;
};

}  // namespace loopguard::cli
