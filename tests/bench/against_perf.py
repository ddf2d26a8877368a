#!/usr/bin/env python3
"""Compares pmetric with perf itself on a made-up sysfs: the bits of each core event, and the counters that
all metrics of a CPU need. It needs a perf built from the same tree with JEVENTS_ARCH=all, and strace."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

INTEL = ("event=config:0-7 umask=config:8-15 edge=config:18 any=config:21 inv=config:23 cmask=config:24-31 "
         "offcore_rsp=config1:0-63 ldlat=config1:0-15 frontend=config1:0-23")
AMD = "event=config:0-7,32-35 umask=config:8-15 edge=config:18 inv=config:23 cmask=config:24-31"
CPUS = {
    "skylakex": ("GenuineIntel-6-55-4", INTEL),
    "sapphirerapids": ("GenuineIntel-6-8F-8", INTEL),
    "amdzen4": ("AuthenticAMD-25-11-0", AMD),
}
TOPDOWN = "retiring bad-spec fe-bound be-bound heavy-ops br-mispredict fetch-lat mem-bound".split()


def make_sysfs(root: Path, formats: str) -> None:
    pmu = root / "bus/event_source/devices/cpu"
    files = {"type": "4", "events/slots": "event=0,umask=4"}
    files |= {f"events/topdown-{name}": f"event=0,umask={0x80 + n}" for n, name in enumerate(TOPDOWN)}
    files |= {"format/" + term.partition("=")[0]: term.partition("=")[2] for term in formats.split()}
    for name, text in files.items():
        (pmu / name).parent.mkdir(parents=True, exist_ok=True)
        (pmu / name).write_text(text + "\n")
    (root / "devices/system").mkdir(parents=True)
    (root / "devices/system/cpu").symlink_to("/sys/devices/system/cpu")


def output_of(*command: object) -> str:
    run = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    return run.stdout + run.stderr


def compare_encodings(options: argparse.Namespace, cpu: Path, work: Path) -> str:
    entries = [entry for file in cpu.glob("*.json") for entry in json.loads(file.read_text())]
    names = [entry["EventName"] for entry in entries if "EventName" in entry and "Unit" not in entry]
    # perf makes a group of these, and gives up when it cannot open the leader.
    names = [name for name in names if not name.startswith("TOPDOWN.")]
    printed = output_of(options.perf, "stat", "-vv", "-e", ",".join(names), "true")
    theirs = set()
    for attributes in printed.split("perf_event_attr:")[1:]:
        fields = [re.search(rf"{key}\s+(0x\w+)", attributes) for key in ("  config", "config1 }")]
        theirs.add(tuple(int(field[1], 16) if field else 0 for field in fields))
    metrics = [{"MetricName": f"m{n}", "MetricExpr": name} for n, name in enumerate(names)]
    (work / "m.json").write_text(json.dumps(metrics))
    traced = output_of("strace", "-v", "-X", "raw", "-e", "perf_event_open", options.binary, "live",
                       work / "m.json", "--events", cpu, "--", "true")
    calls = re.findall(r"config=(\w+),.*config1=(\w+),", traced)
    ours = {(int(config, 0), int(extra, 0)) for config, extra in calls}
    return f"{len(names)} core events, {len(theirs)} encodings, {len(theirs ^ ours)} differ"


def compare_plans(options: argparse.Namespace, cpu: Path) -> str:
    """Over the metrics that need only the core PMU, which is all that the made-up machine has."""
    def plan(names: str) -> str:
        settings = ["--set", "#SMT_on=0", "--set", "#core_wide=0", "--set", "#has_pmem=0", "--no-watchdog"]
        return output_of(options.binary, "plan", cpu, "-M", names, "--format", "json", *settings)

    listed = json.loads(output_of(options.binary, "show", cpu, "--format", "json"))["metrics"]
    everything = json.loads(plan(",".join(metric["metric"] for metric in listed)))["groups"]
    elsewhere = [group for group in everything if group["pmu"] not in ("core", "tool")]
    others = {name for group in elsewhere for name in group["metrics"]}
    names = ",".join(m["metric"] for m in listed if m["metric"] not in others and "tsx" not in m["metric"])

    def perf_counters(*flags: str) -> int:
        printed = output_of(options.perf, "stat", "-v", *flags, "-M", names, "true")
        return sum(line.count("metric-id=") for line in re.findall("Parsing metric events .*", printed))

    ours = json.loads(plan(names))
    accepted = "syntax error" not in output_of(options.perf, "stat", "-e", ours["event_list"], "true")
    return (f"{names.count(',') + 1} metrics, {ours['counters']} counters against perf's "
            f"{perf_counters()}, or {perf_counters('--metric-no-threshold')} without thresholds; "
            f"perf {'takes' if accepted else 'REFUSES'} our list")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", type=Path, help="a pmu-events/arch folder")
    parser.add_argument("perf", type=Path)
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "build/pmetric")
    options = parser.parse_args()
    for name, (cpuid, formats) in CPUS.items():
        with tempfile.TemporaryDirectory() as work:
            make_sysfs(Path(work, "sys"), formats)
            os.environ.update(SYSFS_PATH=f"{work}/sys", PERF_CPUID=cpuid)
            cpu = options.arch / "x86" / name
            print(f"{name}: {compare_encodings(options, cpu, Path(work))}; {compare_plans(options, cpu)}")


if __name__ == "__main__":
    main()
