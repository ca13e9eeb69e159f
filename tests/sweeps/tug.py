"""A game whose true values are known. Each side adds up its might, and one roll decides it."""

from typing import Annotated

from pydantic import Field

from fracas import engine as e

TRAITS = {"tough": 3, "shiny": 0}


class UnitSpec(e.Model):
    side: Annotated[e.Name, e.Introduces("side")]
    might: e.Count = 1
    weapons: dict[str, e.Count] = Field(default={})
    traits: list[str] = Field(default=[])


class Scenario(e.ScenarioModel):
    units: dict[Annotated[e.Name, e.Defines("unit")], UnitSpec]
    #: Red's might counts so many times.
    slope: float = 1
    #: Past this, more might only gets in the way.
    crowding: int = 10_000
    stalls: bool = False


class Tug(e.Battle):
    seats = ("red", "blue")

    def __init__(self, scenario, context):
        self.state, self.stalls = e.State(), scenario.stalls
        self.winner, self.roll = self.state.part("winner", "none"), self.state.part("prize", 0)
        red, blue = (might_of(scenario, side) for side in self.seats)
        self.chances_in_100 = round(100 * chance_of(red * scenario.slope, blue))

    def fight(self, t):
        if not self.stalls:
            wins = t.roll(e.Check(e.Dice(1, 100), needs=101 - self.chances_in_100), "TG-1", "red", "The tug")
            t[self.winner] = "red" if wins else "blue"
            t[self.roll] = 10 * t.roll(e.Check(e.Dice(1), needs=4), "TG-2", "red", "The prize") if wins else 0

    def facts(self):
        return {"winner": lambda p: p[self.winner], "prize": lambda p: p[self.roll]}

    def view(self, p, seat):
        return []


def might_of(scenario, side):
    units = [unit for unit in scenario.units.values() if unit.side == side]
    whole = sum(unit.might + sum(unit.weapons.values()) + sum(map(TRAITS.get, unit.traits)) for unit in units)
    return max(1, min(whole, 2 * scenario.crowding - whole))


def chance_of(red, blue):
    return red**3 / (red**3 + blue**3)


RULESET = e.RuleSet("tests.sweeps", Scenario, Tug, e.ForceFormat("units"))


def tug(blue, **red):
    """Red's units by their names and might, against one of blue's."""
    units = {name: {"side": "red", "might": might} for name, might in red.items()}
    return {"ruleset": "tug", "units": units | {"enemy": {"side": "blue", "might": blue}}}
