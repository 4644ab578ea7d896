#!/usr/bin/env python3
"""gate_test.py COMMAND: folders, baselines, the reports' formats and `#line`."""

import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from command import COMMAND, CONDITIONAL, FINITE, INVALID, UNKNOWN, CommandTest

GATE = ("--baseline", "accepted.txt", "--fail-on", "conditional")


def files_in(folder: str) -> list[str]:
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


class Folders(CommandTest):
    def test_out_dir_keeps_the_tree(self) -> None:
        for name in ("a/x.wgsl", "b/c/x.WGSL", "a/notes.txt", ".git/x.wgsl", "a/._x.wgsl"):
            self.write(f"in/{name}", FINITE)
        os.symlink("..", "in/a/up")
        for folder in ("in", "in//", "./in/."):
            self.expect(0, "harden", folder, "--out-dir", "in/out")
            self.assertEqual(files_in("in/out"), ["a/x.wgsl", "b/c/x.WGSL"])
        self.expect(0, "harden", "in/b", "--out-dir", "ir", "--to", "ir")
        self.assertEqual(files_in("ir"), ["c/x.ir"])

    def test_a_link_does_not_hide_the_folder_that_it_leads_to(self) -> None:
        self.write("in/v2/deep/x.wgsl", UNKNOWN)
        os.symlink("v2/deep", "in/current")
        self.expect(0, "harden", "in", "--out-dir", "out")
        self.assertEqual(files_in("out"), ["current/x.wgsl", "v2/deep/x.wgsl"])
        report = json.loads(self.expect(0, "analyze", "in", "--json").out)
        self.assertEqual(report["file"], "in/v2/deep/x.wgsl")
        self.expect(0, "harden", "in", "--out-dir", "in")
        self.assertEqual(self.verdicts("in"), ["finite"])

    def test_files_come_in_order(self) -> None:
        names = ["in/a/z.wgsl", "in/b.wgsl", "in/c/a.wgsl"]
        for name in reversed(names):
            self.write(name, FINITE)
        lines = self.expect(0, "analyze", "in", "--json").out.splitlines()
        self.assertEqual([json.loads(line)["file"] for line in lines], names)

    def test_what_cannot_work_is_named(self) -> None:
        self.write("in/a.wgsl", FINITE)
        self.assertIn("give --out-dir", self.expect(2, "harden", "in").err)
        self.assertIn("opt takes one file", self.expect(2, "opt", "in").err)
        self.assertIn("has no .spv file", self.expect(1, "analyze", "in", "--from", "spirv").err)
        os.symlink("gone", "in/b.wgsl")
        self.assertIn("in/b.wgsl: error: cannot read", self.expect(1, "validate", "in").err)


class Baselines(CommandTest):
    def accept(self, *inputs: str) -> list[str]:
        self.expect(0, "analyze", *inputs, *GATE, "--update-baseline")
        return Path("accepted.txt").read_text().splitlines()[1:]

    def standings(self, shader: str) -> list[str | None]:
        self.write("in/a.wgsl", shader)
        found = [loop.get("baseline") for loop in self.loops("in", *GATE[:2])]
        self.expect(int("new" in found or "worse" in found), "analyze", "in", *GATE)
        return found

    def test_a_loop_is_known_wherever_it_moves(self) -> None:
        self.write("in/a.wgsl", CONDITIONAL)
        line = "in/a.wgsl: in f: for (var i = 0u; i <= n; i++): conditional"
        self.assertEqual(self.accept("in"), [line])
        moved = "fn g() {}\r\nfn f() { for(var i=0u;i/*!*/<=n;\r\n i ++){ g(); } }override n: u32;"
        self.assertEqual(self.standings(moved), ["known"])
        os.chdir("in")
        self.expect(0, "analyze", "./a.wgsl", "--baseline", "../accepted.txt", *GATE[2:])

    def test_new_worse_and_better(self) -> None:
        def shader(*bodies: str) -> str:
            loops = "".join(f"for (var i = 0u; i <= n; i++) {{ {body} }}\n" for body in bodies)
            return f"fn f(n: u32, b: bool) {{\n{loops}}}"

        worse = "if b { break; }"
        self.write("in/a.wgsl", shader(""))
        self.accept("in")
        self.assertEqual(self.standings(shader(worse)), ["worse"])
        self.assertEqual(self.standings(shader("", "")), ["known", "new"])
        self.assertEqual(self.standings(shader(worse, "")), ["new", "known"])
        self.accept("in")
        self.assertEqual(self.standings(shader("", "")), ["known", "known"])
        self.assertEqual(self.standings(shader(worse, worse)), ["known", "worse"])
        self.assertEqual(self.standings(FINITE), [None])

    def test_a_loop_with_no_head_is_known_by_its_exit(self) -> None:
        old, new = "loop { if a { break; } }", "loop { continuing { break if !a; } }"
        self.write("in/a.wgsl", f"fn f(a: bool) {{ {old} }}")
        self.assertEqual(self.accept("in"), ["in/a.wgsl: in f: loop ... if a: unknown"])
        self.assertEqual(self.standings(f"fn f(a: bool) {{ {new} {old} }}"), ["new", "known"])

    def test_code_beside_that_exit_does_not_count(self) -> None:
        self.write("in/a.wgsl", "fn f(a: bool, b: bool) { loop { if a { break; } } }")
        self.accept("in")
        for body in [
            "if a { if b { _ = 1; } break; }",
            "if a { _ = 1; } else { if b {} return; }",
            "switch 1 { default { if b { break; } } } if a { break; }",
            "for (var i = 0; i < 4; i++) { if b { break; } } if a { break; }",
            "if b {} else if a { break; }",
            "_ = b;" * 1000 + "if a { break; }",
        ]:
            with self.subTest(body[:80]):
                shader = f"fn f(a: bool, b: bool) {{ loop {{ {body} }} }}"
                self.assertEqual(self.standings(shader)[0], "known")

    def test_an_update_keeps_what_it_did_not_look_at(self) -> None:
        for name in "abcd":
            self.write(f"in/{name}.wgsl", UNKNOWN)
        lines = self.accept("in")
        self.write("in/a.wgsl", FINITE)
        self.write("in/b.wgsl", INVALID)
        os.remove("in/c.wgsl")
        self.expect(1, "analyze", "in/a.wgsl", "in/b.wgsl", *GATE, "--update-baseline")
        self.assertEqual(Path("accepted.txt").read_text().splitlines()[1:], lines[1::2])

    def test_an_included_file_is_listed_once(self) -> None:
        for name in "ab":
            self.write(f"in/{name}.wgsl", '#line 1 "common.wgsl"\n' + UNKNOWN)
        self.assertEqual(self.accept("in"), ["common.wgsl: in f: while (w != 0): unknown"])
        self.expect(0, "analyze", "in", *GATE)

    def test_the_file_as_people_save_it(self) -> None:
        self.write("in/a.wgsl", UNKNOWN)
        self.assertIn("--update-baseline writes it", self.expect(1, "analyze", "in", *GATE).err)
        [line] = self.accept("in")
        self.write("accepted.txt", f"\ufeff# Ours.\r\n\r\n{line}  ")
        self.expect(0, "analyze", "in", *GATE)
        self.write("accepted.txt", conflict := f"{line}\n<<<<<<< HEAD\n")
        run = self.expect(1, "analyze", "in", *GATE, "--update-baseline")
        self.assertIn("accepted.txt:2:1: error", run.err)
        self.assertEqual(Path("accepted.txt").read_text(), conflict)
        self.expect(2, "analyze", "in", "--baseline", "in/a.wgsl", "--update-baseline")
        self.expect(2, "analyze", "in", "--update-baseline")


class Formats(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in/a.wgsl", FINITE)
        self.write("in/b,c: 5%\n.wgsl", CONDITIONAL)
        self.write("in/d.wgsl", "fn f() {\n::error::{\n")
        self.write("in/e.wgsl", UNKNOWN)

    def report(self, form: str) -> str:
        return self.expect(1, "analyze", "./in", "--format", form, "--fail-on", "unknown").out

    def test_text_and_json_record_a_refusal(self) -> None:
        self.assertTrue(self.report("text").endswith("1 unknown; 1 file refused\n"))
        refused = json.loads(self.report("json").splitlines()[2])
        self.assertIn("expected a statement", refused["error"].pop("message"))
        self.assertEqual(refused, {"file": "./in/d.wgsl", "error": {"line": 2, "column": 1}})

    def test_github(self) -> None:
        run = self.expect(1, "analyze", "./in", "--format", "github", "--fail-on", "unknown")
        self.assertEqual(
            [line.split(",title=")[0] for line in run.out.splitlines()],
            [
                r"::notice file=in/b%2Cc%3A 5%25\x0a.wgsl,line=3,col=3",
                "::error file=in/d.wgsl,line=2,col=1",
                "::error file=in/e.wgsl,line=3,col=3",
            ],
        )
        self.assertNotIn("::", run.err)

    def test_an_included_file_has_the_repositorys_name_for_it(self) -> None:
        shader = '# 1 "./passes/../common//a.wgsl"\n' + UNKNOWN
        for form, place in [("github", "file=common/a.wgsl,"), ("sarif", '"common/a.wgsl"')]:
            self.assertIn(place, self.expect(0, "analyze", "-", "--format", form, stdin=shader).out)

    def test_sarif(self) -> None:
        [run] = json.loads(self.report("sarif"))["runs"]
        found = []
        for result in run["results"]:
            place = result["locations"][0]["physicalLocation"]
            uri, line = place["artifactLocation"]["uri"], place["region"]["startLine"]
            found.append(f"{result['ruleId']} {result['level']} {uri} {line}")
        expected = ["conditional note in/b%2Cc%3A%205%25%0A.wgsl 3", "refused error in/d.wgsl 2"]
        self.assertEqual(found, [*expected, "unknown error in/e.wgsl 3"])
        clean = self.expect(0, "analyze", "in/a.wgsl", "--format", "sarif").out
        self.assertEqual(json.loads(clean)["runs"][0]["results"], [])

    def test_sarif_is_whole_though_the_baseline_cannot_be_written(self) -> None:
        flags = ("--format", "sarif", "--baseline", "missing/accepted.txt", "--update-baseline")
        run = self.expect(1, "analyze", "in/e.wgsl", *flags)
        self.assertIn("cannot write the file", run.err)
        self.assertEqual(len(json.loads(run.out)["runs"][0]["results"]), 1)

    def on_terminal(self, no_color: str) -> list[str]:
        ours, theirs = pty.openpty()
        words = [str(COMMAND), "analyze", "in/a.wgsl", "in/e.wgsl", "--guarded-only"]
        subprocess.run(words, stdout=theirs, env=os.environ | {"NO_COLOR": no_color}, check=True)
        with open(ours) as terminal, open(theirs):
            return [terminal.readline().rstrip() for _ in range(4)]

    def test_a_terminal_gets_the_line(self) -> None:
        loop, line, caret, totals = self.on_terminal(no_color="1")
        self.assertRegex(loop, r"^in/e.wgsl:3:3: in f: unknown: [ -~]*$")
        self.assertEqual((line, caret), ("  while (w != 0) {}", "  ^"))
        self.assertIn("1 finite", totals)
        self.assertIn("\x1b[31min f: unknown", self.on_terminal(no_color="")[0])


class LineDirectives(CommandTest):
    def test_loops_and_errors_point_into_the_authors_files(self) -> None:
        for directives, file, line in [
            ('#line 10 "a b.wgsl"\n', "a b.wgsl", 10),
            ('\ufeff# 10 "dir\\\\a.wgsl" 1 3\r\n', "dir\\a.wgsl", 10),
            ('#line 1 "a.wgsl"\n\t#line 20 // Again.\n', "a.wgsl", 20),
            ("#line 10\n", None, 10),
            ('/*\n#line 10 "a.wgsl"\n*/\n', None, 4),
        ]:
            with self.subTest(directives):
                [loop] = self.loops("-", stdin=directives + UNKNOWN)
                self.assertEqual((loop.get("file"), loop["line"]), (file, line + 2))
                self.assertIn(f"on line {line + 2},", loop["reason"])
                error = self.expect(1, "validate", "-", stdin=directives + INVALID).err
                self.assertIn(f"{file or '<stdin>'}:{line + 1}:11: error", error)
                self.assertIn("let é = nothing;", error)
                self.assertNotIn("#", self.expect(0, "harden", "-", stdin=directives + UNKNOWN).out)

    def test_a_malformed_one_is_refused(self) -> None:
        for text in ("#line", "#line x", '#line 1 "a', "#line 4294967296", "fn f() {} #line 3"):
            self.assertIn(
                "expected '#line NUMBER'", self.expect(1, "validate", "-", stdin=text).err
            )


if __name__ == "__main__":
    unittest.main()
