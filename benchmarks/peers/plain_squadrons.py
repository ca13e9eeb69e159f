"""Simulate squadrons.toml. Usage: plain_squadrons.py TRIALS"""

import json
import sys
from collections import Counter
from random import randint

FACTS = "winner", "rounds", "ships.roci.status", "ships.anubis.losses.total", "ships.osiris.hits_taken"
ROUNDS = 6
RAIL_GUN, TORPEDO = 3, 4
TECHNOLOGY = ENGINEERING = 2
AMMO, SERIOUS_AT = 4, 7
COLLATERAL, HULL, MANEUVERABILITY, SENSORS, WEAPONS = range(5)
GUNS = "keel", "tube", "fore", "aft"


def roll(dice):
    total = 0
    for _ in range(dice):
        total += randint(1, 6)
    return total


def test(bonus):
    """The total and the Drama Die."""
    drama = randint(1, 6)
    return roll(2) + drama + bonus, drama


class Ship:
    def __init__(self, side, hull, sensors, leadership, piloting):
        self.side, self.hull, self.base_sensors = side, hull, sensors
        self.leadership, self.piloting = leadership, piloting
        self.losses, self.offline, self.active = [0] * 5, set(), True
        self.ammo, self.progress, self.hits_taken = AMMO, 0, 0
        self.evasive = self.on_target = self.ew = 0
        self.enemies, self.target = (), None

    @property
    def sensors(self):
        return self.base_sensors - self.losses[SENSORS]

    def command(self):
        a, b, drama = randint(1, 6), randint(1, 6), randint(1, 6)
        points = 1 + drama * (len({a, b, drama}) < 3) if a + b + drama + self.leadership >= 11 else 0
        self.evasive, self.on_target, self.ew = points // 3, points % 3 // 2, 0
        self.target = next((enemy for enemy in self.enemies if enemy.active), None)

    def stops(self, enemy, weapon):
        tn = 10 + enemy.sensors - self.ew
        if weapon == TORPEDO:
            pdcs = ("fore" not in self.offline) + ("aft" not in self.offline)
            if (pdcs == 2 or (pdcs == 1 and self.target in (enemy, None))) and roll(3) + self.sensors >= tn:
                return True
            tn += 2
        piloting = self.piloting - self.losses[MANEUVERABILITY] - 2 * ("reactor" in self.offline)
        return roll(3) + piloting >= tn + enemy.on_target - enemy.losses[WEAPONS]

    def take_hit(self, weapon, worn):
        damage = roll(weapon) - worn - max(0, roll(self.hull + self.evasive) - self.losses[HULL])
        dice_left = 2
        while damage > 0:
            kinds = range(4 if self.offline.issuperset(GUNS) else 5)
            room = sum(6 - self.losses[kind] for kind in kinds)
            system = next((name for name in (*GUNS, "reactor") if name not in self.offline), None)
            if dice_left == 2 and system and (damage >= SERIOUS_AT or room < 4):
                self.offline.add(system)
                damage, dice_left = damage - roll(2), 0
            elif dice_left and room >= 2:
                for _ in range(2):
                    self.losses[min(kinds, key=self.losses.__getitem__)] += 1
                damage, dice_left = damage - roll(1), dice_left - 1
            else:
                self.active, self.on_target = False, 0
                return

    def next_job(self):
        if self.offline:
            return next(name for name in ("reactor", *GUNS) if name in self.offline)
        return next((kind for kind in (MANEUVERABILITY, SENSORS, WEAPONS) if self.losses[kind]), None)

    def damage_control(self):
        total, drama = test(ENGINEERING)
        self.progress += drama if total >= 11 else 0
        while self.progress >= 5 and (job := self.next_job()):
            self.progress -= 5
            if job in self.offline:
                self.offline.remove(job)
            else:
                self.losses[job] -= 1
        if not self.next_job():
            self.progress = 0


def electronic_warfare(ships):
    results = [test(TECHNOLOGY + ship.sensors) for ship in ships]
    total, drama = best = max(results)
    if total >= 11 and results.count(best) == 1:
        ships[results.index(best)].ew = (drama + 1) // 2


def fight_round(ships, arriving):
    """Fight one round, and return the torpedoes launched in it."""
    active = [ship for ship in ships if ship.active]
    for ship in active:
        ship.command()
    electronic_warfare(active)
    attacks, launched = [], {}
    for ship in ships:
        if ship in arriving:
            attacks.append((ship, arriving[ship], TORPEDO))
        if ship.active and ship.target:
            if "keel" not in ship.offline:
                attacks.append((ship, ship.target, RAIL_GUN))
            if ship.ammo and "tube" not in ship.offline:
                ship.ammo -= 1
                launched[ship] = ship.target
    hits = [(to, weapon, by.losses[WEAPONS]) for by, to, weapon in attacks if not to.stops(by, weapon)]
    for ship, weapon, worn in hits:
        ship.hits_taken += 1
        if ship.active:
            ship.take_hit(weapon, worn)
    for ship in active:
        if ship.active and ship.next_job():
            ship.damage_control()
    return {by: to for by, to in launched.items() if to.active}


def fight():
    ships = roci, scirocco, anubis, osiris = (
        Ship("mars", hull=2, sensors=2, leadership=4, piloting=4),
        Ship("mars", hull=3, sensors=1, leadership=3, piloting=1),
        Ship("protogen", hull=2, sensors=3, leadership=2, piloting=3),
        Ship("protogen", hull=2, sensors=2, leadership=2, piloting=3),
    )
    roci.enemies, scirocco.enemies = (anubis, osiris), (osiris, anubis)
    anubis.enemies, osiris.enemies = (roci, scirocco), (scirocco, roci)
    rounds, torpedoes, sides = 0, {}, {"mars", "protogen"}
    while rounds < ROUNDS and (len(sides) == 2 or torpedoes):
        rounds += 1
        torpedoes = fight_round(ships, torpedoes)
        sides = {ship.side for ship in ships if ship.active}
    winner = sides.pop() if len(sides) == 1 else "none"
    status = "active" if roci.active else "crippled"
    return winner, rounds, status, sum(anubis.losses) + len(anubis.offline), osiris.hits_taken


def main(trials):
    counts = [Counter() for _ in FACTS]
    for _ in range(trials):
        for count, value in zip(counts, fight()):
            count[value] += 1
    rows = [[{"value": value, "p": n / trials} for value, n in sorted(count.items())] for count in counts]
    print(json.dumps({"facts": dict(zip(FACTS, rows))}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
