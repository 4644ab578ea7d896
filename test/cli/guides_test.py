#!/usr/bin/env python3
"""guides_test.py COMMAND GUIDE...: these pages of docs/ work when pasted.

In a `console` block, a line that starts with `$ ` is a command, and the lines up to the next are all
that it prints. `echo $?` shows the status of the one before, which must otherwise be 0. A block
whose first line is `// PATH` or `# PATH` is saved there. Each guide runs in a folder of its own, with
the checkout's path in `LOOPGUARD`.
"""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from command import COMMAND, ROOT, CommandTest


class Guides(CommandTest):
    def run_commands(self, block: str) -> None:
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
        environment = os.environ | {
            "PATH": f"{COMMAND.parent}:{os.environ['PATH']}",
            "LOOPGUARD": str(ROOT),
        }
        status = 0
        for command, expected in steps:
            if command == "echo $?":
                self.assertEqual(f"{status}\n", expected)
                status = 0
                continue
            self.assertEqual(status, 0, f"before {command}")
            process = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                text=True,
            )
            self.assertEqual(process.stdout, expected, command)
            status = process.returncode
        self.assertEqual(status, 0)

    def test_each_guide(self) -> None:
        self.maxDiff = None
        top = Path.cwd()
        self.assertTrue(sys.argv[1:], "name a guide")
        for guide in sys.argv[1:]:
            with self.subTest(guide):
                shutil.copytree(ROOT / "examples", top / guide / "examples")
                os.chdir(top / guide)
                text = (ROOT / "docs" / guide).read_text()
                blocks = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
                self.assertIn("console", dict(blocks))
                for language, block in blocks:
                    if language == "console":
                        self.run_commands(block)
                    elif name := re.match(r"(?://|#) (\S+\.\w+)\n", block):
                        self.write(name[1], block)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
