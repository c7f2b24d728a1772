"""Hoptrail beside its peers: one corpus, the same questions and cores, interleaved in one run.

python benchmarks/peers/compare.py DATA PEERS_PYTHON --out runs/bench --limit 100

Each system has its own process, and nothing caches an answer. It takes about 14 GB of memory.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from chart import accuracy_against_time

from hoptrail.core.settings import Settings
from hoptrail.eval.answers import best_overlap
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.index.build import Builder

HAYSTACK, ONE_SHOT, LOOP = "Haystack", "bm25s + Flan-T5 large", "IRCoT-style loop"
FAST, ACCURATE, AMONG_MORE = "Hoptrail fast", "Hoptrail accurate", "Hoptrail fast, with the haystack"
SYSTEMS = {
    HAYSTACK: "haystack",
    ONE_SHOT: "flan",
    LOOP: "flan:loop",
    FAST: "hoptrail:fast",
    ACCURATE: "hoptrail:accurate",
    f"{FAST}, with the defaults": "hoptrail:fast+defaults",
    f"{ACCURATE}, with the defaults": "hoptrail:accurate+defaults",
    AMONG_MORE: "hoptrail:fast",
    "The limit: gold sentences": "hoptrail:accurate+gold",
}
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not re.match("HOPTRAIL_(?!CACHE_DIR)", name)},
    "HOPTRAIL_DEVICE": "cpu",
    "HAYSTACK_TELEMETRY_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}
COLD_STARTS = 3


@dataclass
class Contestant:
    command: list[Any]
    indexing: float | None
    process: subprocess.Popen[str] | None = None
    cold: list[float] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    f1: dict[str, float] = field(default_factory=dict)
    retrieving: float = 0.0
    rate: float | None = None

    def start(self, first: Example) -> None:
        """With the hub left alone, so that no start waits for a network."""
        self.stop()
        began, environment = time.perf_counter(), ENVIRONMENT | {"HF_HUB_OFFLINE": "1"}
        self.process = subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.ask([first])
        self.cold.append(time.perf_counter() - began)

    def stop(self) -> None:
        if self.process:
            self.process.communicate()

    def ask(self, examples: Sequence[Example]) -> tuple[list[dict[str, Any]], float]:
        assert self.process and self.process.stdin and self.process.stdout
        told_gold = self.command[2].endswith("+gold")
        asked = [
            {"question": e.question} | ({"gold": gold_sentences(e)} if told_gold else {}) for e in examples
        ]
        began = time.perf_counter()
        print(json.dumps(asked), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline()), time.perf_counter() - began

    def take(self, example: Example) -> None:
        (reply,), self.seconds[example.id] = self.ask([example])
        self.f1[example.id] = 100 * best_overlap(reply["answer"] or "", example.answers).f1
        self.retrieving += reply.get("retrieving", 0)

    def row(self) -> dict[str, float | None]:
        assert self.process
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]
        return {
            "Questions": len(self.f1),
            "F1": fmean(self.f1.values()),
            "Median, s": median(self.seconds.values()),
            "95th percentile, s": float(np.quantile([*self.seconds.values()], 0.95)),
            "A second, in a batch": self.rate,
            "Cold start, s": median(self.cold),
            "Peak memory, GB": int(peak) * 1024 / 1e9,
            "Indexing, s": self.indexing,
        }

    def against(self, other: "Contestant") -> str:
        """On the questions that both had."""
        shared = self.seconds.keys() & other.seconds.keys()
        by_median, by_mean = (
            of(other.seconds[i] for i in shared) / of(self.seconds[i] for i in shared)
            for of in (median, fmean)
        )
        gain = fmean(self.f1[id] - other.f1[id] for id in shared)
        speed = f"{by_median:.2f} times as fast by medians, {by_mean:.2f} by means"
        return f"{speed}, F1 {gain:+.1f} ({len(shared)} questions)"


def gold_sentences(example: Example) -> list[tuple[str, list[str]]]:
    return [
        (p.title, [s for at, s in enumerate(p.text) if (p.title, at) in example.facts]) for p in example.gold
    ]


def contestants(data: Path, peers_python: Path, scratch: Path) -> dict[str, Contestant]:
    corpus, indexing, found = data / "hotpotqa/dev-corpus.jsonl.gz", {}, {}
    Builder(scratch / "larger", Settings.load()).build([corpus, data / "haystack"])
    for name, system in SYSTEMS.items():
        family = "larger" if name == AMONG_MORE else system.partition(":")[0]
        python = sys.executable if system.startswith("hoptrail") else peers_python
        command = [python, Path(__file__).with_name("worker.py"), system, corpus, scratch / family]
        if not (scratch / family).exists():
            (scratch / family).mkdir()
            indexing[family] = float(subprocess.check_output([*command, "index"], env=ENVIRONMENT))
        found[name] = Contestant(command, None if system.endswith("+gold") else indexing.get(family))
    return found


def race(systems: dict[str, Contestant], examples: Sequence[Example], options: argparse.Namespace) -> None:
    """No system meets a question twice, so that no cache of any kind can help it."""
    first, batch = examples[-1], examples[options.limit : options.limit + options.batch]
    for attempt in range(COLD_STARTS):
        for name, system in systems.items():
            if not attempt or name in (HAYSTACK, FAST, ACCURATE):
                system.start(first)
    for place, example in enumerate(examples[: options.limit]):
        print(f"Question {place + 1} of {options.limit}", file=sys.stderr)
        for name, system in systems.items():
            if place < options.slow_limit or name in (HAYSTACK, ONE_SHOT, FAST, ACCURATE, AMONG_MORE):
                system.take(example)
    for name in (HAYSTACK, ONE_SHOT, LOOP, FAST, ACCURATE):
        some = (
            batch[: max(1, len(batch) * options.slow_limit // options.limit)]
            if name in (ONE_SHOT, LOOP)
            else batch
        )
        systems[name].rate = len(some) / systems[name].ask(some)[1]


def report(systems: dict[str, Contestant], out: Path) -> None:
    rows = {name: system.row() for name, system in systems.items()}
    print("|", " | ".join(["", *rows[FAST]]), "|")
    for name, row in rows.items():
        print("|", " | ".join([name, *("" if v is None else f"{v:.3g}" for v in row.values())]), "|")
    for ours, theirs in ((FAST, HAYSTACK), (ACCURATE, ONE_SHOT), (ACCURATE, LOOP), (FAST, ACCURATE)):
        print(f"{ours} against {theirs}: {systems[ours].against(systems[theirs])}")
    share = systems[AMONG_MORE].retrieving / sum(systems[AMONG_MORE].seconds.values())
    print(f"{AMONG_MORE}: {share:.0%} of the time is spent retrieving")
    for name in (FAST, ACCURATE):
        ratio = median(systems[HAYSTACK].cold) / median(systems[name].cold)
        print(f"{name} starts {ratio:.2f} times as fast as {HAYSTACK}")

    each = {name: {"seconds": system.seconds, "f1": system.f1} for name, system in systems.items()}
    (out / "bench.json").write_text(json.dumps({"table": rows, "questions": each}, indent=1))
    drawn = {name: its for name, its in each.items() if name != AMONG_MORE and "defaults" not in name}
    (out / "bench.svg").write_text(accuracy_against_time(drawn), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers_python", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--limit", type=int, default=100)
    parser.add_argument("--slow-limit", type=int, help="the loop, the defaults and the limit stop here")
    parser.add_argument("--batch", type=int, default=16)
    options = parser.parse_args()
    options.slow_limit = options.slow_limit or options.limit
    options.out.mkdir(parents=True, exist_ok=True)
    examples = read_benchmark(options.data / "hotpotqa/dev.json.gz").examples
    if options.limit + options.batch >= len(examples):
        parser.error(f"--limit and --batch must add up to less than {len(examples)}")
    with tempfile.TemporaryDirectory() as scratch:
        systems = contestants(options.data, options.peers_python, Path(scratch))
        race(systems, examples, options)
        report(systems, options.out)
        for system in systems.values():
            system.stop()


if __name__ == "__main__":
    main()
