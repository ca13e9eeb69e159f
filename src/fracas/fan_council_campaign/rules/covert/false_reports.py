"""False intelligence (FC-118, FC-R134).

It is a report that a success could have brought back, in some campaign that agrees with all that the spy knows.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import product

from fracas.fan_council_campaign.orders.order import Command, Kind, Operation, Order
from fracas.fan_council_campaign.rules.covert.dossiers import TURNS_REMEMBERED, Dossier, Subject, team_at, turn_asked
from fracas.fan_council_campaign.rules.covert.secrecy import handicap_on
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.knowledge import factions_known, known_as, sightings
from fracas.fan_council_campaign.world.names import serial, signed
from fracas.fan_council_campaign.world.pieces import Activity, Sighting
from fracas.names import folded
from fracas.rulesets.fan_council.rules.attempts import PROTECTION, interdiction_penalties
from fracas.rulesets.fan_council.rules.findings import HIGHEST_LOW_ROLL
from fracas.rulesets.fan_council.rules.tables import TOKEN_MARKS
from fracas.rulesets.fan_council.rules.terms import Quality, Token, UnitOrder, UnitType, caption

_NATURALS = [sum(faces) for faces in product(range(1, 7), repeat=2) if sum(faces) > HIGHEST_LOW_ROLL]
_FORMATIONS = ("Guards", "Lancers", "Hussars", "Rangers", "Fusiliers", "Dragoons", "Militia", "Regulars", "Cavalry")
_QUALITIES = (Quality.GREEN, Quality.REGULAR, Quality.REGULAR, Quality.VETERAN, Quality.ELITE)
_ATTACKS = (Operation.RESOURCE_RAID, Operation.RECON_RAID, Operation.BATTLE, Operation.INVASION)
#: The hexes that a unit is taken to cover in a turn.
_PACE = 3


class Forger:
    """Invents one false report. `modifier` is the sum of those on the spy's roll."""

    def __init__(self, t: Turn, order: Order, scope: str, modifier: int) -> None:
        self._t, self._world, self._order, self._modifier = t, t.world, order, modifier
        self._chance = t.turn_dice.invention(scope)
        self.any_of = self._chance.any_of
        self._names: set[str] = set()

    def total(self, needs: int) -> int | None:
        """A total that the roll could have come to. With None it could not have succeeded, and so seems to fail."""
        totals = [natural + self._modifier for natural in _NATURALS if natural + self._modifier >= needs]
        return self.any_of(totals) if totals else None

    def dossier(self) -> Dossier | None:
        """Ask for this before the `total`, which must suit the owner and the guard that it invents."""
        order = self._order
        if order.kind == Operation.VIP_LOCATION:
            return self._of_a_vip()
        if not order.target and order.kind != Operation.FORMATION_LOCATION:
            return self._of_a_hex()
        seen = self._known.get(known_as(order.target, self._known) or "")
        if seen and seen.fp == 0:
            return None  # The spy saw it destroyed.
        owner = self._suppose_owner(seen)
        start = order.hex or self.any_of(self._haunts(owner, seen))
        return Dossier([self._subject(order.target or team_at(order.hex), owner, start, seen)])

    @cached_property
    def _known(self) -> dict[str, Sighting]:
        return sightings(self._world, self._order.faction)

    def _owner_of(self, name: str) -> str | None:
        return self._world.seen_by(self._order.faction, name).owner

    def _suppose_owner(self, seen: Sighting | None) -> str | None:
        """Whose the target is: as last seen, or as its name suggests, or else anybody's."""
        order = self._order
        others = [name for name in factions_known(self._world, order.faction) if name != order.faction]
        words = {folded(word) for word in order.target.split()}
        holders = {self._owner_of(name) for name in self._world.hexes}
        likely = [name for name in others if folded(name) in words] or [name for name in others if name in holders]
        owner = (seen and seen.faction) or self.any_of(likely or [None])
        self._limit(owner)
        return owner

    def _limit(self, owner: str | None, penalty: int = 0) -> None:
        handicap = sum(amount for amount, _ in interdiction_penalties(handicap_on(self._t, self._order, owner)))
        self._modifier = min(self._modifier, self._order.bonus + handicap - penalty)

    def _reach(self, seen: Sighting) -> int:
        """How far it could be by now. It may have withdrawn from the fight in which it was seen."""
        return 0 if seen.type == UnitType.MILITIA else _PACE * max(0, turn_asked(self._t, self._order) - seen.turn)

    def _haunts(self, owner: str | None, seen: Sighting | None) -> list[str]:
        worlds = sorted(name for name in self._world.hexes if owner and self._owner_of(name) == owner)
        if seen and (last := seen.hex):
            return [name for name in worlds if self._world.grid.distance(last, name) <= self._reach(seen)] or [last]
        return worlds or [name for name in sorted(self._world.hexes) if self._owner_of(name)] or ["0101"]

    def _of_a_vip(self) -> Dossier:
        owner, guard = self._suppose_owner(None), ""
        where = self.any_of(self._haunts(owner, None))
        if self._chance.below(0.4):
            bought = self.any_of((0, 0, 0, 1, 2))
            guard = f"{self._new_name(owner, 'Team')} at +{bought}"
            self._limit(owner, PROTECTION + bought)
        return Dossier(vip=Activity(turn=turn_asked(self._t, self._order), start=where, end=where, guard=guard))

    def _of_a_hex(self) -> Dossier:
        order = self._order
        place = self._world.seen_by(order.faction, order.hex)
        owner = place.owner if place.owner != order.faction else None
        dossier = Dossier(list(self._force(owner, order.hex, self.any_of((0, 1, 1, 2, 2, 3) if owner else (0, 0, 1)))))
        if place.blockade not in (None, order.faction):
            dossier.units += self._force(place.blockade, order.hex, 1, stays=True)
        if "departing" in order.options:
            dossier.travellers = [unit for unit in dossier.units if unit.doings[0].end != order.hex]
        else:
            nearby = self.any_of(list(self._world.grid.ring(order.hex)))
            dossier.travellers = list(self._force(owner, nearby, self.any_of((0, 0, 0, 1, 1, 2))))
        return dossier

    def _force(self, owner: str | None, where: str, size: int, *, stays: bool = False) -> Iterator[Subject]:
        """Units that the spy has seen and that could be there, and others that it has never heard of."""
        for _ in range(size):
            nearby = [
                name
                for name, seen in self._known.items()
                if name not in self._names and name not in self._world.covers and seen.fp != 0 and seen.hex
                and seen.faction in (None, owner) and self._world.grid.distance(seen.hex, where) <= self._reach(seen)
            ]  # fmt: skip
            name = self.any_of(nearby) if nearby and self._chance.below(0.7) else self._new_name(owner, "Ground")
            self._names.add(name)
            yield self._subject(name, owner, where, self._known.get(name), moves=not stays)

    def _new_name(self, owner: str | None, kind: str) -> str:
        """In the style of a campaign file, or of a unit that has since been built."""
        while True:
            if owner and self._t.number > 1 and self._chance.below(0.25):
                name = signed(next(serial(kind, str(self._chance.random()))), owner)
            else:
                number = self.any_of(("1st", "2nd", "3rd", *(f"{number}th" for number in range(4, 20))))
                nation = self.any_of(("", (owner or "").title()))
                name = " ".join(filter(None, (number, nation, self.any_of(_FORMATIONS))))
            if name not in self._names and name not in self._known and not self._t.is_own(name, self._order.faction):
                return name

    def _subject(self, name: str, owner: str | None, start: str, seen: Sighting | None, moves: bool = True) -> Subject:
        turn = turn_asked(self._t, self._order)
        moves = moves and not (seen and seen.type == UnitType.MILITIA)
        doings = [self._doing(turn, owner, start) if moves else Activity(turn=turn, start=start, end=start)]
        for earlier in range(turn - 1, max(0, self._t.number - TURNS_REMEMBERED - 1), -1):
            end = doings[-1].start
            came_from = self.any_of([end, end, end, *self._next_door(end, owner, own=True)[:2]]) if moves else end
            doings.append(Activity(turn=earlier, start=came_from, end=end))
        if seen and seen.quality and seen.fp:
            return Subject(name, seen.tokens, seen.quality, seen.fp + self.any_of((0, 0, 0, 1, 2)), doings)
        token = TOKEN_MARKS[self.any_of((Token.CHEMICAL, Token.NUCLEAR))] * (self._chance.below(0.1))
        fp = self.any_of(range(1, 31)) - Fraction(self.any_of((0, 0, 0, 1, 2, 3)), 4)
        quality = (seen and seen.quality) or self.any_of(_QUALITIES)
        return Subject(name, seen.tokens if seen else token, quality, fp, doings)

    def _next_door(self, name: str, owner: str | None, *, own: bool) -> list[str]:
        places = ((near, self._world.seen_by(self._order.faction, near)) for near in self._world.grid.ring(name))
        return [near for near, place in places if place.world and not place.blockade and (place.owner == owner) == own]

    def _doing(self, turn: int, owner: str | None, start: str) -> Activity:
        """A legal order: to stand, to move among the owner's worlds, or to attack one that is next to them."""
        path = [start]
        for _ in range(self.any_of((0, 0, 0, 1, 1, 2, 3, 4))):
            if onward := [name for name in self._next_door(path[-1], owner, own=True) if name not in path]:
                path.append(self.any_of(onward))
        # The spy would know of an attack on itself by the time that it reads this.
        foreign = self._next_door(path[-1], owner, own=False)
        prey = [name for name in foreign if self._owner_of(name) != self._order.faction]
        kind: Kind | None = Command.MOVE if path[1:] else self.any_of((None, None, UnitOrder.DEFENSE))
        if prey and self._chance.below(0.3):
            kind = self.any_of(_ATTACKS)
            path.append(self.any_of(prey))
        has_withdrawn = kind in _ATTACKS and turn < self._t.number
        doing = Activity(turn=turn, start=start, end=path[-2 if has_withdrawn else -1], path=path[1:])
        if kind:
            doing.order, doing.target = caption(kind), path[-1]
        return doing
