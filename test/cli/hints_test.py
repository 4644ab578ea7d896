#!/usr/bin/env python3
"""hints_test.py COMMAND: each hint of hints.wgsl has its words, and works when it is followed."""

import unittest
from typing import Any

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

    def test_a_change_that_would_not_do_is_not_suggested(self) -> None:
        search = "var lo = 0u; var hi = n; while lo < hi { let mid = (lo + hi) / 2; if mid < by"
        for loop in [
            # These hang with any midpoint.
            search + " { lo = mid; } else { hi = mid; } }",
            search + " { lo = mid + 1; } else { hi = mid + 1; } }",
            search + " { lo = mid + 1; } else if mid > by { hi = mid; } }",
            # A clamp would end these for small numbers too.
            "for (var i = n; i > 0; i -= by) {}",
            "for (var i = 0; i != i32(n); i += i32(by)) {}",
        ]:
            with self.subTest(loop):
                [found] = self.loops("-", stdin=f"fn f(n: u32, by: u32) {{ {loop} }}")
                self.assertIn("; count the trips", found["reason"])

    def test_a_quoted_bound_can_be_pasted(self) -> None:
        def loop(bound: str) -> Any:
            shader = f"""
                @group(0) @binding(0) var<storage> data: array<u32>;
                var<workgroup> counts: array<atomic<u32>, 2>;
                fn f(n: u32, v: vec2u, x: f32, p: ptr<function, u32>) {{
                  let whole = &data;
                  for (var i = 0u; i < {bound}; i += 64u) {{}}
                }}"""
            return self.loops("-", stdin=shader)[0]

        for bound in [
            "arrayLength(&data)",
            "arrayLength(whole)",
            "atomicLoad(&counts[n])",
            "*p",
            "~n",
            "bitcast<u32>(x)",
            "dot(v.yx, vec2<u32>(n, 2))",
            "(1u << n) + n",
            "select(4u, 4294967295, x > 0)",
        ]:
            with self.subTest(bound):
                clamped = f"min({bound}, 4294967232)"
                self.assertIn(f"; use {clamped} as the bound", loop(bound)["reason"])
                self.assertEqual(loop(clamped)["verdict"], "finite")


if __name__ == "__main__":
    unittest.main()
