// Between bytes and the IR. A build may leave out any reader or writer.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loopguard/bindings.h"
#include "loopguard/consumer.h"
#include "loopguard/ir/module.h"
#include "loopguard/source.h"

namespace loopguard {

enum class Language : uint32_t {
  kWgsl = 0,
  kSpirv = 1,
  kIr = 2,    // The text of docs/ir.md.
  kMsl = 3,   // Output only.
  kHlsl = 4,  // Output only.
};

struct WriteOptions {
  // MSL and HLSL hold one entry point: this one, or the first if it is empty.
  std::string entry_point = {};
  // For MSL and HLSL, places that override the rule's. One that names no resource in use is
  // ignored.
  std::vector<Binding> bindings = {};
};

// Whether this build has the reader, or the writer.
bool CanRead(Language language);
bool CanWrite(Language language);

// The module is not validated yet. RunPasses does that, with an empty list too.
// Here and below, `consumer` says whose WGSL it is.
absl::StatusOr<Module> ReadModule(const Source& source, Language language,
                                  Consumer consumer = Consumer::kAny);

// Takes a valid module, which some writers lower in place. SPIR-V is in the host's byte order.
// MSL and HLSL fill `resources`, if given, by group and binding.
absl::StatusOr<std::string> WriteModule(Module module, Language language,
                                        const WriteOptions& options = {},
                                        std::vector<Resource>* resources = nullptr,
                                        Consumer consumer = Consumer::kAny);

}  // namespace loopguard
