#!/usr/bin/env python3
"""cli_test.py COMMAND: the contract of docs/command-line.md, as a user meets it."""

import json
import os
import re
import resource
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path

from command import COMMAND, CONDITIONAL, FINITE, INVALID, KERNEL, UNKNOWN, CommandTest


class Usage(CommandTest):
    def test_help_and_version(self) -> None:
        self.assertIn("harden", self.expect(0, "--help").out)
        self.assertIn("--out-dir", self.expect(0, "harden", "--help").out)
        self.assertNotIn("--out-dir", self.expect(0, "analyze", "-h").out)
        self.assertIn("unroll[=N]", self.expect(0, "opt", "--help").out)
        self.assertRegex(self.expect(0, "--version").out, r"^loopguard \d+\.\d+\.\d+\n$")

    def test_wrong_usage_names_the_cause(self) -> None:
        self.write("a.wgsl", FINITE)
        self.write("a.txt", FINITE)
        for line, cause in {
            "": "no command",
            "frob a.wgsl": "'frob' is not a command",
            "harden": "no input file",
            "harden a.wgsl --frob": "unknown option '--frob'",
            "harden a.wgsl --json": "harden does not take --json",
            "harden a.wgsl -o": "-o needs FILE",
            "harden a.wgsl --to glsl": "not 'glsl'",
            "harden a.wgsl --from msl": "MSL is written, never read",
            "harden a.wgsl --counter-start -1": "not '-1'",
            "harden a.wgsl --counter-start 18446744073709551616": "--counter-start needs N",
            "harden a.wgsl --override n": "NAME=VALUE",
            "harden a.wgsl --guard volatile": "WGSL cannot express the volatile guard",
            "harden a.wgsl --entry-point f": "needs --to msl",
            "harden a.wgsl --to msl --bind 1=2": "not '1=2'",
            "harden a.wgsl --to msl -o m --binding-map m": "would both be written",
            "harden a.wgsl --to msl -o m --binding-map ./m": "would both be written",
            "harden a.wgsl --to msl --out-dir ./d --binding-map d/a.msl": "would both be written",
            "harden a.wgsl a.wgsl": "several inputs need --out-dir",
            "harden a.wgsl -o b --out-dir c": "either -o or --out-dir",
            "harden - --out-dir c": "standard input has no name",
            "harden a.txt": "give --from",
            "analyze a.wgsl --json=yes": "takes no value",
            "analyze - -": "only once",
            "opt a.wgsl a.wgsl": "one file",
            "opt a.wgsl --passes frob": "frob",
        }.items():
            with self.subTest(line):
                run = self.expect(2, *line.split())
                self.assertIn(cause, run.err)
                self.assertEqual(run.out, "")

    def test_names_that_look_like_flags(self) -> None:
        self.write("-a.txt", FINITE)
        self.assertEqual(self.verdicts("--from=wgsl", "--", "-a.txt"), ["finite"])


class Analyze(CommandTest):
    def test_json(self) -> None:
        [loop] = self.loops("-", stdin=FINITE)
        self.assertTrue(loop.pop("reason"))
        position = {"function": "f", "line": 2, "column": 3, "depth": 1}
        proof = {"verdict": "finite", "trip_count": 10, "max_trip_count": 10, "assumptions": []}
        self.assertEqual(loop, position | proof | {"action": "none"})
        [loop] = self.loops("-", stdin=UNKNOWN)
        self.assertEqual((loop["trip_count"], loop["max_trip_count"]), (None, None))

    def test_says_what_is_done_for_dawn(self) -> None:
        self.write("a.wgsl", "fn f(n: u32) { for (var i = 0u; i < n; i++) {} }")
        [loop] = self.loops("a.wgsl", "--for", "dawn")
        self.assertEqual(loop["action"], "respelled")
        text = self.expect(0, "analyze", "a.wgsl", "--for", "dawn").out
        self.assertIn("[respelled: its trips are counted on entry]", text)

    def test_loops_come_in_source_order(self) -> None:
        shader = "fn a() { b(); loop { loop { break; } break; } }\nfn b() { loop { break; } }"
        found = [(loop["function"], loop["depth"]) for loop in self.loops("-", stdin=shader)]
        self.assertEqual(found, [("a", 1), ("a", 2), ("b", 1)])

    def test_for_people(self) -> None:
        self.write("a.wgsl", FINITE)
        self.write("b.wgsl", UNKNOWN)
        first, second, summary = self.expect(0, "analyze", "a.wgsl", "b.wgsl").out.splitlines()
        self.assertRegex(first, r"^a.wgsl:2:3: in f: finite, 10 trips: \w")
        self.assertEqual(first.count("10 trips"), 1)
        self.assertRegex(second, r"^b.wgsl:3:3: in f: unknown: \S")
        self.assertEqual(summary, "2 loops in 2 files: 1 finite, 0 conditional, 1 unknown")

    def test_dump_proofs(self) -> None:
        shader = "override n: u32; fn f() { for (var i = 0u; i < n; i += 2u) {} }"
        dump = ("analyze", "-", "--json", "--dump-proofs")
        self.assertIn("proof: none, but", self.expect(0, *dump, stdin=shader).err)
        result = self.expect(0, *dump, "--override", "n=8", stdin=shader)
        self.assertIn("proof: stride", result.err)
        self.assertIn("unsigned 0..6, low bits 0", result.err)
        self.assertEqual(json.loads(result.out)["loops"][0]["trip_count"], 4)

    def test_fail_on(self) -> None:
        for shader, statuses in ((FINITE, (0, 0)), (CONDITIONAL, (1, 0)), (UNKNOWN, (1, 1))):
            for verdict, status in zip(("conditional", "unknown"), statuses, strict=True):
                self.expect(status, "analyze", "-", "--fail-on", verdict, stdin=shader)

    def test_overrides(self) -> None:
        self.assertEqual(
            self.loops("-", "--override", "n=4", stdin=CONDITIONAL)[0]["trip_count"], 5
        )
        for command in ("harden", "analyze", "opt", "validate"):
            run = self.expect(1, command, "-", "--override", "other=4", stdin=CONDITIONAL)
            self.assertRegex(run.err, "^<stdin>: error: .*other")

    def test_each_assumption_is_reported_and_can_be_forbidden(self) -> None:
        wraps = "fn f() { for (var i = 1; i > 0; i++) {} }"
        called = "fn f(n: u32) { for (var i = 0u; i <= n; i++) {} } fn g() { f(3); }"
        for shader, assumption, flag in (
            (wraps, "signed-wrap", "--no-signed-wrap"),
            (called, "known-call-sites", "--open-module"),
        ):
            [loop] = self.loops("-", stdin=shader)
            self.assertEqual((loop["verdict"], loop["assumptions"]), ("finite", [assumption]))
            self.assertNotEqual(self.verdicts("-", flag, stdin=shader), ["finite"])


class HardenAndOpt(CommandTest):
    def test_hardening_twice_adds_nothing(self) -> None:
        for shader in (FINITE, CONDITIONAL, UNKNOWN):
            once = self.expect(0, "harden", "-", stdin=shader).out
            self.assertEqual(self.verdicts("-", stdin=once), ["finite"])
            twice = self.expect(0, "harden", "-", stdin=once).out
            self.assertEqual(twice, self.expect(0, "opt", "-", stdin=once).out)

    def test_guard_flags(self) -> None:
        self.assertNotIn("vec2", self.expect(0, "harden", "-", stdin=CONDITIONAL).out)
        flags = ("--no-entry-checks", "--counter-start", "1234")
        self.assertRegex(self.expect(0, "harden", "-", *flags, stdin=CONDITIONAL).out, "vec2.*1234")
        flags = ("--to", "msl", "--guard=volatile")
        self.assertIn("volatile", self.expect(0, "harden", "-", *flags, stdin=KERNEL).out)

    def test_out_dir_keeps_names_and_follows_the_language(self) -> None:
        self.write("in/A.WGSL", KERNEL)
        self.expect(0, "harden", "in/A.WGSL", "--out-dir", "out/deep")
        for to in ("spirv", "ir", "msl", "hlsl"):
            self.expect(0, "harden", "in/A.WGSL", "--out-dir", "out/deep", "--to", to)
        self.assertCountEqual(
            os.listdir("out/deep"), ["A.WGSL", "A.spv", "A.ir", "A.msl", "A.hlsl"]
        )
        self.assertEqual(self.verdicts("out/deep/A.spv"), ["finite"])
        self.assertIn("out of scope", self.expect(1, "opt", "out/deep/A.spv", "--to", "wgsl").err)

    def test_bindings_can_be_chosen_and_queried(self) -> None:
        shader = """@group(1) @binding(2) var<storage, read_write> o: array<u32>;
            @compute @workgroup_size(1) fn main() { o[0] = arrayLength(&o); }"""
        flags = "--to msl --bind 1:2=5 --bind buffer-sizes=9 --binding-map map.json".split()
        self.assertIn("[[buffer(5)]]", self.expect(0, "harden", "-", *flags, stdin=shader).out)
        resources = json.loads(Path("map.json").read_text())["resources"]
        self.assertEqual(
            [(r["name"], r["kind"], r["group"], r["binding"], r["slot"]) for r in resources],
            [("o", "storage-buffer", 1, 2, 5), ("buffer-sizes", "uniform-buffer", None, None, 9)],
        )

    def test_an_output_named_for_another_language_gets_a_warning(self) -> None:
        self.assertIn("--to spirv", self.expect(0, "harden", "-", "-o", "a.spv", stdin=FINITE).err)
        self.assertIn("fn f", Path("a.spv").read_text())

    def test_opt_logs_to_standard_error(self) -> None:
        flags = ("--passes", "peel=2,unroll", "--print-after-each", "--time-passes", "--remarks")
        run = self.expect(0, "opt", "-", *flags, stdin=UNKNOWN)
        self.assertRegex(run.err, r"(?s)// After peel=2\n.*ms  peel=2\n.*// After unroll\n")
        self.assertRegex(run.err, r"<stdin>:\d+:\d+: remark: unroll: \w")
        self.assertEqual(run.out, self.expect(0, "opt", "-", *flags[:2], stdin=UNKNOWN).out)

    def test_harden_logs_each_pass_of_its_target(self) -> None:
        shader = "@compute @workgroup_size(1) fn main() { while true {} }"
        for to, last in (("spirv", "declare-module"), ("hlsl", "check-subset")):
            with self.subTest(to):
                command = ("harden", "-", "--to", to, "-o", "out")
                times = self.expect(0, *command, "--time-passes", stdin=shader).err
                steps = [line.split()[-1] for line in times.splitlines()]
                self.assertEqual(set(steps[::2]), {"validate"})
                self.assertEqual((steps[1], steps[-2]), ("prevent-infinite-loops", last))
                dumps = self.expect(0, *command, "--print-after-each", stdin=shader).err
                self.assertEqual(re.findall(r"// After (.*)", dumps), steps[1::2])

    def test_wgsl_is_legalized_only_where_it_has_to_be(self) -> None:
        flags = ("opt", "-", "--time-passes")
        self.assertNotIn("legalize", self.expect(0, *flags, stdin=FINITE).err)
        run = self.expect(0, *flags, "--passes", "promote-variables", stdin=FINITE)
        self.assertRegex(run.err, r"ms  legalize-wgsl\n.*ms  validate\n$")


class Inputs(CommandTest):
    def test_files_as_people_save_them(self) -> None:
        ways: dict[str, Callable[[str], str]] = {
            "crlf.wgsl": lambda text: text.replace("\n", "\r\n"),
            "mark.wgsl": lambda text: "\ufeff" + text,
            "unended.wgsl": lambda text: text.rstrip(),
            "UPPER.WGSL": lambda text: text,
            "dossier é/影.wgsl": lambda text: text,
        }
        for name, save in ways.items():
            with self.subTest(name):
                self.write(name, save(FINITE))
                self.assertEqual(self.loops(name), self.loops("-", stdin=FINITE))
                self.write(name, save(INVALID))
                head, line, caret = self.expect(1, "validate", name).err.splitlines()
                self.assertTrue(head.startswith(f"{name}:2:11: error: "), head)
                self.assertEqual((line, caret), ("  let é = nothing;", "          ^"))

    def test_saved_ir_text(self) -> None:
        text = self.expect(0, "opt", "-", "--to", "ir", stdin=FINITE).out
        self.write("a.IR", "\ufeff" + text.replace("\n", "\r\n").rstrip())
        self.assertEqual(self.expect(0, "opt", "a.IR").out, text)

    def test_inputs_of_any_size_follow_each_other(self) -> None:
        limit = 16 << 20
        sizes = {"a": 1 << 18, "b": limit, "c": limit + 1, "d": 100}
        for name, size in sizes.items():
            self.write(f"{name}.wgsl", f"fn {name}() {{".ljust(size - 1) + "}")
        run = self.expect(1, "harden", "--out-dir", "out", *(f"{name}.wgsl" for name in sizes))
        self.assertRegex(run.err, r"\Ac\.wgsl: error: .*16 MiB.*\n\Z")
        for name in "abd":
            self.assertEqual(Path(f"out/{name}.wgsl").read_text(), f"fn {name}() {{\n}}\n")

    def test_an_empty_file(self) -> None:
        for name in ("a.wgsl", "a.ir"):
            self.write(name, "")
            self.assertEqual(self.loops(name), [])
            self.assertEqual(self.expect(0, "harden", name).out.strip(), "")

    def test_what_is_not_read_is_named(self) -> None:
        glsl = "// Blur.\n#version 450\nvoid main() {}\n"
        cases: list[tuple[str, str | bytes, str]] = [
            ("a.wgsl", FINITE.encode("utf-16"), "UTF-16"),
            ("a.wgsl", FINITE.encode("utf-16-be"), "UTF-16"),
            ("a.ir", "// é".encode("utf-16-le"), "UTF-16"),
            ("a.wgsl", "\n// é".encode("latin-1"), "a.wgsl:2:4: error: invalid UTF-8"),
            ("a.spv", "; SPIR-V\nOpCapability Shader\n", "SPIR-V assembly"),
            ("a.spv", "; By hand.\n  OpCapability Shader\n", "SPIR-V assembly"),
            ("a.spvasm", "  OpCapability Shader\n", "SPIR-V assembly"),
            ("a.wgsl", glsl, "GLSL"),
            ("a.comp", glsl, "GLSL"),
            ("a.wgsl", b"\x03\x02\x23\x07\x00\x00\x01\x00", "SPIR-V binary"),
            ("a.wgsl", FINITE + "#import common::noise\n", "a.wgsl:4:1: error: .*#import"),
        ]
        for name, content, cause in cases:
            with self.subTest(name=name, cause=cause):
                self.write(name, content)
                self.assertRegex(self.expect(1, "validate", name).err.splitlines()[0], cause)

    def test_unreadable_inputs(self) -> None:
        os.mkdir("folder.wgsl")
        self.assertIn("No such file", self.expect(1, "validate", "missing.wgsl").err)
        self.assertIn("has no .wgsl", self.expect(1, "validate", "folder.wgsl").err)
        self.assertIn("16 MiB", self.expect(1, "validate", "--from", "wgsl", "/dev/zero").err)

    def test_names_stay_text(self) -> None:
        name = 'a"\x1b[2J\n.wgsl'
        self.write(name, FINITE)
        self.assertEqual(json.loads(self.expect(0, "analyze", "--json", name).out)["file"], name)
        self.assertNotIn("\x1b", self.expect(0, "analyze", name).out)
        self.write(name, "fn \x1b[2J")
        self.assertNotIn("\x1b", self.expect(1, "analyze", name).err)


class Outputs(CommandTest):
    def test_a_refused_input_leaves_the_output_alone(self) -> None:
        self.write("old.wgsl", "old")
        self.expect(1, "harden", "-", "-o", "old.wgsl", stdin=INVALID)
        self.expect(1, "harden", "-", "-o", "new.wgsl", stdin=INVALID)
        self.assertEqual((os.listdir(), Path("old.wgsl").read_text()), (["old.wgsl"], "old"))

    def test_a_write_that_fails_halfway_loses_nothing(self) -> None:
        def little_room() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        self.write("a.wgsl", UNKNOWN)
        run = self.expect(1, "harden", "a.wgsl", "-o", "a.wgsl", setup=little_room)
        self.assertIn("a.wgsl: error: cannot write the file", run.err)
        self.assertEqual((os.listdir(), Path("a.wgsl").read_text()), (["a.wgsl"], UNKNOWN))

    def test_a_full_standard_output(self) -> None:
        def fill() -> None:
            os.dup2(os.open("/dev/full", os.O_WRONLY), 1)

        for command in ("harden", "analyze"):
            self.assertIn("No space", self.expect(1, command, "-", stdin=FINITE, setup=fill).err)

    def test_unwritable_paths(self) -> None:
        self.write("a.wgsl", FINITE)
        os.mkdir("folder")
        for flags in ("-o missing/a.wgsl", "-o folder", "--out-dir a.wgsl"):
            self.assertIn("error: cannot", self.expect(1, "harden", "a.wgsl", *flags.split()).err)
        self.assertEqual(Path("a.wgsl").read_text(), FINITE)

    def test_links_and_permissions_stay(self) -> None:
        self.write("real.wgsl", "old")
        os.chmod("real.wgsl", 0o640)
        os.symlink("real.wgsl", "link.wgsl")
        self.expect(0, "harden", "-", "-o", "link.wgsl", stdin=FINITE)
        self.assertTrue(Path("link.wgsl").is_symlink())
        os.symlink("absent.wgsl", "dangling.wgsl")
        self.expect(0, "harden", "-", "-o", "dangling.wgsl", stdin=FINITE)
        self.assertEqual(Path("absent.wgsl").read_text(), Path("real.wgsl").read_text())
        os.symlink("circle.wgsl", "circle.wgsl")
        self.expect(1, "harden", "-", "-o", "circle.wgsl", stdin=FINITE)
        self.assertIn("fn f", Path("real.wgsl").read_text())
        self.assertEqual(os.stat("real.wgsl").st_mode & 0o777, 0o640)

    def test_an_open_descriptor_is_added_to(self) -> None:
        self.write("a.wgsl", FINITE)
        os.symlink("/dev/stdout", "link")
        shader = self.expect(0, "harden", "a.wgsl").out
        names = ("/dev/stdout", "/dev/stderr", "/dev/fd/{fd}", "/proc/self/fd/1", "link")
        for mode in "aw":
            for name in names:
                with self.subTest(name=name, mode=mode), open(f"{mode}.log", mode) as log:
                    log.truncate(0)
                    print("before", file=log, flush=True)
                    words = ["harden", "a.wgsl", "-o", name.format(fd=log.fileno())]
                    subprocess.run(
                        [COMMAND, *words], stdout=log, stderr=log, pass_fds=[log.fileno()]
                    ).check_returncode()
                    print("after", file=log, flush=True)
                    self.assertEqual(Path(log.name).read_text(), f"before\n{shader}after\n")

    def test_a_descriptor_of_another_process_is_added_to(self) -> None:
        self.write("log", "before\n")
        with open("log", "a") as log:
            name = f"/proc/{os.getpid()}/fd/{log.fileno()}"
            self.expect(0, "harden", "-", "-o", name, stdin=FINITE)
        self.assertRegex(Path("log").read_text(), "^before\nfn f")

    def test_no_output_replaces_an_input_but_its_own(self) -> None:
        for name in ("a.wgsl", "b.wgsl"):
            self.write(name, KERNEL)
        os.mkdir("out")
        os.mkdir("out/sub")
        os.symlink("out/sub", "deep")
        os.symlink("../b.wgsl", "out/a.msl")
        os.symlink("a.wgsl", "soft")
        os.link("a.wgsl", "hard")
        for line in (
            "a.wgsl --binding-map a.wgsl",
            "a.wgsl --binding-map ./a.wgsl -o m",
            "a.wgsl --binding-map soft",
            "a.wgsl --binding-map hard",
            "soft --from wgsl --binding-map a.wgsl",
            "a.wgsl --out-dir new --binding-map new/../a.wgsl",
            "a.wgsl --out-dir new --binding-map new/../deep/../../a.wgsl",
            "a.wgsl b.wgsl --out-dir new --binding-map b.wgsl",
            "a.wgsl b.wgsl --out-dir out",
        ):
            with self.subTest(line):
                run = self.expect(2, "harden", "--to", "msl", *line.split())
                self.assertIn("would replace the input", run.err)
        self.assertEqual({Path(name).read_text() for name in ("a.wgsl", "b.wgsl")}, {KERNEL})

    def test_redirected_streams_count_as_their_files(self) -> None:
        def redirect(stream: int) -> Callable[[], None]:
            def setup() -> None:
                os.dup2(os.open("a.wgsl", os.O_RDWR | os.O_APPEND), stream)

            return setup

        self.write("a.wgsl", KERNEL)
        words = ("harden", "-", "--to", "msl", "--binding-map")
        self.assertIn("the input", self.expect(2, *words, "a.wgsl", setup=redirect(0)).err)
        self.assertIn("both be written", self.expect(2, *words, "a.wgsl", setup=redirect(1)).err)
        self.assertEqual(Path("a.wgsl").read_text(), KERNEL)
        self.assertRegex(
            self.expect(0, *words, "/dev/stdout", stdin=KERNEL).out, '(?s)main0.*"resources"'
        )

    def test_one_bad_file_does_not_stop_the_others(self) -> None:
        self.write("a.wgsl", FINITE)
        self.write("b.wgsl", INVALID)
        self.write("d.wgsl", UNKNOWN)
        files = ("a.wgsl", "b.wgsl", "c.wgsl", "d.wgsl")
        self.expect(1, "harden", *files, "--out-dir", "out")
        self.assertCountEqual(os.listdir("out"), ["a.wgsl", "d.wgsl"])
        lines = self.expect(1, "analyze", "--json", *files).out.splitlines()
        self.assertEqual([json.loads(line)["file"] for line in lines], ["a.wgsl", "d.wgsl"])

    def test_two_inputs_never_share_an_output(self) -> None:
        for name in ("x/a.wgsl", "y/a.wgsl", "y/a.ir"):
            self.write(name, "")
        for words in ("x/a.wgsl y/a.wgsl", "x/a.wgsl y/a.ir --to ir"):
            run = self.expect(2, "harden", *words.split(), "--out-dir", "out")
            self.assertIn("would both be written", run.err)
        self.assertFalse(Path("out").exists())


if __name__ == "__main__":
    unittest.main()
