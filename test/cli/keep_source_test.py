#!/usr/bin/env python3
"""keep_source_test.py COMMAND: `harden --keep-source`."""

import re
import unittest
from collections import Counter
from itertools import cycle, permutations
from pathlib import Path

from command import CONDITIONAL, FINITE, ROOT, UNKNOWN, CommandTest

SAMPLES = ROOT / "test/edit"
REPRINTED = "// loopguard: printed again"


def comments(text: str) -> Counter[str]:
    return Counter(re.findall(r"//[^\r\n]*", text))


class KeepSource(CommandTest):
    def keep(self, text: str, *flags: str) -> str:
        kept = self.expect(0, "harden", "-", "--keep-source", *flags, stdin=text).out
        self.assertEqual(comments(text) - comments(kept), Counter())
        return kept

    def test_samples(self) -> None:
        self.maxDiff = None
        for source, expected, flags in [
            ("guards.wgsl", "guards.kept.wgsl", ["--for", "any"]),
            ("respelled.wgsl", "respelled.dawn.wgsl", ["--for", "dawn"]),
            ("respelled.wgsl", "respelled.wgpu.wgsl", ["--for", "wgpu"]),
        ]:
            with self.subTest(expected):
                kept = (SAMPLES / expected).read_text()
                self.assertEqual(self.keep((SAMPLES / source).read_text(), *flags), kept)
                self.assertEqual(self.keep(kept, *flags), kept)
                self.assertNotIn(REPRINTED, kept)

    def test_a_case_with_a_discard_gets_one_break_for_wgpu(self) -> None:
        for end in ["", "const c = 1;", "break;"]:
            with self.subTest(end):
                case = f"switch s {{ case 0u: {{ discard; {end} }} default: {{}} }}"
                kept = self.keep(
                    f"fn f(s: u32) {{ {case} }}\n" + FINITE.replace("f(", "g("), "--for=wgpu"
                )
                self.assertEqual(kept.count("break;"), 1)

    def test_additions_follow_the_files_own_habits(self) -> None:
        source, kept = ((SAMPLES / n).read_text() for n in ("guards.wgsl", "guards.kept.wgsl"))
        for old, new in [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("    ", "\t"),
            ("// Loops", "\ufeff// Loops"),
        ]:
            with self.subTest(new):
                self.assertEqual(self.keep(source.replace(old, new)), kept.replace(old, new))
        self.assertEqual(self.keep(source.rstrip()), kept.rstrip())

    def test_mixed_line_endings_add_no_line(self) -> None:
        source, kept = ((SAMPLES / n).read_text() for n in ("guards.wgsl", "guards.kept.wgsl"))
        for endings in permutations(["\n", "\r\n"]):
            lines = zip(source.splitlines(), cycle(endings))
            mixed = self.keep("".join(line + ending for line, ending in lines))
            self.assertEqual(mixed.splitlines(), kept.splitlines())

    def test_what_needs_no_guard_comes_back_byte_for_byte(self) -> None:
        for text in ("", "// Nothing.", "\ufeff" + FINITE.replace("\n", " \r\n"), "const a=1;;"):
            self.assertEqual(self.keep(text), text)

    def test_the_loops_of_the_other_tests(self) -> None:
        paths = [*ROOT.glob("test/cases/**/*.wgsl"), *ROOT.glob("test/analysis/**/*.wgsl")]
        paths = [p for p in paths if p.parent.name != "invalid" and "// ---" not in p.read_text()]
        self.assertGreater(len(paths), 10)
        for path in paths:
            for consumer in ("wgpu",) if "wgpu" in path.parts[-3:] else ("any", "dawn", "wgpu"):
                with self.subTest(f"{path.name} for {consumer}"):
                    kept = self.keep(path.read_text(), "--for", consumer)
                    self.assertLessEqual(kept.count(REPRINTED), kept.count("let all"))
                    printed = self.expect(0, "harden", str(path), "--for", consumer).out
                    ours, theirs = (
                        sorted(self.verdicts("-", "--for", consumer, stdin=text))
                        for text in (kept, printed)
                    )
                    self.assertEqual(ours, theirs)

    def test_line_directives_become_comments(self) -> None:
        kept = self.keep('#line 7 "a.wgsl"\n' + UNKNOWN)
        self.assertEqual(kept, '// #line 7 "a.wgsl"\n' + self.keep(UNKNOWN))

    def test_a_statement_that_is_printed_in_parts_is_spelled_out_too(self) -> None:
        update = "i += array(1u, i)[reset(&i)];"
        shader = (
            "fn reset(p: ptr<function, u32>) -> u32 { *p = 0; return 0; }\n"
            f"fn f() {{ var i = 0u; {update} for (var n = 0; n < 9; n++) {{}} }}"
        )
        self.assertEqual(self.keep(shader), shader)
        self.assertNotIn("+=", self.keep(shader, "--for", "wgpu"))

    def test_a_call_behind_a_constant_is_out_of_nagas_reach(self) -> None:
        for test in ("DEBUG && reset()", "!DEBUG || (b && reset())", "b && (DEBUG && !reset())"):
            with self.subTest(test):
                shader = (
                    "const DEBUG = false; var<private> i: u32;\n"
                    "fn reset() -> bool { i = 0; return true; }\n"
                    f"fn f(b: bool) {{ for (i = 0; i < 10; i++) {{ let seen = {test}; }} }}"
                )
                self.assertEqual(self.keep(shader), shader)
                kept = self.keep(shader, "--for", "wgpu")
                self.assertNotRegex(kept, r"&&|\|\|")
                self.assertNotIn(REPRINTED, kept)

    def test_vectors_have_their_lanes_for_wgpu(self) -> None:
        shader = (
            "alias Flags = vec2<(bool)>; const RED = vec3f(1, 0, 0);\n"
            "fn g(p: vec4f) { let f = Flags( /* No. */ ); let a = 1.0; _ = vec4f(RED, a); }\n"
            "const BLACK = vec4f(vec3f(), 1.0) + vec4f(vec2(), f32(), 0);\n" + FINITE
        )
        self.assertEqual(self.keep(shader), shader)
        kept = self.keep(shader, "--for", "wgpu")
        self.assertIn("Flags( /* No. */ false)", kept)
        self.assertIn("vec4f(vec3f(0), 1.0) + vec4f(vec2(0), f32(), 0);", kept)
        self.assertIn("vec4f(held, a)", kept)
        self.assertEqual(self.keep(kept, "--for", "wgpu"), kept)

    def test_names_that_printing_changes_for_wgpu_stay(self) -> None:
        shader = "fn ConstructRay(_n: u32) { for (var i = 0u; i <= _n; i++) {} }"
        self.assertIn("if _n < 4294967295u", self.keep(shader, "--for", "wgpu"))

    def test_overrides_get_their_values(self) -> None:
        self.assertIn("i <= 9u; i++", self.keep(CONDITIONAL, "--override", "n=9"))

    def test_a_name_in_the_way_costs_its_function_its_layout(self) -> None:
        other = "fn  g( ) { }\n"
        for body in [
            "let all = x; /* Hides it. */ while x > 0.5 {} // The end.",
            "for (var t = 0.0; t < x; t += 1.0) { let t = 2; } // The step has the other t.",
        ]:
            kept = self.keep(f"{other}fn f(x: f32) {{\n  {body}\n}}\n{other.replace('g', 'h')}")
            self.assertIn(REPRINTED, kept)
            self.assertTrue(kept.startswith(other) and kept.endswith("fn  h( ) { }\n"), kept)
            self.assertEqual(self.verdicts("-", stdin=kept), ["finite"])

    def test_what_cannot_be_kept_is_refused(self) -> None:
        self.write("a.wgsl", "fn all(v: vec2<bool>) -> bool { return false; }\n" + UNKNOWN)
        run = self.expect(1, "harden", "a.wgsl", "--keep-source", "-o", "b.wgsl")
        self.assertIn("without --keep-source", run.err)
        self.assertFalse(Path("b.wgsl").exists())
        run = self.expect(2, "harden", "a.wgsl", "--keep-source", "--to", "spirv")
        self.assertIn("read and written as WGSL", run.err)


if __name__ == "__main__":
    unittest.main()
