"""The rulebook's tables, as data. Each is keyed by the lowest total of each row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from fracas.engine import Check, Dice, Lookup, Modifier, Table, Total, words
from fracas.rulesets.fan_council.rules.terms import (
    ORBITAL_TOKENS,
    Conclusion,
    Element,
    Order,
    Quality,
    Team,
    Token,
    Use,
)

T = TypeVar("T")

D4, D6, TWO_D6, D20 = Dice(1, 4), Dice(1), Dice(2), Dice(1, 20)


@dataclass(frozen=True, eq=False)
class Chart(Generic[T]):
    rows: Mapping[int, T]
    caption: Callable[[T], str] = words
    dice: Dice = TWO_D6

    def __call__(self, total: int) -> T:
        """The row for a modified total. One off either end reads the end row (FC-R2)."""
        return self.rows[max((lowest for lowest in self.rows if lowest <= total), default=min(self.rows))]

    def roll(self, *modifiers: Modifier) -> Lookup[T]:
        return Lookup(self.dice, modifiers, row=self, caption=self.caption)


def roll_amount(t: Table, dice: Dice, rule: str, seat: str | None, what: str, label: str = "") -> int:
    """So many FP, turns or the like, which no effect takes below 0."""
    return max(0, t.roll(Total(dice), rule, seat, what, label=label))


def as_percentage(total: int) -> int:
    return max(0, min(100, total))


def times_five(total: int) -> int:
    return as_percentage(5 * total)


class Row(NamedTuple):
    """A row of a combat table. Its letters: the Enemy Checks, the roller Checks, and Disrupts or Routs."""

    percent: int
    letters: str = ""
    #: The percentage by which guerillas grow.
    growth: int = 0

    def __str__(self) -> str:
        return f"{self.percent}% {self.letters}".rstrip()


#: FC-9
SIMPLE_RESOLUTION = Chart({
    2: Row(10, "EC"), 3: Row(15, "EC"), 4: Row(20), 5: Row(25), 6: Row(30), 7: Row(40), 8: Row(50, "C"),
    9: Row(55, "C"), 10: Row(60, "CD"), 11: Row(65, "CD"), 12: Row(70, "CR"), 13: Row(75, "CR"),
})  # fmt: skip

#: FC-32, FC-36
INTERDICTION = Chart({
    2: Row(0, "EC", growth=10), 3: Row(0, "EC", growth=5), 4: Row(5), 6: Row(10), 7: Row(15), 8: Row(20, "C"),
    9: Row(30, "C"), 10: Row(40, "CD"), 11: Row(60, "CD"), 12: Row(80, "CR"),
})  # fmt: skip

#: FC-10
EVENT_COUNT = Chart(
    {2: 0, 8: 1, 10: 2, 12: 3}, ("no event", "one event", "two events", "three events, or a forced retreat").__getitem__
)


class CriticalEvent(IntEnum):
    """FC-11, each by its total."""

    DISINTEGRATION = 2
    MAJOR_DAMAGE = 3
    ENCIRCLEMENT = 4
    HIGH_VALUE_PRISONER = 5
    COMMAND_BREAKDOWN = 6
    REPAIR_BAY_HEROICS = 7
    COMMANDER_EXPERIENCE = 8
    SUPPLIES_LOOTED = 9
    VIP_CASUALTY = 10
    LUCKY_SHOTS = 11
    HERO = 12


EVENT_CAPTIONS = {
    CriticalEvent.DISINTEGRATION: "Disintegration (double damage; the enemy rolls at -1 from now on)",
    CriticalEvent.MAJOR_DAMAGE: "Major Damage (the enemy drops a quality level)",
    CriticalEvent.ENCIRCLEMENT: "Encirclement (part of the enemy is captured)",
    CriticalEvent.HIGH_VALUE_PRISONER: "High-Value Prisoner (wins the next initiative)",
    CriticalEvent.COMMAND_BREAKDOWN: "Command Breakdown (the enemy's initiative is at -1 from now on)",
    CriticalEvent.REPAIR_BAY_HEROICS: "Repair Bay Heroics (double damage control)",
    CriticalEvent.COMMANDER_EXPERIENCE: "Commander Gains Experience (rolls at +1 from now on)",
    CriticalEvent.SUPPLIES_LOOTED: "Supplies Looted (takes the enemy's damage control)",
    CriticalEvent.VIP_CASUALTY: "VIP Casualty (the enemy rolls at -1 from now on)",
    CriticalEvent.LUCKY_SHOTS: "Lucky Shots (this exchange counts double for salvage)",
    CriticalEvent.HERO: "A Hero Is Born (+30% damage, a last stand, and the enemy must withdraw)",
}
BOARDING_EVENTS = (CriticalEvent.ENCIRCLEMENT, CriticalEvent.LUCKY_SHOTS)
CRITICAL_EVENTS = Chart({event.value: event for event in CriticalEvent}, EVENT_CAPTIONS.__getitem__)
NAVAL_CRITICAL_EVENTS = Chart(
    CRITICAL_EVENTS.rows, (EVENT_CAPTIONS | dict.fromkeys(BOARDING_EVENTS, "Boarding Opportunity")).__getitem__
)
ENCIRCLED = Chart({1: 5, 2: 10, 3: 15, 4: 20}, "{}%".format, D4)
VIP_FATE = Chart({1: "killed", 5: "captured"}, dice=D6)

#: FC-39
RAID_TRANSIT = Check(TWO_D6, needs=9)
RAID_DEFENSE = Chart(
    {2: 70, 3: 75, 4: 80, 5: 90, 6: 100, 9: 110, 10: 120, 11: 135, 12: 150}, "{}% of the raider's FP".format
)

#: FC-16
RAID_SALVAGE = Chart({2: 10, 3: 20, 4: 30, 5: 40, 6: 50, 7: 60, 8: 70, 9: 80, 10: 90, 11: 100}, "{}%".format)

#: FC-25
RAID_MINIMUM = {
    Element.HPG: Fraction(1, 4), Element.MF: Fraction(5, 2), Element.IC: Fraction(5, 2), Element.SY: Fraction(5),
    Element.PF: Fraction(5), Element.RS: Fraction(15, 2), Element.BLACKBOX_FACTORY: Fraction(10),
    Element.HPG_HUB: Fraction(10),
}  # fmt: skip
ELEMENTS_IN_SPACE = (Element.SY, Element.RS)
#: Turns offline; None is destroyed.
RAID_EFFECT: Chart[int | None] = Chart(
    {**{turns: turns for turns in range(2, 11)}, 11: None},
    lambda turns: f"offline for {turns} turns" if turns else "destroyed",
)

#: FC-29
BLOCKADE_RUNNING = Chart({2: Conclusion.CAUGHT, 8: Conclusion.TURNED_BACK, 11: Conclusion.SUCCESS})


class Disruption(NamedTuple):
    outcome: Conclusion
    #: RP lost at once; None is all of the hex's output.
    rp: int | None = 0
    rp_a_cycle: Fraction = Fraction(0)
    cycles: int = 0


#: FC-30
COMMERCE_DISRUPTION = Chart(
    {
        2: Disruption(Conclusion.CAUGHT),
        3: Disruption(Conclusion.FAILURE),
        10: Disruption(Conclusion.SUCCESS, 1, Fraction(1, 2), 3),
        11: Disruption(Conclusion.SUCCESS, 2, Fraction(1, 2), 6),
        12: Disruption(Conclusion.SUCCESS, None, Fraction(1), 6),
    },
    lambda row: row.outcome.value,
)
COMMERCE_RAIDER_CAUGHT = Chart({2: True, 3: False, 12: True}, ("unseen", "caught").__getitem__)

#: FC-50, FC-R23
TOKENS_FOR = {
    Use.DAMAGE_1D6: (Token.NUCLEAR, Token.CHEMICAL, *ORBITAL_TOKENS),
    Use.DAMAGE_2D6: (Token.NUCLEAR, *ORBITAL_TOKENS),
    Use.SHIP: (Token.NUCLEAR,),
    Use.STATION: (Token.NUCLEAR, Token.ORBITAL),
    Use.MEGAMEK: (Token.NUCLEAR,),
    Use.SABOTAGE: (Token.NUCLEAR, Token.CHEMICAL, *ORBITAL_TOKENS),
    Use.TERRORISM: (Token.NUCLEAR, Token.CHEMICAL, *ORBITAL_TOKENS),
    Use.BIOSPHERE: (Token.NUCLEAR, Token.CHEMICAL, Token.ORBITAL),
    Use.INFECT: (Token.BIOLOGICAL,),
}
STRIKE_DICE = {Use.DAMAGE_1D6: D6, Use.DAMAGE_2D6: TWO_D6}
USES_ON_A_UNIT = (*STRIKE_DICE, Use.SHIP)
TOKEN_MARKS = dict(zip(Token, "☢#ß◆◇⊽", strict=True))
#: Turns of terror, by the successes in one turn.
TERROR_TURNS = Chart({0: 0, 1: 3, 2: 5, 3: 7, 4: 8, 5: 9, 6: 10})


class Horror(NamedTuple):
    terrorized: bool = False
    adjacent: int = 0
    sabotage: bool = False
    biosphere: bool = False


#: FC-52
HORRORS_OF_WAR = Chart({
    2: Horror(), 10: Horror(True), 15: Horror(True, 1), 16: Horror(True, 2), 17: Horror(True, 3), 18: Horror(True, 4),
    19: Horror(True, 5), 20: Horror(True, 6), 21: Horror(True, 6, True), 26: Horror(True, 6, True, True),
})  # fmt: skip

#: FC-64
TEAM_SKILL = {Quality.REGULAR: -2, Quality.VETERAN: -1, Quality.ELITE: 0, Quality.HEROIC: 1, Quality.LEGENDARY: 2}

#: FC-65
ESCAPE_AND_EVASION = Chart({
    2: Team.CAPTURED, 3: Team.SURROUNDED, 4: Team.HEAVY_DAMAGE, 5: Team.MODERATE_DAMAGE, 6: Team.LIGHT_DAMAGE,
    7: Team.IDENTIFIED, 8: Team.SAFE,
})  # fmt: skip


class Finding(NamedTuple):
    """A row of a mission's table."""

    text: str
    #: The fact that it sets, to a fixed amount plus the total of so many d6.
    fact: str = ""
    amount: int = 0
    dice: int = 0
    terror: bool = False
    identified: bool = False
    #: Whether the row gives nothing, though it spares the team an escape.
    empty: bool = False


class MissionTable(NamedTuple):
    """Below its first row a mission fails, and a team must escape. With no rows there is no table."""

    rule: str
    cost: Fraction
    #: The total at which success starts (FC-R28); None is the scenario's `difficulty`, and 0 needs no roll.
    success: int | None
    rows: Mapping[int, Finding] = {}


_HALF = Fraction(1, 2)
INTELLIGENCE = {
    Order.PLANETARY_GARRISON_POSTING: MissionTable("FC-55", _HALF, 8, {
        8: Finding("the garrison's names"),
        9: Finding("the garrison's names and quality"),
        10: Finding("the garrison's names, quality and FP"),
        11: Finding("the garrison in full, and the names of units on their way"),
        12: Finding("the garrison in full, and the names and quality of units on their way"),
        13: Finding("the garrison in full, and the names, quality and FP of units on their way"),
    }),
    Order.INDUSTRIAL_ESPIONAGE: MissionTable("FC-56", Fraction(5), None),
    Order.OPERATIONAL_ORDERS: MissionTable("FC-57", Fraction(1), 8, {
        8: Finding("the order"), 10: Finding("the order and its target"),
        12: Finding("the order, its target and the flight path"),
    }),
    Order.VIP_LOCATION: MissionTable("FC-58", Fraction(5), 8, {
        8: Finding("where the VIP is"), 10: Finding("where the VIP is, and whether guarded"),
        12: Finding("where the VIP is, and by whom guarded"),
    }),
    Order.FORMATION_LOCATION: MissionTable("FC-59", _HALF, 8, {
        8: Finding("where the unit starts"), 10: Finding("where the unit starts and ends"),
        12: Finding("where the unit starts and ends, and a place for an ambush"),
    }),
    Order.DISSEMINATE_DOMESTIC_DISINFORMATION: MissionTable("FC-60", Fraction(5), None),
    Order.DISSEMINATE_FOREIGN_DISINFORMATION: MissionTable("FC-60", Fraction(5), None),
    Order.INVESTIGATION: MissionTable("FC-60", Fraction(5, 2), None),
    Order.TURN_AGENT: MissionTable("FC-61", Fraction(10), 10, {
        10: Finding("enemy operations count as a natural 4", "operations_turned", dice=1),
        11: Finding("enemy operations count as a natural 3", "operations_turned", dice=1),
        12: Finding("enemy operations count as a natural 2", "operations_turned", dice=1),
    }),
    Order.COUNTERINTELLIGENCE_OPERATIONS: MissionTable("FC-62", Fraction(5), 0),
}  # fmt: skip

_INJURIES = {
    8: Finding("the target is slightly hurt"),
    9: Finding("the target is injured", "vip_out_turns", 1),
    10: Finding("the target is badly injured", "vip_out_turns", dice=1),
}
SPECIAL_OPERATIONS = {
    Order.PROTECT_VIP: MissionTable("FC-66", _HALF, 0),
    Order.PROTECT_HEX_ELEMENT: MissionTable("FC-66", Fraction(1), 0),
    Order.DISRUPT_COMMUNICATIONS_TACTICAL: MissionTable("FC-67", Fraction(1), 10, {
        total: Finding(f"{percent}% of the enemy is out of position for a round", "disabled_percent", percent)
        for total, percent in ((10, 5), (11, 10), (12, 15), (13, 20))
    }),
    Order.DISRUPT_COMMUNICATIONS_STRATEGIC: MissionTable("FC-67", Fraction(5), 12, {
        9: Finding("the attack fails unnoticed", empty=True),
        11: Finding("the upload fails, but the HPG is destroyed", "element_destroyed", 1),
        12: Finding("the virus is sent, and the HPG is destroyed", "element_destroyed", 1),
    }),
    Order.DISRUPT_RESEARCH: MissionTable("FC-68", Fraction(15), 12, {
        10: Finding("the attempt fails, and the team is identified", identified=True, empty=True),
        12: Finding("the facility's next SP are lost, and the team is identified", identified=True),
        13: Finding("the facility's SP are stolen"),
        14: Finding("the project's SP are all stolen, and its owner loses half of its progress"),
    }),
    Order.DESTROY_SUPPLIES: MissionTable("FC-69", Fraction(2), 12, {
        12: Finding("15% of the enemy is out of action for the turn", "disabled_percent", 15),
    }),
    Order.SABOTAGE_HEX_ELEMENT: MissionTable("FC-70", Fraction(5), 8, {
        8: Finding("the facility is offline for 1d6 turns", "offline_turns", dice=1),
        9: Finding("the facility is offline for 2d6 turns", "offline_turns", dice=2),
        10: Finding("the facility is destroyed", "element_destroyed", 1),
    }),
    Order.ATTACK_ENEMY_SF_TEAM: MissionTable("FC-71", Fraction(5), None),
    Order.INCITE_REVOLT: MissionTable("FC-72", Fraction(25), 10, {
        total: Finding(f"{dice}d6 FP of rebels rise, and the hex is terrorized", "rebel_fp", dice=dice, terror=True)
        for total, dice in ((10, 1), (11, 2), (12, 4), (13, 8))
    }),
    Order.HEADHUNTING: MissionTable("FC-73", Fraction(10), 8, {
        8: Finding("the enemy drops a quality level for the turn"),
        12: Finding("the enemy drops a quality level for the turn, and its commander is killed", "vips_lost", 1),
    }),
    Order.TERRORISM: MissionTable("FC-74", Fraction(2), 10, {10: Finding("the hex is terrorized", terror=True)}),
    Order.ASSASSINATION: MissionTable("FC-75", Fraction(15), 11, {
        **_INJURIES, 11: Finding("the target is killed", "vips_lost", 1),
    }),
    Order.KIDNAPPING: MissionTable("FC-75", Fraction(15), 11, {
        **_INJURIES, 11: Finding("the target is kidnapped", "vips_lost", 1),
    }),
}  # fmt: skip
MISSIONS = INTELLIGENCE | SPECIAL_OPERATIONS

#: So many wings, companies, lances or ships, each by its name in the option `pirate_fp`.
Muster = tuple[tuple[str, int], ...]


def _of(**formations: int) -> Muster:
    return tuple(formations.items())


def _listed(muster: Muster) -> str:
    return ", ".join(f"{number} x {name.replace('_', ' ')}" for name, number in muster)


#: FC-77. A battalion is three companies (FC-R30).
STATION_LIGHT_AIR = Chart({
    2: _of(light_wing=2), 3: _of(light_wing=1, medium_wing=1), 5: _of(light_wing=2, medium_wing=1),
    7: _of(medium_wing=2), 8: _of(light_wing=1, medium_wing=1, heavy_wing=1), 10: _of(medium_wing=2, heavy_wing=1),
    12: _of(medium_wing=2, heavy_wing=2),
}, _listed)  # fmt: skip
STATION_HEAVY_AIR = Chart(
    {1: _of(medium_wing=3, heavy_wing=1), 4: _of(medium_wing=2, heavy_wing=2), 6: _of(heavy_wing=5)}, _listed, D6
)
STATION_HEAVY_AIR_AFTER_3055 = Chart({**STATION_HEAVY_AIR.rows, 6: _of(light_warship=2)}, _listed, D6)
STATION_DEFENDERS = Chart({
    2: _of(marine_infantry=1, light_lance=1), 3: _of(marine_infantry=2), 6: _of(marine_infantry=3),
    9: _of(marine_infantry=3, light_mechs=1), 12: _of(marine_infantry=6, light_mechs=1),
}, _listed)  # fmt: skip
STATION_DEFENDERS_AFTER_3055 = Chart({
    total: tuple((name.replace("marine_infantry", "battle_armor"), number) for name, number in muster)
    for total, muster in STATION_DEFENDERS.rows.items()
}, _listed)  # fmt: skip
GROUND_BASE_AIR = Chart({
    1: _of(light_wing=1), 2: _of(light_wing=2), 4: _of(light_wing=1, medium_wing=1),
    6: _of(light_wing=2, medium_wing=1),
}, _listed, D6)  # fmt: skip
GROUND_BASE_FORCES = Chart({
    2: _of(light_tanks=1, medium_tanks=1), 3: _of(light_tanks=1, medium_tanks=1, light_mechs=1),
    5: _of(medium_tanks=2, light_mechs=1), 7: _of(medium_tanks=3, medium_mechs=1),
    8: _of(medium_mechs=3, heavy_mechs=1), 10: _of(heavy_tanks=1, medium_mechs=3, assault_mechs=1),
    12: _of(heavy_tanks=3, medium_mechs=3, assault_mechs=1),
}, _listed)  # fmt: skip
