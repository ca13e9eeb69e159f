"""Times one campaign turn, and the same at ten times the size, which is its peer.

    python benchmarks/campaign_turn.py [--scales 1 10]

At scale 1 there are 25 factions, 1,500 hexes, 2,000 units and 1,000 orders. Each figure is the CPU time and the peak
memory of a whole `fracas campaign resolve --auto` process.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from fracas import Campaign
from fracas.fan_council_campaign.world.hexes import code

#: Each faction holds a block of hexes, and the blocks stand in rows.
COLUMNS, ROWS, BLOCKS_ACROSS = 6, 10, 5
RANKS = ("member", "member", "control", "control", "regional-capital")


def realm(number, across, chance):
    """One faction's 60 hexes, 80 units and 40 orders: 12 fights, 14 moves, 6 spies, 2 teams and 6 works."""
    name, left, top = f"faction {number}", number % across * COLUMNS + 1, number // across * ROWS + 1
    places = [code(left + column, top + row) for column in range(COLUMNS) for row in range(ROWS)]
    hexes = {place: {"owner": name, "world": chance.choice(RANKS), "rp": chance.randint(1, 4)} for place in places}
    capital = code(left + 3, top + 5)
    hexes[capital] |= {"world": "national-capital", "elements": ["ic", "mf", "mf", "pf", "sy"]}
    # It attacks to the east, or to the west from the map's edge.
    front, enemy = (left + COLUMNS - 1, left + COLUMNS) if number % across < across - 1 else (left, left - 1)
    units, orders = {}, []

    def unit(place, fp, **more):
        units[label := f"unit {number}-{len(units)}"] = {"faction": name, "hex": place, "fp": fp, **more}
        return label

    for row in range(ROWS):
        here, there = code(front, top + row), code(enemy, top + row)
        order = ("Invasion", "Resource Raid", "Battle", "Recon Raid", "Invasion")[row % 5]
        orders.append({"unit": unit(here, 8 if "Raid" in order else 16), "order": order, "target": there})
        for edge in left, left + COLUMNS - 1:
            unit(code(edge, top + row), 9)
        unit(code(left, top + row), 3, type="aero")
        if row < 2:
            orders.append({"unit": unit(here, 9, type="warship"), "order": "Naval Engagement", "target": there})
            orders.append({"unit": unit(here, 1.75, type="special-forces", quality="elite"), "order": "Terrorism"})
            orders[-1]["target"] = there
        if row < 6:
            orders.append({"order": "Planetary Garrison Posting", "target": there})
            orders.append({"order": "Build", "target": capital, "item": "ground", "fp": 2})
    for row in range(14):
        start, path = code(left + 1 + row % 2, top + row // 2), [code(left + 1 + row % 2, top + row // 2 + 1)]
        orders.append({"unit": unit(start, 6), "order": "Move", "path": path})
    while len(units) < 80:
        unit(chance.choice(places), chance.randint(2, 12))
    return name, hexes, units, orders


def found(path, scale):
    chance, across = random.Random(1), BLOCKS_ACROSS * (2 if scale % 2 == 0 else 1)
    realms = [realm(number, across, chance) for number in range(25 * scale)]
    data = {
        "ruleset": "fan-council",
        "factions": {name: {"rp": 100, "mp": 400, "provider": name == "faction 0"} for name, *_ in realms},
        "hexes": {place: entry for _, hexes, _, _ in realms for place, entry in hexes.items()},
        "units": {label: entry for _, _, units, _ in realms for label, entry in units.items()},
    }
    with Campaign.create(data, path) as campaign:
        for name, _, _, orders in realms:
            campaign.submit(name, orders)
    return len(realms), len(data["hexes"]), len(data["units"]), sum(len(orders) for *_, orders in realms)


def resolve(path):
    command = [sys.executable, "-m", "fracas", "campaign", "resolve", str(path), "--auto", "--seed", "1"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("the turn was not resolved")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    first = None
    with tempfile.TemporaryDirectory() as folder:
        for scale in parser.parse_args().scales:
            size = found(path := Path(folder, f"{scale}.fracas"), scale)
            before = path.stat().st_size
            seconds, megabytes = resolve(path)
            first = first or seconds
            counts = "{} factions, {:,} hexes, {:,} units, {:,} orders".format(*size)
            print(f"{counts}: {seconds:.2f} s, {megabytes:.0f} MB, {seconds / first:.1f} times the first")
            print(f"  The file grows by {(path.stat().st_size - before) / 10**6:.1f} MB.")


if __name__ == "__main__":
    main()
