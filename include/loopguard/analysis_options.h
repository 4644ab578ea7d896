// What a proof may assume beyond the module itself.
#pragma once

namespace loopguard {

struct AnalysisOptions {
  // Refuse proofs that need signed arithmetic to wrap, for a back end in which it does not.
  bool no_signed_wrap = false;
  // Trust no call site: every function may have callers that the module does not show.
  bool open_module = false;
};

}  // namespace loopguard
