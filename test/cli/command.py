"""Runs the command, whose path is the first argument of each test program in this folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.argv.pop(1)).resolve()

FINITE = "fn f() {\n  for (var i = 0; i < 10; i++) {}\n}\n"
CONDITIONAL = "override n: u32;\nfn f() {\n  for (var i = 0u; i <= n; i++) {}\n}\n"
UNKNOWN = "var<workgroup> w: u32;\nfn f() {\n  while (w != 0) {}\n}\n"
INVALID = "fn f() {\n  let é = nothing;\n}\n"
KERNEL = UNKNOWN + "@compute @workgroup_size(1) fn main() { f(); }\n"


class Run(NamedTuple):
    status: int
    out: str
    err: str


class CommandTest(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def write(self, name: str, content: str | bytes) -> None:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def expect(
        self, status: int, *words: str, stdin: str = "", setup: Callable[[], None] | None = None
    ) -> Run:
        process = subprocess.run(
            [COMMAND, *words], input=stdin.encode(), capture_output=True, preexec_fn=setup
        )
        run = Run(process.returncode, process.stdout.decode(), process.stderr.decode())
        self.assertEqual(run.status, status, run.err)
        return run

    def loops(self, *words: str, stdin: str = "") -> Any:
        return json.loads(self.expect(0, "analyze", "--json", *words, stdin=stdin).out)["loops"]

    def verdicts(self, *words: str, stdin: str = "") -> list[str]:
        return [loop["verdict"] for loop in self.loops(*words, stdin=stdin)]
