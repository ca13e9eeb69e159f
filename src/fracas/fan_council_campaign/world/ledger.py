"""Every change to RP, FP, salvage and tokens goes through here, and is entered in the turn's ledger."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from fracas.fan_council_campaign.world.names import signed, unused
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.terms import Stance
from fracas.fan_council_campaign.world.values import ZERO
from fracas.rulesets.fan_council.rules.terms import Token, UnitType
from fracas.rulesets.fan_council.scenario.fields import MAX_TOKENS


class Posting(NamedTuple):
    faction: str
    #: `rp`, `mp`, `fp`, `salvage`, or a kind of token.
    book: str
    amount: Fraction
    rule: str
    reason: str


class Books:
    def __init__(self, world: World) -> None:
        self._world = world
        self.ledger: list[Posting] = []
        self._rank = {name: place for place, name in enumerate(world.units)}
        self._at: dict[str, set[str]] = {}
        for name, unit in world.units.items():
            self._at.setdefault(unit.hex, set()).add(name)

    def enter(self, faction: str, book: str, amount: Fraction | int, rule: str, reason: str) -> None:
        if amount:
            self.ledger.append(Posting(faction, book, Fraction(amount), rule, reason))

    def pay(self, faction: str | None, rp: Fraction, rule: str, reason: str) -> None:
        """Into its treasury, or out of it."""
        if faction in self._world.factions:
            self._world.factions[str(faction)].rp += rp
            self.enter(str(faction), "rp", rp, rule, reason)

    def bank(self, faction: str, fp: Fraction, rule: str, reason: str) -> None:
        if faction in self._world.factions:
            self._world.factions[faction].salvage += fp
            self.enter(faction, "salvage", fp, rule, reason)

    def units_at(self, name: str) -> dict[str, Unit]:
        """In the file's order, which is their loss order."""
        units, names = self._world.units, sorted(self._at.get(name, ()), key=self._rank.__getitem__)
        return {key: units[key] for key in names if units[key].exists}

    def move(self, name: str, to: str) -> None:
        unit = self._world.units[name]
        if unit.hex != to:
            self._at[unit.hex].discard(name)
            self._at.setdefault(to, set()).add(name)
            unit.hex, unit.stance = to, Stance.OPEN if unit.exists else unit.stance

    def set_fp(self, name: str, fp: Fraction, rule: str, reason: str) -> None:
        unit = self._world.units[name]
        self.enter(unit.faction, "fp", fp - unit.fp, rule, f"{name}: {reason}")
        unit.fp = fp
        if unit.hull is not None and unit.restore_to is None:
            unit.hull = min(unit.hull, fp)

    def add_tokens(self, name: str, token: Token, number: int, rule: str, reason: str) -> None:
        unit = self._world.units[name]
        number = min(number, MAX_TOKENS - unit.tokens.get(token, 0))
        self.enter(unit.faction, token.value, number, rule, f"{name}: {reason}")
        held = unit.tokens | {token: unit.tokens.get(token, 0) + number}
        unit.tokens = {kind: held[kind] for kind in Token if held.get(kind)}
        unit.recipes = unit.recipes[max(0, len(unit.recipes) - unit.tokens.get(Token.BIOLOGICAL, 0)) :]

    def pass_token(self, giver: str, taker: str, token: Token, rule: str, reason: str) -> None:
        """A biological token takes its recipe along."""
        units = self._world.units
        recipe = units[giver].recipes[:1] if token == Token.BIOLOGICAL else []
        units[giver].recipes = units[giver].recipes[len(recipe) :]
        self.add_tokens(giver, token, -1, rule, reason)
        units[taker].recipes = units[taker].recipes + recipe
        self.add_tokens(taker, token, 1, rule, reason)

    def enlist(self, name: str, unit: Unit, rule: str, reason: str) -> str:
        """Gives the name that the new unit has."""
        name = unused(signed(name, unit.faction), self._world.units)
        self._world.units[name], self._rank[name] = unit, len(self._rank)
        self._at.setdefault(unit.hex, set()).add(name)
        self.enter(unit.faction, "fp", unit.fp, rule, f"{name}: {reason}")
        return name

    def rename(self, new: Callable[[str], str]) -> None:
        """Every unit keeps its place in the loss order."""
        self._world.units = {new(name): unit for name, unit in self._world.units.items()}
        self._rank = {new(name): rank for name, rank in self._rank.items()}
        self._at = {where: set(map(new, names)) for where, names in self._at.items()}

    def stockpile(self, faction: str, where: str) -> str:
        """The faction's stockpile in a hex, which is started if it has none (FC-115)."""
        for name, unit in self.units_at(where).items():
            if unit.faction == faction and unit.type == UnitType.STOCKPILE:
                return name
        empty = Unit(faction=faction, hex=where, fp=ZERO, type=UnitType.STOCKPILE)
        # The name goes wherever it does, and must not carry the place of a hidden world along.
        name = "Stockpile" if self._world.at(where).hidden else f"Stockpile {where}"
        return self.enlist(name, empty, "FC-115", "started")

    def hand_over(self, name: str, faction: str, rule: str, reason: str) -> None:
        unit = self._world.units[name]
        held = {"fp": unit.fp} | {token.value: Fraction(number) for token, number in unit.tokens.items()}
        for book, amount in held.items():
            self.enter(unit.faction, book, -amount, rule, f"{name}: {reason}")
            self.enter(faction, book, amount, rule, f"{name}: {reason}")
        unit.faction = faction

    def destroy(self, name: str, rule: str, reason: str) -> None:
        """It stays on the rolls with no FP, so that its facts keep a value."""
        unit = self._world.units[name]
        self.set_fp(name, ZERO, rule, reason)
        for token, number in list(unit.tokens.items()):
            self.add_tokens(name, token, -number, rule, reason)
        unit.stance, unit.hull, unit.restore_to, unit.marines = Stance.DESTROYED, None, None, ZERO

    def absorb(self, host: str, guest: str, whole: Unit, rule: str) -> None:
        """The host becomes `whole`, and the guest leaves the rolls."""
        unit, gone = self._world.units[host], self._world.units.pop(guest)
        self._at[gone.hex].discard(guest)
        self.enter(unit.faction, "fp", -gone.fp, rule, f"{guest}: merged into {host}")
        self.enter(unit.faction, "fp", whole.fp - unit.fp, rule, f"{host}: takes in {guest}")
        self._world.units[host] = whole

    def strike_off(self, name: str, rule: str, reason: str) -> None:
        self.destroy(name, rule, reason)
        self._at[self._world.units.pop(name).hex].discard(name)
