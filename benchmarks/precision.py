"""CPU time to know the chance of each winner within so many points, beside another checkout's.

Both run `fracas odds SCENARIO --fact winner --precision P` as a whole process on one core. A checkout that fights more
battles than that interval needs is also shown as if it had stopped in time, since its user could have said `--trials`.

Usage: python benchmarks/precision.py CHECKOUT [--precision 0.03] [SCENARIO...]
"""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path

SCENARIOS = "kessler-outpost", "hold-the-plaza", str(Path(__file__).parent / "scenarios" / "squadrons.toml")


def timed(fracas: Path, scenario: str, precision: float) -> tuple[float, int, float]:
    """CPU seconds, battles, and how far the widest interval reaches."""
    flags = f"--fact winner --precision {precision} --seed 1 --jobs 1 --json".split()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    odds = json.loads(subprocess.run([fracas, "odds", scenario, *flags], check=True, capture_output=True).stdout)
    reach = max(max(each["high"] - each["p"], each["p"] - each["low"]) for each in odds["facts"]["winner"])
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, odds["trials"], reach


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, help="a folder with .venv/bin/fracas")
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--precision", type=float, default=0.03)
    arguments = parser.parse_intermixed_args()
    for scenario in arguments.scenarios:
        print(scenario)
        costs = []
        for name, folder in ("here", Path(sys.executable).parent), ("there", arguments.checkout / ".venv" / "bin"):
            seconds, battles, reach = timed(folder / "fracas", scenario, arguments.precision)
            costs.append((seconds, seconds * reach**2))
            print(f"  {name:6}{seconds:7.1f} s {battles:7,} battles   within {100 * reach:.2f} points", flush=True)
        as_run, alike = (theirs / ours for ours, theirs in zip(*costs, strict=True))
        print(f"  {as_run:.1f} times faster, and {alike:.1f} times for intervals of one width")


if __name__ == "__main__":
    main()
