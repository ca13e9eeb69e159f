"""The pieces of an operation, and the parts of them that change. All FP here are in quarters."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from fracas.engine import Board, Effects, Part, State, Tally
from fracas.rulesets.fan_council.rules.arithmetic import Scaled, Share, scaled, share
from fracas.rulesets.fan_council.rules.fighting import Fighting
from fracas.rulesets.fan_council.rules.tables import MissionTable
from fracas.rulesets.fan_council.rules.terms import Conclusion, Order, Prisoners, Quality, Team, Token, UnitType, Use
from fracas.rulesets.fan_council.scenario.fields import (
    MAX_LISTED,
    MissionModel,
    Options,
    Scenario,
    SideOrders,
    UnitModel,
)

NOBODY = "none"


class Ship(StrEnum):
    NONE = "none"
    AFLOAT = "afloat"
    CAPTURED = "captured"
    SALVAGEABLE = "salvageable"
    LOST = "lost"
    #: Destroyed, and yet to be surveyed (FC-45).
    WRECKED = "wrecked"
    WRECKED_IN_MEGAMEK = "wrecked-in-megamek"


class Post(StrEnum):
    HERE = "here"
    #: A reserve or a patrol that has not come.
    WAITING = "waiting"
    GONE = "gone"


class Condition(NamedTuple):
    quarters: int
    #: How many of those quarters are the ship itself.
    hull: int
    quality: Quality
    ship: Ship = Ship.NONE
    post: Post = Post.HERE
    #: How many of those quarters a split reserve left at home.
    behind: int = 0

    @property
    def present(self) -> int:
        return self.quarters - self.behind if self.post == Post.HERE else 0


_TOKEN_PLACES = {token: place for place, token in enumerate(Token)}


class Tokens(NamedTuple):
    nuclear: int = 0
    chemical: int = 0
    biological: int = 0
    orbital: int = 0
    orbital_limited: int = 0
    unknown: int = 0

    def of(self, token: Token) -> int:
        return self[_TOKEN_PLACES[token]]

    def less(self, token: Token) -> "Tokens":
        return Tokens(*(number - (kind == token) for kind, number in zip(Token, self, strict=True)))


@dataclass(frozen=True, eq=False)
class Unit:
    name: str
    #: Its place in its side's loss order.
    place: int
    listed: UnitModel
    #: What it fights as while it has its ship, if it has one.
    type: UnitType
    condition: Part[Condition]
    marines: Part[int]
    tokens: Part[Tokens]
    #: The FP of its ship as a green prize (FC-47).
    prize: Tally[int]
    surrendered: Tally[bool]
    #: For a reserve that has been called: how much of it set out, which is 0 if it failed to muster.
    called: Tally[int | None]
    effects: Effects


class Initiative(NamedTuple):
    bonus: int = 0
    won_last_exchange: bool = False
    holds_prisoner: bool = False


class Arrival(NamedTuple):
    round: int
    place: int
    quarters: int


class Absent(NamedTuple):
    """Percentages of a side that miss the fighting."""

    this_round: int = 0
    this_turn: int = 0
    scattered: int = 0
    scattered_next_round: int = 0


class Shaken(NamedTuple):
    """A unit that headhunters have set back for the turn: its FP before and after."""

    place: int
    before: int
    after: int


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    #: 0 for the attacker, 1 for the defender.
    index: int
    orders: SideOrders
    units: tuple[Unit, ...]
    #: The last of its units, absent unless advice has to guess at a raid's defenders.
    stand_in: Unit | None
    fighting: Fighting
    #: Posted rolls that are yet to be used.
    posted: Part[tuple[int, ...]]
    #: What critical events add to its combat rolls.
    edge: Part[int]
    disrupted: Part[bool]
    absent: Part[Absent]
    #: Under Scatter, the most that each unit can still lose this round.
    exposed: Part[tuple[int, ...] | None]
    shaken: Part[tuple[Shaken, ...]]
    jumpships_targeted: Part[bool]
    called_ready: Part[bool]
    called_unplanned: Part[bool]
    inbound: Part[tuple[Arrival, ...]]
    initiative: Tally[Initiative]
    #: The units whose identity is public (FC-1).
    declared: Tally[frozenset[str]]
    damage: Tally[int]
    reinforced: Tally[int]
    vips_lost: Tally[int]
    vips_captured: Tally[int]
    #: The edge, for the rest of the turn.
    modifier: Tally[int]
    salvage: Tally[int]
    equipment: Tally[int]
    ransom: Tally[int]
    prisoners: Tally[Prisoners | None]
    retreated: Tally[bool]
    effects: Effects

    @property
    def roster(self) -> tuple[Unit, ...]:
        """Its real units."""
        return self.units[:-1] if self.stand_in else self.units


class Strike(NamedTuple):
    by: Unit
    token: Token
    use: Use
    target: Unit | None = None
    element: str | None = None
    #: Its place in the file. Strikes chosen in play come after those.
    place: int = MAX_LISTED


class Game(NamedTuple):
    """A MegaMek game: the percentage that each side lost."""

    lost: tuple[Fraction, Fraction]
    ships_destroyed: tuple[str, ...] = ()
    winner: str | None = None


class Report(NamedTuple):
    """How a mission went. Its last fields are the yields that the tables name."""

    outcome: Conclusion = Conclusion.NONE
    cost: Fraction = Fraction(0)
    row: int = 0
    team: Team = Team.NONE
    team_out_turns: int = 0
    enemy_team: Team = Team.NONE
    enemy_team_out_turns: int = 0
    terror: bool = False
    technology_stolen: bool = False
    offline_turns: int = 0
    element_destroyed: int = 0
    disabled_percent: int = 0
    rebel_fp: int = 0
    vip_out_turns: int = 0
    vips_lost: int = 0
    operations_turned: int = 0


class Guard(NamedTuple):
    """What a mission is up against, unknown to the spy."""

    protection: int | None = None
    team: Quality = Quality.ELITE
    counterintelligence: int = 0


@dataclass(frozen=True, eq=False)
class Mission:
    order: Order
    table: MissionTable
    plan: MissionModel
    side: Side
    enemy: Side
    target: str | None
    round: int
    report: Tally[Report]
    guard: Part[Guard]
    #: How many more times the team may roll.
    tries: Part[int]
    bonus: Part[int]
    #: Those of its team or its spy.
    effects: Effects


@dataclass(frozen=True, eq=False)
class Terrain:
    """The hex, whose traits count for everybody in it."""

    effects: Effects


class Result(NamedTuple):
    outcome: Conclusion = Conclusion.CONTINUES
    winner: str = NOBODY


class Interdiction(NamedTuple):
    side: int
    places: tuple[int, ...]
    #: Their starting FP less four times their losses, so that it fails at 0 (FC-35).
    margin: int

    def includes(self, side: int, place: int) -> bool:
        return side == self.side and place in self.places


class Atrocities(NamedTuple):
    """The token totals that the Horrors of War ask for."""

    tokens: int = 0
    on_ground: int = 0
    terrorism: bool = False


class Havoc(NamedTuple):
    """What has been done to the hex."""

    #: Successful acts of terror.
    terror: int = 0
    adjacent_terrorized: int = 0
    #: The modified Horrors roll.
    horrors: int = 0
    #: Each element that was hit, with its turns offline; None is destroyed.
    elements: tuple[tuple[str, int | None], ...] = ()
    station_destroyed: bool = False
    biosphere_damaged: bool = False
    infected: bool = False


class Plunder(NamedTuple):
    rp: Fraction = Fraction(0)
    rp_a_cycle: Fraction = Fraction(0)
    cycles: int = 0
    caught: bool = False


class Defences(NamedTuple):
    aero: int = 0
    ground: int = 0


@dataclass(frozen=True, eq=False)
class Operation:
    scenario: Scenario
    options: Options
    state: State
    rounds: int
    sides: tuple[Side, Side]
    terrain: Terrain
    #: Each with its round, in file order.
    strikes: tuple[tuple[int, Strike], ...]
    games: tuple[Game, ...]
    #: The mission that the operation is, or those inside its fight.
    missions: tuple[Mission, ...]
    result: Part[Result]
    #: Whether the loser has yet to get away.
    fleeing: Part[bool]
    interdiction: Part[Interdiction | None]
    #: Whether the raider still stands at its target, to take a share of the salvage.
    raider_at_target: Part[bool]
    #: Whether a Planned Naval Engagement has become an ordinary one.
    plan_failed: Part[bool]
    #: Who won each battle of an invasion.
    battles: Part[tuple[str, ...]]
    #: The exchanges of a battle so far.
    fought: Part[int]
    #: The defender's losses less the attacker's, over the exchanges of a battle.
    lead: Part[int]
    #: The games used so far, and one more once an exchange has been rolled after them.
    games_played: Part[int]
    #: The FP that the attacker began with, which cap ready reserves (FC-37).
    invaders: Part[int]
    #: Both sides' damage in this exchange.
    toll: Tally[int]
    pool: Tally[int]
    round_damage: Tally[int]
    #: Whether some round has seen more than 25 FP of damage.
    bloodbath: Tally[bool]
    atrocities: Tally[Atrocities]
    havoc: Tally[Havoc]
    plunder: Tally[Plunder]
    #: The defenders that recon has shown to the attacker.
    scouted: Tally[frozenset[str]]
    defences: Tally[Defences]
    landed: Tally[bool]
    rounds_fought: Tally[int]
    #: The rulings that the operation has turned on, for its report.
    relied_on: Tally[frozenset[str]]

    @property
    def attacker(self) -> Side:
        return self.sides[0]

    @property
    def defender(self) -> Side:
        return self.sides[1]

    @property
    def pairs(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        """Each side with its enemy, the attacker first."""
        return self.sides, (self.defender, self.attacker)

    @property
    def units(self) -> tuple[Unit, ...]:
        return *self.attacker.units, *self.defender.units

    def enemy_of(self, side: Side) -> Side:
        return self.sides[1 - side.index]

    def side_of(self, unit: Unit) -> Side:
        return self.sides[unit.listed.side != self.attacker.name]

    def share(self, whole: int, percent: int | Fraction) -> Share:
        return share(whole, percent, self.options.halves)

    def multiplier(self, quality: Quality) -> Fraction:
        """FC-R3."""
        multiplier: Fraction = getattr(self.options.multipliers, quality)
        return multiplier

    def regraded(self, whole: int, old: Quality, new: Quality) -> Scaled:
        """What these FP would be at another quality."""
        return scaled(whole, self.multiplier(new), self.multiplier(old), self.options.halves)

    def rely_on(self, t: Board, *rulings: str) -> None:
        """Note rulings for the foot of the report."""
        if t.keeps(self.relied_on):
            t[self.relied_on] = t[self.relied_on].union(rulings)
