"""Times `fracas odds` beside the scripts that a competent user would write instead, and checks that they agree.

Whole processes on one core, by CPU time, interleaved; the median of three. Each peer hard-codes its scenario, so
change both or neither. Usage: python benchmarks/speed.py [--repeats N] [NAME...]
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
EXACT_TOLERANCE = 1e-9
STANDARD_ERRORS = 5


class Race(NamedTuple):
    scenario: str
    #: None for exact odds.
    trials: int | None
    goal: float

    @property
    def name(self) -> str:
        return f"{'sampled' if self.trials else 'exact'}-{self.scenario}"

    def fracas(self) -> list[str]:
        file = HERE / "scenarios" / f"{self.scenario}.toml"
        facts = next(line for line in file.read_text().splitlines() if line.startswith("# facts:")).split()[2:]
        method = ["--trials", str(self.trials), "--seed", "1"] if self.trials else ["--exact"]
        return ["-m", "fracas", "odds", str(file), *(f"--fact={fact}" for fact in facts), *method, "--jobs=1", "--json"]

    def peer(self) -> list[str]:
        script = HERE / "peers" / f"{'plain' if self.trials else 'icepool'}_{self.scenario}.py"
        return [str(script), *([str(self.trials)] if self.trials else [])]


RACES = (
    Race("duel", None, 6),
    Race("battle", None, 8),
    Race("duel", 1_000_000, 15),
    Race("battle", 1_000_000, 10),
    Race("squadrons", 100_000, 5),
)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(arguments: list[str]) -> Timing:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return Timing(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def chances(output: str) -> dict[tuple[str, Any], float]:
    return {(fact, row["value"]): row["p"] for fact, rows in json.loads(output)["facts"].items() for row in rows}


def disagreements(ours: str, theirs: str, trials: int | None) -> list[str]:
    one, other = chances(ours), chances(theirs)
    found = []
    for key in one.keys() | other.keys():
        p, q = one.get(key, 0.0), other.get(key, 0.0)
        pooled = (p + q) / 2
        slack = STANDARD_ERRORS * math.sqrt(2 * pooled * (1 - pooled) / trials) if trials else EXACT_TOLERANCE
        if abs(p - q) > slack:
            found.append(f"{key}: Fracas {p}, peer {q}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="races to run, such as exact-duel; by default all")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"{'':18} {'Fracas':>8} {'peer':>8} {'ratio':>7} {'goal':>5} {'memory':>8}")
    for race in (race for race in RACES if race.name in arguments.names or not arguments.names):
        pairs = [(timed(race.fracas()), timed(race.peer())) for _ in range(arguments.repeats)]
        if wrong := [line for ours, theirs in pairs for line in disagreements(ours.output, theirs.output, race.trials)]:
            print(f"{race.name}: the answers differ", *wrong, sep="\n  ")
            return 1
        ours, theirs = (statistics.median(timing.seconds for timing in side) for side in zip(*pairs, strict=True))
        memory = max(timing.megabytes for timing, _ in pairs)
        print(
            f"{race.name:18} {ours:7.2f}s {theirs:7.2f}s {theirs / ours:6.1f}x {race.goal:4}x {memory:5.0f} MB",
            flush=True,
        )
    start = statistics.median(timed(["-m", "fracas", "run", "raid-over-ceres"]).seconds for _ in range(5))
    print(f"{'run raid-over-ceres':18}{start:7.2f}s")
    return 0


if __name__ == "__main__":
    sys.exit(main())
