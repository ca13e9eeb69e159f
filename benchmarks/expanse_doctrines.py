"""How often `competent` beats `by-the-book` in the same ships. Usage: expanse_doctrines.py [BATTLES PER MATCH]

Each match is fought half with the competent side first in the file, and half with it second.
"""

import math
import sys

import fracas

GUNS = {"keel": "rail-gun", "tube": {"type": "torpedo", "ammo": 4}, "fore": "pdc", "aft": "pdc"}
FRIGATE = {"size": "large", "sensors": 2, "leadership": 3, "piloting": 3, "weapons": GUNS}
CREW = {role: {"role": role, "fortune": 20, "compartment": role} for role in ("captain", "pilot", "engineer")}
DESTROYER = FRIGATE | {"size": "huge", "piloting": 1}
MATCHES = {
    "frigates, Long range": ("long", [FRIGATE]),
    "frigates, Medium range": ("medium", [FRIGATE]),
    "frigates, Close range": ("close", [FRIGATE]),
    "frigates with named crew, Medium range": ("medium", [FRIGATE | {"crew": CREW}]),
    "a frigate and a destroyer each, Long range": ("long", [FRIGATE, DESTROYER]),
}
DOCTRINES = "competent", "by-the-book"
Z = 1.96


def scenario(band, squadron, doctrines):
    ships = {
        f"{doctrine}-{number}": ship | {"side": doctrine, "doctrine": doctrine}
        for doctrine in doctrines
        for number, ship in enumerate(squadron)
    }
    return {"ruleset": "expanse", "rounds": 20, "range": band, "ships": ships}


def share(count, battles):
    """With Wilson's 95% interval."""
    centre = (count + Z**2 / 2) / (battles + Z**2)
    spread = Z * math.sqrt(count * (battles - count) / battles + Z**2 / 4) / (battles + Z**2)
    return f"{count / battles:.1%} ({centre - spread:.1%} to {centre + spread:.1%})"


def main(battles):
    half = battles // 2
    print("| match | `competent` wins | `by-the-book` wins |\n|---|---|---|")
    for name, (band, squadron) in MATCHES.items():
        halves = [
            fracas.odds(scenario(band, squadron, seating), "winner", trials=half, seed=seed)
            for seed, seating in enumerate((DOCTRINES, DOCTRINES[::-1]))
        ]
        wins = (round(sum(odds.p("winner", doctrine) for odds in halves) * half) for doctrine in DOCTRINES)
        print(f"| {name} | {' | '.join(share(count, 2 * half) for count in wins)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
