"""What the conformance checks share: tools, and jobs that run on Dawn or on a Vulkan driver."""

import json
import os
import select
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
JOB_SECONDS = 60

Result = list[list[int]]
"""The words of each `storage` resource in order, and then the pixels of a draw."""


class Failure(Exception):
    """A check did not hold, or could not be made."""


@dataclass(frozen=True)
class Resource:
    """A texture is rgba8unorm, a word a texel. A sampler takes the nearest texel, and clamps."""

    kind: Literal["storage", "read-only-storage", "uniform", "texture", "sampler"]
    group: int
    binding: int
    words: Sequence[int] = ()
    width: int = 0  # Of a texture.


@dataclass(frozen=True)
class Draw:
    """A triangle list with no vertex buffers, on a cleared rgba8unorm target, with y up."""

    fragment: Path
    entry: str
    width: int
    height: int
    vertices: int = 3


@dataclass(frozen=True)
class Job:
    """One dispatch; or one draw, of which `shader` is the vertex stage."""

    shader: Path
    entry: str
    resources: Sequence[Resource] = ()
    groups: tuple[int, int, int] = (1, 1, 1)
    draw: Draw | None = None
    overrides: Mapping[str, float] = field(default_factory=dict)  # For Dawn only.


@dataclass(frozen=True)
class Env:
    build: Path
    work: Path  # The check's own scratch folder.
    programs: int  # How many shaders to generate.

    def tool(self, *command: object, env: Mapping[str, str] | None = None) -> str:
        """Runs a command that must succeed, and returns its standard output."""
        words = [str(word) for word in command]
        try:
            done = subprocess.run(
                words,
                capture_output=True,
                text=True,
                errors="replace",
                env=os.environ | dict(env or {}),
            )
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        if done.returncode:
            output = (done.stderr + done.stdout).strip()
            raise Failure(f"{' '.join(words[:12])} exited with {done.returncode}: {output}")
        return done.stdout

    def loopguard(self, *arguments: object) -> str:
        return self.tool(self.build / "loopguard", *arguments)

    def install(self, *arguments: str) -> str:
        """`./dev install`, which prints where it put things."""
        return self.tool(ROOT / "dev", "install", *arguments).strip()

    def install_dawn(self) -> str:
        """The folder in which Node finds the package `webgpu`."""
        self.install("debian", "nodejs")
        return self.install("npm", "dawn", "webgpu@0.6.2")

    def vulkan(self, jobs: Sequence[Job]) -> list[Result]:
        """Runs SPIR-V on a software driver that does not check bounds."""
        return _require(jobs, self.try_vulkan(jobs))

    def try_vulkan(self, jobs: Sequence[Job], *settings: str) -> list[Result | str]:
        """Like `vulkan`, but a job that fails or hangs gives the reason."""
        command = ["env", *settings, str(self.build / "vulkan_run")]
        return self._stream(command, [_vulkan_line(job) for job in jobs], JOB_SECONDS)

    def swiftshader(self, jobs: Sequence[Job]) -> list[Result]:
        """Like `vulkan`, on a second driver."""
        self.install("debian", "chromium-common")
        driver = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"
        return _require(jobs, self.try_vulkan(jobs, driver))

    def dawn(self, jobs: Sequence[Job], robust: bool = False) -> list[Result]:
        """Runs WGSL on Dawn. Its bounds checks and its own loop guard are off unless `robust`."""
        return _require(jobs, self.try_dawn(jobs, robust))

    def try_dawn(
        self, jobs: Sequence[Job], robust: bool, seconds: int = JOB_SECONDS
    ) -> list[Result | str]:
        """Like `dawn`, but a job that fails or hangs gives the reason."""
        modules = self.install_dawn()
        command = ["node", str(HERE / "dawn_run.mjs"), modules, "robust" if robust else "bare"]
        return self._stream(command, [json.dumps(asdict(j), default=str) for j in jobs], seconds)

    def rust_tool(self, name: str) -> str:
        """Builds a program of bindings/rust/tools, and gives its path."""
        return str(Path(self.tool(ROOT / "bindings/rust/run", "tools", "debug").strip(), name))

    def crate(self, jobs: Sequence[Job]) -> list[Result | str]:
        """Runs WGSL on wgpu through the Rust crate, which hardens it and turns the counters off."""
        command = ["env", "WGPU_BACKEND=vulkan", self.rust_tool("run_jobs")]
        lines = [json.dumps(asdict(job), default=str) for job in jobs]
        return self._stream(command, lines, JOB_SECONDS)

    def _stream(self, command: list[str], lines: list[str], seconds: int) -> list[Result | str]:
        driver = {"VK_ICD_FILENAMES": self.install("vulkan"), "LP_NUM_THREADS": "1"}
        answers: list[Result | str] = []
        while len(answers) < len(lines):
            answers += _answers(command, os.environ | driver, lines[len(answers) :], seconds)
        return answers


def _answers(
    command: list[str], env: Mapping[str, str], lines: list[str], seconds: int
) -> list[Result | str]:
    """A runner's answers to `lines`, up to and including the first on which it hangs or dies."""
    answers: list[Result | str] = []
    with tempfile.TemporaryFile("w+") as jobs, tempfile.TemporaryFile("w+") as log:
        jobs.writelines(line + "\n" for line in lines)
        jobs.seek(0)
        try:
            runner = subprocess.Popen(
                command, stdin=jobs, stdout=subprocess.PIPE, stderr=log, env=env
            )
        except OSError as error:
            raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
        with runner:
            assert runner.stdout
            pending, ready, trouble = b"", False, ""
            while len(answers) < len(lines) and not trouble:
                if not select.select([runner.stdout], [], [], seconds if ready else JOB_SECONDS)[0]:
                    trouble = f"no answer in {seconds} seconds"
                elif chunk := os.read(runner.stdout.fileno(), 1 << 20):
                    *whole, pending = (pending + chunk).split(b"\n")
                    # Dawn writes warnings to the same stream.
                    ready = ready or b"ready" in whole
                    answers += [json.loads(w[7:]) for w in whole if w.startswith(b"answer ")]
                else:
                    log.seek(0)
                    trouble = f"the runner stopped: {log.read()[-500:].strip()}"
            runner.kill()
    if not ready:
        raise Failure(f"{command[0]} did not start: {trouble}")
    return [*answers, trouble] if trouble else answers


def _require(jobs: Sequence[Job], answers: list[Result | str]) -> list[Result]:
    results = []
    for job, answer in zip(jobs, answers, strict=True):
        if isinstance(answer, str):
            raise Failure(f"{job.shader} ({job.entry}): {answer}")
        results.append(answer)
    return results


def _vulkan_line(job: Job) -> str:
    """The job as vulkan_run/main.cc reads it."""
    if job.overrides:
        raise Failure(f"{job.shader}: give SPIR-V its overrides when it is written")
    words: list[object] = [
        "draw" if job.draw else "dispatch",
        json.dumps(str(job.shader)),
        job.entry,
    ]
    if draw := job.draw:
        words += [
            json.dumps(str(draw.fragment)),
            draw.entry,
            draw.width,
            draw.height,
            draw.vertices,
        ]
    else:
        words += job.groups
    for r in job.resources:
        words += [r.kind, r.group, r.binding, r.width, len(r.words), *r.words]
    return " ".join(map(str, words))
