#!/usr/bin/env python3
"""Times pmetric's commands, with peak memory, beside their peers. Prints two Markdown tables.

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
REPORTS = ("text", "json", "sarif", "github", "gitlab", "junit")


class Job(NamedTuple):
    name: str
    arguments: Command
    peer: Optional[Command] = None
    folder: Optional[Path] = None
    formats: Sequence[str] = ()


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


def peer_jobs(options: argparse.Namespace, work: Path) -> Iterator[Job]:
    arch, cpu = options.arch, options.arch / "x86/sapphirerapids"
    peer = options.jevents and [sys.executable, options.jevents]
    for verb in ("lint", "check"):
        yield Job(f"`{verb}`, whole tree", [verb, arch], peer and [*peer, "all", "all", arch, work / "c"])
        yield Job(f"`{verb}`, one CPU", [verb, cpu], peer and [*peer, "x86", cpu.name, arch, work / "c"])
    if options.perfmon:
        peer = [sys.executable, options.perfmon / "scripts/create_perf_json.py", "--outdir", work / "out"]
        arguments = ["convert", "import", options.perfmon, "-o", work / "out"]
        yield Job("`convert import`, all of perfmon", arguments, peer)


def sized_jobs(path: Path, newer: Path, is_cpu: bool, work: Path) -> Iterator[Job]:
    """Every command that takes a tree or a CPU, on one input."""
    out = work / "out"
    for verb in ("lint", "check"):
        yield Job(f"`{verb}`", [verb, path])
    yield Job("`lint --notes`", ["lint", path, "--notes"], formats=REPORTS)
    yield Job("`verify --results`", ["verify", path, "--results"], formats=REPORTS)
    yield Job("`diff`", ["diff", path, newer], formats=("text", "json", "markdown"))
    yield Job("`show`", ["show", path], formats=("text", "json", "dot"))
    yield Job("`convert percent`", ["convert", "percent", "--to", "formula", path, "-o", out])
    yield Job("`convert expand`", ["convert", "expand", path, "-o", out])
    expanded = out.rename(Path(tempfile.mkdtemp(dir=work)) / path.name)
    yield Job("`convert collapse` of that", ["convert", "collapse", expanded, "-o", out])
    if not is_cpu:
        return
    yield Job("`show -M all`", ["show", path, "-M", "all"], formats=("text", "json", "dot"))
    yield Job("`plan`", ["plan", path], formats=("text", "json"))
    yield Job("`live --script`", ["live", path, "--script"])
    for kind in ("csv", "xlsx"):
        yield Job(f"`convert export`, {kind}", ["convert", "export", path, "-o", out / f"m.{kind}"])
        sheet = (out / f"m.{kind}").rename(work / f"m.{kind}")
        yield Job(f"`convert import`, {kind}", ["convert", "import", sheet, "--events", path, "-o", out])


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
    yield Job("`live`, 100 metrics over `true`", ["live", folder, "--", "true"], formats=REPORTS)


def single_jobs(options: argparse.Namespace, work: Path) -> Iterator[Job]:
    yield from peer_jobs(options, work)
    yield from live_jobs(work)
    if options.linux:
        yield from gate_jobs(options.linux, work)
    yield Job("`eval`", ["eval", "1 + 2"], formats=("text", "json"))
    yield Job("`rules`", ["rules"], formats=("text", "json", "markdown"))


def slowest(job: Job, binary: Path, work: Path, runs: int) -> tuple[float, float]:
    """The figures of the job's slowest format, and of its largest."""
    verb, *rest = job.arguments
    forms = [["--format", form] for form in job.formats] or [[]]
    results = [measure([binary, verb, *form, *rest], job.folder, work / "out", runs) for form in forms]
    return max(seconds for seconds, _ in results), max(peak for _, peak in results)


def print_singles(options: argparse.Namespace, work: Path) -> None:
    print("| Job | Seconds | MB | Peer's seconds | Ratio |\n|---|--:|--:|--:|--:|")
    for job in single_jobs(options, work):
        seconds, peak = slowest(job, options.binary, work, 5)
        peer = measure(job.peer, None, work / "out", 1)[0] if job.peer else None
        beside = f"{peer:.2f} | {peer / seconds:.1f}×" if peer else " | "
        print(f"| {job.name} | {seconds:.3f} | {peak:.0f} | {beside} |", flush=True)


def print_sizes(options: argparse.Namespace, work: Path) -> None:
    trees = [options.arch, options.newer or options.arch]
    cpus = [tree / "x86/sapphirerapids" for tree in trees]
    inputs = {
        "One CPU": (cpus, 3),
        "Its metrics × 10": ([tenfold_cpu(cpu, work / f"cpu{at}") for at, cpu in enumerate(cpus)], 1),
        "The tree": (trees, 3),
        "The tree × 10": ([tenfold_tree(tree, work / f"arch{at}") for at, tree in enumerate(trees)], 1),
    }
    rows: dict[str, dict[str, str]] = {}
    for column, ((path, newer), runs) in inputs.items():
        for job in sized_jobs(path, newer, not (path / "x86").exists(), work):
            seconds, peak = slowest(job, options.binary, work, runs)
            rows.setdefault(job.name, {})[column] = f"{seconds:.2f} s, {peak:.0f} MB"
    print(f"\n| Job | {' | '.join(inputs)} |\n|---|{'--:|' * len(inputs)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells.get(column, '') for column in inputs)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", type=Path, help="the pmu-events/arch folder of Linux 6.12")
    parser.add_argument("--newer", type=Path, help="that of a later release")
    parser.add_argument("--jevents", type=Path, help="pmu-events/jevents.py of Linux 6.12")
    parser.add_argument("--perfmon", type=Path, help="a checkout of intel/perfmon")
    parser.add_argument("--linux", type=Path, help="a git repository of Linux 6.12")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "build/pmetric")
    options = parser.parse_args()
    options.binary = options.binary.resolve()
    with tempfile.TemporaryDirectory() as name:
        print_singles(options, Path(name))
        print_sizes(options, Path(name))


if __name__ == "__main__":
    main()
