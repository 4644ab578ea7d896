// The one place that knows which readers and writers are built in.

#include "loopguard/formats.h"

#include <fmt/format.h>

#include <iterator>

#include "src/api/foreign_input.h"
#include "src/api/languages.h"
#include "src/api/out_of_memory.h"
#include "src/ir/text/printer.h"
#include "src/support/status_macros.h"

#ifdef LOOPGUARD_TEXT_READER
#include "src/reader/text/reader.h"
#endif
#ifdef LOOPGUARD_WGSL_READER
#include "src/reader/wgsl/loop_heads.h"
#include "src/reader/wgsl/reader.h"
#endif
#ifdef LOOPGUARD_SPIRV_READER
#include "src/reader/spirv/reader.h"
#endif
#ifdef LOOPGUARD_WGSL_WRITER
#include "src/writer/wgsl/writer.h"
#endif
#ifdef LOOPGUARD_SPIRV_WRITER
#include "src/writer/spirv/writer.h"
#endif
#ifdef LOOPGUARD_CROSS_WRITER
#include "src/writer/cross/writer.h"
#endif

namespace loopguard {
namespace {

using Reader = absl::StatusOr<Module> (*)(const Source&, Consumer);
using Written = absl::StatusOr<std::string>;
using Writer = Written (*)(Module&, const Destination&, std::vector<Resource>&);

Reader ReaderOf(Language language) {
  switch (language) {
#ifdef LOOPGUARD_TEXT_READER
    case Language::kIr: return [](const Source& source, Consumer) { return ReadText(source); };
#endif
#ifdef LOOPGUARD_WGSL_READER
    case Language::kWgsl:
      return [](const Source& source, Consumer consumer) { return ReadWgsl(source, consumer); };
#endif
#ifdef LOOPGUARD_SPIRV_READER
    case Language::kSpirv: return [](const Source& source, Consumer) { return ReadSpirv(source); };
#endif
    default: return nullptr;
  }
}

#ifdef LOOPGUARD_SPIRV_WRITER
Written WriteSpirvBytes(Module& module, const Destination& to,
                        std::vector<Resource>& /*resources*/) {
  LOOPGUARD_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, WriteSpirv(module));
  const size_t bytes = words.size() * sizeof(uint32_t);
  if (bytes > to.allowance.output()) return PastAllowance("the SPIR-V", to.allowance.output());
  module = Module();  // Its memory makes room for the copy.
  return std::string(reinterpret_cast<const char*>(words.data()), bytes);
}
#endif

Writer WriterOf(Language language) {
  switch (language) {
    case Language::kIr:
      return [](Module& module, const Destination& to, std::vector<Resource>&) {
        return PrintModule(module, to.allowance);
      };
#ifdef LOOPGUARD_WGSL_WRITER
    case Language::kWgsl:
      return [](Module& module, const Destination& to, std::vector<Resource>&) {
        return WriteWgsl(module, to.allowance, to.passes);
      };
#endif
#ifdef LOOPGUARD_SPIRV_WRITER
    case Language::kSpirv: return WriteSpirvBytes;
#endif
#ifdef LOOPGUARD_CROSS_WRITER
    case Language::kMsl:
    case Language::kHlsl:
      return [](Module& module, const Destination& to, std::vector<Resource>& resources) {
        const auto write = to.language == Language::kMsl ? WriteMsl : WriteHlsl;
        return write(module, to.allowance, to.options, resources);
      };
#endif
    default: return nullptr;
  }
}

absl::Status Missing(Language language, std::string_view part) {
  const auto number = static_cast<uint32_t>(language);
  return absl::FailedPreconditionError(
      number < std::size(kLanguages)
          ? fmt::format("this build has no {} {}", InfoOf(language).title, part)
          : fmt::format("there is no language {}", number));
}

}  // namespace

bool CanRead(Language language) { return ReaderOf(language) != nullptr; }

bool CanWrite(Language language) { return WriterOf(language) != nullptr; }

absl::Status CheckReader(Language language) {
  if (language == Language::kMsl || language == Language::kHlsl) {
    return absl::FailedPreconditionError(
        fmt::format("{} is written, never read; compile it to SPIR-V", InfoOf(language).title));
  }
  return CanRead(language) ? absl::OkStatus() : Missing(language, "reader");
}

absl::Status CheckWriter(Language language) {
  return CanWrite(language) ? absl::OkStatus() : Missing(language, "writer");
}

absl::StatusOr<Module> ReadModule(const Source& source, Language language, Consumer consumer) {
  return EndIfOutOfMemory([&]() -> absl::StatusOr<Module> {
    LOOPGUARD_RETURN_IF_ERROR(CheckReader(language));
    absl::StatusOr<Module> module = ReaderOf(language)(source, consumer);
    if (!module.ok()) LOOPGUARD_RETURN_IF_ERROR(RefuseForeignInput(source, language));
    return module;
  });
}

std::vector<std::string> LoopHeads([[maybe_unused]] std::string_view text,
                                   [[maybe_unused]] Language language,
                                   std::span<const LineColumn> keywords) {
#ifdef LOOPGUARD_WGSL_READER
  if (language == Language::kWgsl) return WgslLoopHeads(text, keywords);
#endif
  return std::vector<std::string>(keywords.size(), "loop");
}

absl::StatusOr<std::string> WriteModule(Module module, Language language,
                                        const WriteOptions& options,
                                        std::vector<Resource>* resources, Consumer consumer) {
  const Allowance allowance(module);
  const PassOptions passes = {.analysis = {.consumer = consumer}};
  return EndIfOutOfMemory([&] {
    return PrepareAndWrite(std::move(module), {language, options, allowance, passes}, resources);
  });
}

absl::StatusOr<std::string> PrepareAndWrite(Module&& module, const Destination& to,
                                            std::vector<Resource>* resources) {
  LOOPGUARD_RETURN_IF_ERROR(CheckWriter(to.language));
  if (module.dialect() == Dialect::kSpirv && to.language != Language::kIr) {
    if (to.language == Language::kWgsl) {
      return absl::UnimplementedError("SPIR-V is not translated to WGSL; that is out of scope");
    }
    if (module.spirv() == nullptr) {
      return absl::UnimplementedError(
          "IR of the SPIR-V dialect can be written only when it was read from a binary");
    }
  }
  LOOPGUARD_RETURN_IF_ERROR(RunTarget(module, to));
  std::vector<Resource> unwanted;
  return WriterOf(to.language)(module, to, resources != nullptr ? *resources : unwanted);
}

}  // namespace loopguard
