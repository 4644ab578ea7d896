#!/usr/bin/env python3
"""hints_test.py COMMAND: each hint of hints.wgsl has its words, and works when it is followed."""

import unittest

from command import ROOT, CommandTest

FIXTURE = ROOT / "test/analysis/hints.wgsl"
BY_COST = ["finite", "conditional", "unknown"]


class Hints(CommandTest):
    def test_following_a_hint_makes_the_guard_cheaper(self) -> None:
        lines, loops = FIXTURE.read_text().splitlines(), self.loops(str(FIXTURE))
        self.assertEqual(len(loops), 2 * sum("// hint:" in line for line in lines))
        for before, after in zip(loops[::2], loops[1::2], strict=True):
            with self.subTest(before["function"]):
                # The fixture counts lines from the loop's, so that cases can be added.
                reason, line = before["reason"], before["line"]
                for distance in range(2):
                    reason = reason.replace(f"line {line + distance}", f"line +{distance}")
                self.assertEqual(lines[line - 2].strip(), f"// hint: {reason}")
                self.assertLess(BY_COST.index(after["verdict"]), BY_COST.index(before["verdict"]))


if __name__ == "__main__":
    unittest.main()
