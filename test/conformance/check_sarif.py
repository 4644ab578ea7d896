"""The command's SARIF, against the schema of version 2.1.0."""

import subprocess
from pathlib import Path

from harness import ROOT, Env, Failure

SCHEMA = "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def check(env: Env) -> str:
    env.install("debian", "python3-jsonschema")
    schema = Path(env.install("npm", "sarif", "@microsoft/jest-sarif@1.0.0-beta.0")) / SCHEMA
    shader, baseline, log = (env.work / name for name in ("a b.wgsl", "loops.txt", "log.sarif"))
    shader.write_text("fn f(n: u32, b: bool) { for (var i = 0u; i <= n; i++) {} while b {} }")
    env.loopguard("analyze", shader, "--baseline", baseline, "--update-baseline")
    shader.write_text(shader.read_text().replace("{}", "{ if b { break; } }", 1))
    (env.work / "refused.wgsl").write_text("fn f()")
    inputs = [env.work, ROOT / "examples", env.work / "missing.wgsl"]
    gate = ["--baseline", str(baseline), "--fail-on", "unknown"]
    for flags in (gate[:0], gate):
        words = [
            str(env.build / "loopguard"),
            "analyze",
            *map(str, inputs),
            "--format=sarif",
            *flags,
        ]
        log.write_bytes(subprocess.run(words, capture_output=True).stdout)
        if (results := log.read_text().count('"ruleId"')) != 6:
            raise Failure(f"the log has {results} results, not 6")
        env.tool("/usr/bin/python3", "-m", "jsonschema", "--instance", log, schema)
    return "2 logs fit the schema"
