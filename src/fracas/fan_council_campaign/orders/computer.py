"""Orders for a faction whose player is away. They are written from what that faction knows, and are always legal."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from fracas.fan_council_campaign.orders.checks.marches import reach
from fracas.fan_council_campaign.orders.order import Operation
from fracas.fan_council_campaign.orders.review import review_sheet
from fracas.fan_council_campaign.orders.sheets import rows_of
from fracas.fan_council_campaign.world.knowledge import sightings
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.routes import Routes
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Facility
from fracas.fan_council_campaign.world.values import Chance, shown
from fracas.rulesets.fan_council.rules.terms import NAVAL_TYPES, Movement, Token, UnitType, caption
from fracas.rulesets.fan_council.scenario.checks import RAID_LIMIT

Row = dict[str, str]

#: What it takes a world to be held by, until it has seen better.
_UNSEEN_GARRISON = 6
_MISSIONS = (Operation.SABOTAGE_HEX_ELEMENT, Operation.TERRORISM, Operation.DISRUPT_COMMUNICATIONS_STRATEGIC)


def computer_orders(world: World, faction: str, units: dict[str, Unit] | None = None) -> list[Row]:
    planner = _Planner(world, faction, world.units_of(faction) if units is None else units)
    rows = [*planner.dealings(), *planner.manoeuvres(), *planner.spending()]
    # Dropping a row can free what a later one needs, or take away what it leant on.
    while faulty := {fault.line for fault in review_sheet(world, faction, rows_of(rows, "")[0], planner.units).faults}:
        rows = [row for number, row in enumerate(rows, start=1) if number not in faulty]
    return rows


class _Planner:
    def __init__(self, world: World, name: str, units: dict[str, Unit]) -> None:
        self.world, self.name, self.units, self.faction = world, name, units, world.factions[name]
        self._chance = Chance(f"{world.turn} {name}")
        self.home = list(world.territory(name))
        self.enemy_fp: dict[str, Fraction] = defaultdict(Fraction)
        for seen in sightings(world, name).values():
            if seen.hex and seen.turn >= world.turn - 3 and seen.faction not in self.faction.allies:
                self.enemy_fp[seen.hex] += _UNSEEN_GARRISON if seen.fp is None else seen.fp
        self._taken: set[str] = set()
        self._routes = Routes(world, name)
        #: The units that leave their hexes, and so are not there to be built up.
        self._away: set[str] = set()

    def _is_prey(self, name: str) -> bool:
        place = self.world.seen_by(self.name, name)
        neutral = place.owner is not None and self.world.factions[place.owner].provider
        return bool(place.world) and not neutral and not self.world.are_friends(self.name, place.owner)

    def _prey(self, unit: Unit, radius: int) -> list[str]:
        return [name for name in self.world.grid.within(unit.hex, radius) if self._is_prey(name)]

    def _march(self, name: str, order: str, to: str, **more: str) -> Row:
        path = self.world.grid.route(self.units[name].hex, to, self._is_prey)
        return {"unit": name, "order": order, "target": to, "path": " ".join(path), **more}

    def dealings(self) -> Iterator[Row]:
        """It takes any offer of trade, and no alliance."""
        for offer in self.world.offers:
            if offer.to == self.name and offer.rp and not self._routes.for_message(self.name, offer.by):
                yield {"order": "Trade", "target": offer.by, "rp": shown(offer.rp)}

    def manoeuvres(self) -> Iterator[Row]:
        """It sends nothing into a blockade but a fleet that comes to fight it."""
        for row in self._plans():
            unit, path = self.units[row["unit"]], row.get("path", "").split()
            way = [unit.hex, *(path[:-1] if row["order"] in ("Naval Engagement", "Blockade") else path)]
            if not path or unit.is_team or not self._routes.blockade_on(self.name, way):
                self._away.update([row["unit"]] * bool(path))
                yield row

    def _plans(self) -> Iterator[Row]:
        invading = {invasion.hex for invasion in self.world.invasions if invasion.attacker == self.name}
        for name, unit in self.units.items():
            if unit.restore_to is not None:
                yield {"unit": name, "order": "Salvage"}
            elif unit.hex in invading or unit.is_hiding:
                continue
            elif unit.prize or unit.rebuilding:
                yield from self._go_home(name, Facility.PF)
            elif unit.is_team:
                yield from self._mission(name, unit)
            elif unit.moves != Movement.STATIC and unit.fp and not self.faction.provider:
                yield from self._campaign(name, unit)

    def _go_home(self, name: str, facility: Facility | None = None) -> Iterator[Row]:
        unit, grid = self.units[name], self.world.grid
        havens = [key for key in self.home if not facility or self.world.hexes[key].working(facility)]
        if havens and unit.hex not in havens:
            to = min(havens, key=lambda key: grid.distance(unit.hex, key))
            path = grid.route(unit.hex, to, self._is_prey)[: reach(self.world, unit)]
            yield {"unit": name, "order": "Move", "path": " ".join(path)}

    def _mission(self, name: str, team: Unit) -> Iterator[Row]:
        if (targets := self._prey(team, 3)) and self._chance.below(0.5):
            mission, target, bonus = map(self._chance.any_of, (_MISSIONS, targets, "001"))
            yield self._march(name, caption(mission), target, bonus=bonus)

    def _campaign(self, name: str, unit: Unit) -> Iterator[Row]:
        targets = [key for key in self._prey(unit, 2) if key not in self._taken]
        if not targets or not self._chance.below(0.5):
            yield from self._stand_by(name, unit)
            return
        target = self._chance.any_of(targets)
        odds = unit.fp / (self.enemy_fp.get(target) or _UNSEEN_GARRISON)
        if self.world.is_pirate(self.name):
            order = "Resource Raid"
        elif unit.type == UnitType.GROUND and odds >= 1.5:
            order = "Invasion"
        elif unit.type == UnitType.GROUND and unit.fp <= RAID_LIMIT:
            order = self._chance.any_of(("Resource Raid", "Resource Raid", "Recon Raid"))
        elif unit.type in NAVAL_TYPES:
            order = self._chance.any_of(("Naval Engagement", "Blockade", "Commerce Disruption", "Naval Recon"))
        else:
            order = "Battle"
        self._taken.add(target)
        yield self._march(name, order, target)
        if order == "Invasion" and unit.tokens.get(Token.CHEMICAL) and self._chance.below(0.3):
            yield {"unit": name, "order": "Token Strike", "item": "chemical", "options": "use=sabotage"}

    def _stand_by(self, name: str, unit: Unit) -> Iterator[Row]:
        place = self.world.seen_by(self.name, unit.hex)
        nearby = [key for key in self.world.grid.ring(unit.hex) if key in self.home]
        if place.owner != self.name and place.blockade != self.name:
            yield from self._go_home(name)
        elif nearby and unit.type == UnitType.WARSHIP and place.owner == self.name:
            yield {"unit": name, "order": "Patrol", "target": self._chance.any_of(nearby)}
        elif nearby and not self._prey(unit, 1) and place.owner == self.name and self._chance.below(0.6):
            order = self._chance.any_of(("Move", "Move", "Defensive Ready Reserve"))
            yield self._march(name, order, self._chance.any_of(nearby))

    def spending(self) -> Iterator[Row]:
        for key in self.world.hexes if self.faction.provider else ():
            if self.world.seen_by(self.name, key).hpg_destroyed:
                yield {"order": "Build", "target": key, "item": "hpg"}
        if not self.home:
            return
        border = sorted({near for key in self.home for near in self.world.grid.ring(key) if self._is_prey(near)})
        if border:
            target, bonus = map(self._chance.any_of, (border, "012"))
            yield {"order": "Planetary Garrison Posting", "target": target, "bonus": bonus}
        if any(lead.stage in ("prisoners", "cluster") for lead in self.faction.leads):
            yield {"order": "Investigation", "target": "pirates"}
        yield from self._build()
        if self.faction.rp > 40:
            yield {"order": "Research", "item": next(iter(self.faction.research), f"Programme {self.world.turn}")}
        if self.faction.rp > 60 and self._chance.below(0.3):
            target = self._chance.any_of(self.home)
            yield {"order": "Build", "target": target, "item": "team", "options": "quality=veteran"}

    def _build(self) -> Iterator[Row]:
        """It builds up what it has before it raises more."""
        staying = {name: unit for name, unit in self.units.items() if name not in self._away}
        troops = [name for name, unit in staying.items() if unit.type == UnitType.GROUND and unit.hex in self.home]
        budget = int(self.faction.rp // 2 + self.faction.salvage)
        for _ in range(min(3, budget // 4)):
            if troops and (len(self.units) > 2 * len(self.home) or self._chance.below(0.6)):
                yield {"unit": self._chance.any_of(troops), "order": "Build", "fp": "4"}
            else:
                target, item = map(self._chance.any_of, (self.home, ("ground", "ground", "aero")))
                yield {"order": "Build", "target": target, "item": item, "fp": "4"}
        if troops and self.faction.rp > 50 and self._chance.below(0.3):
            yield {"unit": self._chance.any_of(troops), "order": "Build", "item": "chemical"}
