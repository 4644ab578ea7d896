#include "src/cli/pass_log.h"

#include <fmt/format.h>

#include "src/cli/files.h"
#include "src/ir/text/printer.h"
#include "src/support/escape.h"

namespace loopguard::cli {

void PassLog::OnRemark(const Remark& remark) {
  if (!arguments_.remarks) return;
  const auto [file, line] = origins_.Of(remark.position.line);
  PrintError(
      EscapeForTerminal(fmt::format("{}:{}:{}: remark: {}: {}", file.empty() ? file_ : file, line,
                                    remark.position.column, remark.pass, remark.reason)) +
      '\n');
}

void PassLog::AfterPass(const PassSpec& pass, const Module& module,
                        std::chrono::nanoseconds elapsed) {
  const std::string name =
      pass.argument ? fmt::format("{}={}", pass.name, *pass.argument) : pass.name;
  if (arguments_.print_after_each) {
    PrintError(fmt::format("// After {}\n{}", name, PrintModule(module)));
  }
  PrintTime(name, elapsed);
}

void PassLog::AfterValidation(std::chrono::nanoseconds elapsed) { PrintTime("validate", elapsed); }

void PassLog::PrintTime(std::string_view step, std::chrono::nanoseconds elapsed) const {
  if (!arguments_.time_passes) return;
  const std::chrono::duration<double, std::milli> time = elapsed;
  PrintError(fmt::format("{:10.3f} ms  {}\n", time.count(), step));
}

}  // namespace loopguard::cli
