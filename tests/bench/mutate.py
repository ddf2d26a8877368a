#!/usr/bin/env python3
"""Plants one fault at a time in real metrics, and reports the share that `pmetric check` catches, by kind.

A mutant is caught if its CPU gets an error or a warning that it did not have before; it is noted if it
gets only a new note.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Callable, Optional

Entry = dict[str, str]
# Changes an entry in place, given the other metrics of its file. False if it does not apply to this one.
Mutation = Callable[[Entry, list[Entry], random.Random], bool]

NAME = r"(?<![\w#.@\\=-])(?!if\b|else\b|min\b|max\b|d_ratio\b|has_event\b|source_count\b)[A-Za-z][\w.]+"
PLAIN_NAME = NAME + r"(?![\w.@\\:(])"


def rewriting(key: str, pattern: str, new: str, only: str = "") -> Mutation:
    """Replaces one match in a value, in entries whose JSON matches `only`."""

    def mutate(entry: Entry, _: list[Entry], chance: random.Random) -> bool:
        text = entry.get(key, "")
        matches = list(re.finditer(pattern, text))
        if not matches or not re.search(only, json.dumps(entry)):
            return False
        match = chance.choice(matches)
        entry[key] = text[:match.start()] + match.expand(new) + text[match.end():]
        return entry[key] != text

    return mutate


def reference(entry: Entry, others: list[Entry]) -> Optional[str]:
    names = {other["MetricName"] for other in others if other.get("Unit") == entry.get("Unit")}
    return next((name for name in re.findall(PLAIN_NAME, entry["MetricExpr"]) if name in names), None)


def wrong_case(entry: Entry, others: list[Entry], _: random.Random) -> bool:
    name = reference(entry, others)
    if name:
        entry["MetricExpr"] = re.sub(rf"\b{re.escape(name)}\b", name.swapcase(), entry["MetricExpr"])
    return bool(name)


def cycle(entry: Entry, others: list[Entry], _: random.Random) -> bool:
    name = reference(entry, others)
    if not name or not re.fullmatch(r"\w+", entry["MetricName"]):
        return False
    inner = next(o for o in others if o["MetricName"] == name and o.get("Unit") == entry.get("Unit"))
    inner["MetricExpr"] = f"({inner['MetricExpr']}) * {entry['MetricName']}"
    return True


def from_neighbour(key: str) -> Mutation:
    """Copies a value from the entry above, as a slip in copy and paste does."""

    def mutate(entry: Entry, others: list[Entry], _: random.Random) -> bool:
        above = others[others.index(entry) - 1]
        if above.get("Unit") != entry.get("Unit") or above.get(key, entry.get(key)) == entry.get(key):
            return False
        entry[key] = above[key]
        return True

    return mutate


def misspelt_key(entry: Entry, _: list[Entry], chance: random.Random) -> bool:
    key = chance.choice(sorted(entry))
    entry[key[:-1]] = entry.pop(key)
    return True


PERCENT = r'"ScaleUnit": "100(%|percent)'
MUTATIONS: dict[str, Mutation] = {
    "misspelt name": rewriting("MetricExpr", rf"({NAME})(?=\w\w)", r"\1x"),
    "misspelt literal": rewriting("MetricExpr", r"(#\w+)\w", r"\1"),
    "misspelt key": misspelt_key,
    "reference in the wrong case": wrong_case,
    "cycle": cycle,
    "duplicate name": from_neighbour("MetricName"),
    "lost bracket": rewriting("MetricExpr", r"\)", ""),
    "lost backslash": rewriting("MetricExpr", r"\\([-,])", r"\1"),
    "wrong PMU": rewriting("MetricExpr", r"cpu_(core|atom)@", "cpu@"),
    "percent twice": rewriting("MetricExpr", r"^.+$", r"100 * (\g<0>)", PERCENT),
    "percent lost": rewriting("ScaleUnit", r"^100(?=%|percent)", "1"),
    "thousand lost": rewriting("MetricExpr", r"\b(1e3|1000) \* | \* (1e3|1000)\b", ""),
    "wrong prefix": rewriting("ScaleUnit", r"(?<=^1)M(?=B)", "G"),
    "time lost": rewriting("MetricExpr", r" [*/] duration_time", ""),
    "denominator lost": rewriting("MetricExpr", rf" / {PLAIN_NAME}\)*$(?<!\))", ""),
    "times for divide": rewriting("MetricExpr", rf" / (?={PLAIN_NAME})", " * "),
    "ratio upside down": rewriting("MetricExpr", rf"^({PLAIN_NAME}) / ({PLAIN_NAME})$", r"\2 / \1"),
    "plus for minus": rewriting("MetricExpr", " - ", " + "),
    "operand repeated": rewriting(
        "MetricExpr", rf"(?<=\()({PLAIN_NAME}) \+ {PLAIN_NAME}(?= \+|\))", r"\1 + \1"
    ),
    "formula copied": from_neighbour("MetricExpr"),
    "unit copied": from_neighbour("ScaleUnit"),
    "modifier lost": rewriting("MetricExpr", r"(?<=:k / )([\w.]+):k", r"\1"),
    "condition made constant": rewriting("MetricExpr", r"if #\w+ else", "if 1 else"),
    "threshold in percent": rewriting("MetricThreshold", r"> 0\.([1-9])\b", r"> \g<1>0", PERCENT),
    "threshold with >=": rewriting("MetricThreshold", " > ", " >= "),
    "group misspelt": rewriting("MetricGroup", r"(?<=[a-z]{3})[a-z](?=[a-z])", ""),
}


def findings(binary: Path, cpu: Path, perf: str) -> set[tuple[str, str, str, str]]:
    command = [str(binary), "check", str(cpu), "--perf", perf, "--notes", "--format", "json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return {(f["severity"], f["rule"], f["name"], f["message"]) for f in report["findings"]}


def plant(files: list[Path], mutation: Mutation, chance: random.Random) -> Optional[tuple[Path, str, str]]:
    """A file, the mutated metric's name and the file's new text. Each file is as likely as any other."""
    for file in chance.sample(files, len(files)):
        entries = json.loads(file.read_text())
        metrics = [entry for entry in entries if "MetricExpr" in entry and "MetricName" in entry]
        for entry in chance.sample(metrics, len(metrics)):
            name = entry["MetricName"]
            if mutation(entry, metrics, chance):
                return file, name, json.dumps(entries, indent=4)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", type=Path, help="a pmu-events/arch folder, which is not changed")
    parser.add_argument("--perf", default="7.0")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "build/pmetric")
    parser.add_argument("--each", type=int, default=20, help="mutants of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=list(MUTATIONS), default=list(MUTATIONS), metavar="KIND")
    parser.add_argument("--missed", action="store_true", help="list the mutants that were not caught")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arch = Path(shutil.copytree(options.arch, Path(scratch) / "arch"))
        files = [file for file in sorted(arch.glob("*/*/**/*.json"))
                 if arch / "test" not in file.parents and '"MetricName"' in file.read_text()]
        before: dict[Path, set[tuple[str, str, str, str]]] = {}
        total: Counter[str] = Counter()
        print("| Kind | Planted | Caught | Only noted |\n|---|---|---|---|")
        for kind in options.only:
            chance, tally = random.Random(f"{options.seed} {kind}"), Counter[str]()
            while tally["planted"] < options.each and (mutant := plant(files, MUTATIONS[kind], chance)):
                file, name, text = mutant
                if file.parent not in before:
                    before[file.parent] = findings(options.binary, file.parent, options.perf)
                original = file.read_text()
                file.write_text(text)
                after = findings(options.binary, file.parent, options.perf)
                new = {f[0] for f in after - before[file.parent]}
                file.write_text(original)
                outcome = "caught" if new - {"note"} else "noted" if new else "missed"
                tally.update(["planted", outcome])
                if options.missed and outcome != "caught":
                    print(f"  {outcome}: {file.parent.name} {name}")
            print(f"| {kind} | {tally['planted']} | {tally['caught']} | {tally['noted']} |", flush=True)
            total += tally
        print(f"| **all** | {total['planted']} | {total['caught']} | {total['noted']} |")


if __name__ == "__main__":
    main()
