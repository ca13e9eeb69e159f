"""A small border war, and a way to play its turns in memory with loaded dice."""

import copy
from collections import Counter
from fractions import Fraction

from fracas.fan_council_campaign.orders.review import review_sheet
from fracas.fan_council_campaign.orders.sheets import rows_of
from fracas.fan_council_campaign.rules.dice import TurnDice
from fracas.fan_council_campaign.rules.sequence import play
from fracas.fan_council_campaign.rules.turn import Turn, Waiting
from fracas.fan_council_campaign.storage.records import record_of
from fracas.fan_council_campaign.world import knowledge
from fracas.fan_council_campaign.world.loading import load_world
from fracas.files.documents import Document

# Red holds 0303 to 0403, and blue 0503 to 0803: row 3 runs straight across. Their ICs are 4 hexes apart.
BORDER = {
    "ruleset": "fan-council",
    "options": {"initiative": False, "critical_events": 0},
    "factions": {"red": {"rp": 100, "mp": 200}, "blue": {"rp": 100, "mp": 200}, "star": {"provider": True, "rp": 50}},
    "hexes": {
        "0303": {"owner": "red", "world": "national-capital", "rp": 10, "elements": ["ic", "pf", "mf", "sy"]},
        "0403": {"owner": "red", "world": "member", "rp": 2},
        "0503": {"owner": "blue", "world": "control", "rp": 4, "elements": ["mf"]},
        "0603": {"owner": "blue", "world": "member", "rp": 1},
        "0703": {"owner": "blue", "world": "national-capital", "rp": 10, "elements": ["ic", "pf"]},
        "0803": {"owner": "blue", "world": "member"},
    },
}
RED_INCOME, BLUE_INCOME = 12, 15


def merged(base, changes):
    """A change of None takes the entry out."""
    result = copy.deepcopy(base)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = merged(result[key], value)
        elif value is None:
            del result[key]
        else:
            result[key] = value
    return result


def unit(faction, hex, fp, type="ground", **more):
    return {"faction": faction, "hex": hex, "fp": fp, "type": type, **more}


def team(faction, hex, quality="elite", **more):
    return unit(faction, hex, 0, "special-forces", quality=quality, **more)


def row(order, unit="", target="", path="", **more):
    return {"order": order, "unit": unit, "target": target, "path": path, **more}


def two(*totals):
    """The faces of 2d6 that make each of these totals."""
    return [face for total in totals for face in (total // 2, total - total // 2)]


class Loaded:
    def __init__(self, faces, fair):
        self._faces, self._fair = faces, fair

    def draw(self, dice):
        if len(self._faces) < dice.number:
            return self._fair.draw(dice)
        return tuple(self._faces.pop(0) for _ in range(dice.number))

    def faces(self, throw):
        return self.draw(throw.roll.dice)


class LoadedDice(TurnDice):
    """A stream whose name holds a key of the script rolls that key's faces first."""

    def __init__(self, turn, script, secret):
        super().__init__(secret, turn)
        self.script = {key: list(faces) for key, faces in script.items()}

    def stream(self, scope, *, in_the_open=False):
        faces = next((faces for key, faces in self.script.items() if key in scope), [])
        return Loaded(faces, super().stream(scope, in_the_open=in_the_open))


def holdings(world):
    held = Counter()
    for name, faction in world.factions.items():
        held[name, "rp"], held[name, "salvage"] = faction.rp, faction.salvage
    for piece in world.units.values():
        held[piece.faction, "fp"] += piece.fp
        held.update({(piece.faction, token.value): number for token, number in piece.tokens.items()})
    return held


class War:
    secret = "a secret"

    def __init__(self, **changes):
        self.world = load_world(Document("", "", merged(BORDER, changes)), None)

    def review(self, faction, *rows):
        return review_sheet(self.world, faction, rows_of(rows, "")[0])

    def refusals(self, faction, *rows):
        return [(fault.line, fault.rule) for fault in self.review(faction, *rows).faults]

    def play(self, dice=None, answers=None, **sheets):
        """Every sheet must be legal, and every loaded die used. With `answers`, people take the decisions."""
        for faction, rows in sheets.items():
            assert self.review(faction, *rows).faults == []
        return self.resolve(sheets, dice, answers)

    def resolve(self, sheets, dice=None, answers=None):
        """Every RP, FP and token that comes or goes must be in the ledger."""
        books = holdings(self.world)
        loaded = LoadedDice(self.world.turn, dice or {}, self.secret)
        self.turn = Turn(
            self.world if answers is None else self.world.model_copy(deep=True),
            loaded,
            answers or {},
            auto=answers is None,
        )
        try:
            play(self.turn, {faction: rows_of(rows, "")[0] for faction, rows in sheets.items()})
        except Waiting:
            return self
        assert not any(loaded.script.values()), f"unused dice: {loaded.script}"
        self.world, self.record = self.turn.world, record_of(self.turn, "")
        for posting in self.record.ledger:
            books[posting.faction, posting.book] += posting.amount * (posting.book != "mp")
        assert books == holdings(self.world)
        return self

    def heard(self, seat=None):
        lines = (line for line in self.record.lines if line.reaches(seat))
        return "\n".join(" ".join((line.text, *map(" ".join, line.table))) for line in lines)

    def facts(self, seat=None):
        return knowledge.facts(self.world, seat)

    def __getitem__(self, fact):
        return self.facts()[fact]

    def earned(self, faction):
        """In the last turn."""
        return float(self.world.factions[faction].rp - self.record.opening[faction])

    def spent_mp(self, faction):
        return -sum((p.amount for p in self.record.ledger if (p.faction, p.book) == (faction, "mp")), Fraction())

    def where(self, *names):
        return [self.world.units[name].hex for name in names]
