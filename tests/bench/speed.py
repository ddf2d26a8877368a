#!/usr/bin/env python3
"""Times pmetric's commands, with peak memory, beside their peers. Prints a Markdown table.

A job whose input or peer is not given is left out. Each figure is the best of several runs.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator, NamedTuple, Optional, Sequence

Command = Sequence[object]


class Job(NamedTuple):
    name: str
    arguments: Command
    peer: Optional[Command] = None
    folder: Optional[Path] = None


def measure(command: Command, folder: Optional[Path], output: Path, runs: int) -> tuple[float, float]:
    """The least seconds, and the most megabytes."""
    results = []
    for _ in range(runs):
        shutil.rmtree(output, ignore_errors=True)
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
        results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"failed: {command}")
    return min(seconds for seconds, _ in results), max(peak for _, peak in results)


def tenfold_tree(arch: Path, copy: Path) -> Path:
    shutil.copytree(arch, copy)
    for mapfile in copy.glob("*/mapfile.csv"):
        for folder in [path for path in mapfile.parent.iterdir() if path.is_dir()]:
            for number in range(9):
                shutil.copytree(folder, f"{folder}_{number}", copy_function=os.link)
    return copy


def tenfold_cpu(cpu: Path, copy: Path) -> Path:
    """Each copy of the metrics has its own names and constants, so that no formula repeats."""
    shutil.copytree(cpu, copy)
    text = next(cpu.glob("*-metrics.json")).read_text()
    names = {entry["MetricName"] for entry in json.loads(text)}
    for number in range(1, 10):
        entries = json.loads(re.sub(r"\w+", lambda m: f"{m[0]}_{number}" if m[0] in names else m[0], text))
        for entry in entries:
            entry["MetricExpr"] = f"({entry['MetricExpr']}) * 0.99{number}"
        (copy / f"{number}-metrics.json").write_text(json.dumps(entries, indent=4))
    return copy


def tree_jobs(options: argparse.Namespace, work: Path) -> Iterator[Job]:
    arch, out = options.arch, work / "out"
    cpu = arch / "x86/sapphirerapids"
    peer = options.jevents and [sys.executable, options.jevents]
    for verb in ("lint", "check"):
        yield Job(f"`{verb}`, whole tree", [verb, arch], peer and [*peer, "all", "all", arch, work / "c"])
        yield Job(f"`{verb}`, one CPU", [verb, cpu], peer and [*peer, "x86", cpu.name, arch, work / "c"])
    for form in ("json", "sarif", "github", "gitlab", "junit"):
        yield Job(f"`lint --notes --format {form}`", ["lint", arch, "--notes", "--format", form])
    if options.newer:
        yield Job("`diff`, whole trees", ["diff", arch, options.newer])
    yield Job("`convert expand`, whole tree", ["convert", "expand", arch, "-o", out])
    out.rename(work / "expanded")
    yield Job("`convert collapse` of that", ["convert", "collapse", work / "expanded", "-o", out])
    yield Job("`convert percent`, whole tree", ["convert", "percent", "--to", "formula", arch, "-o", out])
    yield Job("`convert export`, one CPU", ["convert", "export", cpu, "-o", out / "sheet.xlsx"])
    yield Job("`show -M TopdownL2`, one CPU", ["show", cpu, "-M", "TopdownL2"])
    yield Job("`plan`, all metrics of one CPU", ["plan", cpu])
    yield Job("`eval`", ["eval", "1 + 2"])
    large = {"tree": tenfold_tree(arch, work / "arch"), "one CPU's metrics": tenfold_cpu(cpu, work / "cpu")}
    for name, path in large.items():
        for verb in ("lint", "check"):
            yield Job(f"`{verb}`, ten times the {name}".replace("the one", "one"), [verb, path])


def gate_jobs(linux: Path, work: Path) -> Iterator[Job]:
    clone = work / "linux"
    subprocess.run(["git", "clone", "-q", "--shared", linux, clone], check=True)
    file = clone / "tools/perf/pmu-events/arch/x86/sapphirerapids/spr-metrics.json"
    file.write_text(file.read_text().replace("78 * ASSISTS.ANY", "79 * ASSISTS.ANY"))
    subprocess.run(["git", "add", "-f", file], cwd=clone, check=True)
    for arguments in ("lint --base HEAD", "lint --staged", "check --staged", "diff HEAD"):
        yield Job(f"`{arguments}`, one-CPU patch in Linux", arguments.split(), folder=clone)


def live_jobs(work: Path) -> Iterator[Job]:
    events = ["page-faults", "minor-faults", "task-clock", "cpu-clock"]
    names = [name.replace("-", "\\-") for name in events]
    metrics = [
        {"MetricName": f"m{n}", "MetricExpr": f"{n + 1} * {names[n % 4]} / {names[(n + 1) % 4]}"}
        for n in range(100)
    ]
    folder = work / "software"
    folder.mkdir()
    (folder / "metrics.json").write_text(json.dumps(metrics))
    each = "for n in $(seq 100); do perf stat -e page-faults,task-clock sleep 0.05; done"
    peer = ["sh", "-c", each] if shutil.which("perf") else None
    yield Job("`live`, 100 metrics over 50 ms", ["live", folder, "--", "sleep", "0.05"], peer)
    with open(work / "recording", "w") as recording:
        for second in range(1, 390_000):
            for n, event in enumerate(events):
                count = 1000 + second % 977
                recording.write(f"{second:6}.000100000 {count:18,} {event:16} # {n + 1:4}.00 m{n}\n")
    for form in ("text", "json"):
        arguments = ["live", folder, "--recording", work / "recording", "--format", form]
        yield Job(f"`live --format {form}`, 100 MB recording", arguments)


def jobs(options: argparse.Namespace, work: Path) -> Iterator[Job]:
    yield from tree_jobs(options, work)
    if options.linux:
        yield from gate_jobs(options.linux, work)
    if options.perfmon:
        peer = [sys.executable, options.perfmon / "scripts/create_perf_json.py", "--outdir", work / "out"]
        arguments = ["convert", "import", options.perfmon, "-o", work / "out"]
        yield Job("`convert import`, all of perfmon", arguments, peer)
    yield from live_jobs(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", type=Path, help="the pmu-events/arch folder of Linux 6.12")
    parser.add_argument("--newer", type=Path, help="that of a later release")
    parser.add_argument("--jevents", type=Path, help="pmu-events/jevents.py of Linux 6.12")
    parser.add_argument("--perfmon", type=Path, help="a checkout of intel/perfmon")
    parser.add_argument("--linux", type=Path, help="a git repository of Linux 6.12")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "build/pmetric")
    options = parser.parse_args()
    print("| Job | Seconds | MB | Peer's seconds | Ratio |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for job in jobs(options, work):
            command = [options.binary.resolve(), *job.arguments]
            seconds, peak = measure(command, job.folder, work / "out", 1 if "ten times" in job.name else 5)
            peer = measure(job.peer, None, work / "out", 1)[0] if job.peer else None
            beside = f"{peer:.2f} | {peer / seconds:.1f}×" if peer else " | "
            print(f"| {job.name} | {seconds:.3f} | {peak:.0f} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
