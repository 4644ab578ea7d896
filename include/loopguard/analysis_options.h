// What the loop analysis may assume, and how much it is to find out.
#pragma once

namespace loopguard {

struct AnalysisOptions {
  // True refuses every proof that needs signed arithmetic to wrap.
  bool no_signed_wrap = false;
  // True trusts no call site: any function may be called with any arguments.
  bool open_module = false;
  // False gives only the forest and the verdicts, which is all that hardening needs: no trip
  // counts, induction variables or invariance.
  bool describe = true;
  // True fills in LoopInfo::assumptions, by proving again without each of them.
  bool find_assumptions = false;
};

}  // namespace loopguard
