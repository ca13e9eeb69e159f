"""Sections 7.5 and 7.10.3: the rolls with which the sides find each other (DS-R16)."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

from fracas.engine import (
    Ask,
    Board,
    NoOrder,
    Position,
    Roll,
    Table,
    counted,
    foresee,
    only,
    ordered,
    remembered,
    rule,
    step,
)
from fracas.rulesets.degree_skirmish.rules.levels import sensor_mod
from fracas.rulesets.degree_skirmish.rules.rolls import Level, chance_of, d10, one_of, terms
from fracas.rulesets.degree_skirmish.rules.state import Setting, Side, Unit, World
from fracas.rulesets.degree_skirmish.rules.telling import among_allies
from fracas.rulesets.degree_skirmish.rules.terms import SENSORS, Reach
from fracas.rulesets.degree_skirmish.scenario.fields import Skill


class Bid(NamedTuple):
    """Whose skill a side rolls, and the distance that it wants if that is Ambush."""

    unit: Unit
    skill: Skill
    distance: Reach | None = None

    @property
    def level(self) -> Level:
        """The bare skill, with its sensors for Recon."""
        spec = self.unit.spec
        if self.skill is Skill.AMBUSH:
            return Level(spec.ambush)
        return Level(spec.recon, terms((sensor_mod((spec.systems or {}).get(SENSORS)), SENSORS)))

    def roll(self, p: Position, setting: Setting, known_to: str | None = None) -> Roll[int]:
        """As effects would change it."""
        return foresee(p, d10(self.level, setting), f"DS-20 {self.skill}", self.unit, known_to=known_to)


class Win(NamedTuple):
    bid: Bid
    #: Kept only for an ambush, whose award it is.
    degree: int

    @property
    def name(self) -> str:
        return self.bid.unit.side


class Bidding(NamedTuple):
    world: World
    wins: tuple[Win, ...] = ()
    hopeless: bool = False


class Opening(NamedTuple):
    """How the battle opens. With no `row`, each unit rolls its location."""

    row: tuple[str, ...] = ()
    apart: Reach = Reach.VERY_FAR
    #: The sides that won by Recon.
    scouts: tuple[str, ...] = ()


@step("DS-20", "DS-22", "DS-23")
def engage(t: Board, world: World) -> Opening:
    t.subheading("DS-20", "Engagement")
    _, wins, hopeless = t.repeat(_roll_together, Bidding(world), until=_is_settled)
    sides = tuple(world.sides)
    for side in sides if hopeless else [win.name for win in wins]:
        t[world.sides[side].won_engagement] = True
    if hopeless or len(wins) == len(sides):
        t[world.engagement] = "all"
        t.tell("DS-23", "Every side gets a whiff of the others: they start Fogged and Very Far apart")
        return Opening(sides)
    ambushes = [win for win in wins if win.bid.skill is Skill.AMBUSH]
    scouts = tuple(win.name for win in wins if win.bid.skill is Skill.RECON)
    t[world.engagement] = "mixed" if ambushes and scouts else "ambush" if ambushes else "recon"
    if not ambushes:
        return Opening(scouts=scouts)
    first, apart = _spring_ambush(t, world, ambushes)
    return Opening((first, *(side for side in sides if side != first)), apart, scouts)


def _is_settled(bidding: Bidding) -> bool:
    return bool(bidding.wins) or bidding.hopeless


@rule("DS-20")
def _roll_together(t: Table, bidding: Bidding) -> Bidding:
    world = bidding.world
    bids = [bid for bid in t.together(partial(_bid, t, world), world.sides.values()) if bid]
    if not bids:
        return bidding._replace(hopeless=True)
    wins = []
    for bid in bids:
        with among_allies(t, world, bid.unit.side), t.acting(bid.unit):
            roll, unit = d10(bid.level, world.setting), bid.unit
            if degree := t.roll(roll, "DS-20", unit.seat, "{unit} rolls {label}", unit=unit, label=bid.skill):
                wins.append(Win(bid, degree if bid.skill is Skill.AMBUSH else 0))
    if not wins:
        t.tell("DS-20", "Every side fails, so all roll again")
    return bidding._replace(wins=tuple(wins))


class ChooseBid(Ask[Bid]):
    rule = "DS-20"
    question = "Whose skill do you roll for the engagement?"
    side: Side
    able: tuple[Bid, ...]
    setting: Setting

    def seat(self) -> str:
        return self.side.name

    def options(self, p: Position) -> Sequence[Bid]:
        return self.able

    def spell(self, bid: Bid) -> str:
        return f"{bid.skill} {bid.unit.name}"

    def label(self, p: Position, bid: Bid) -> str:
        roll = bid.roll(p, self.setting, self.seat())
        changed = f", {chance_of(roll):.0%} with its effects" * (roll != d10(bid.level, self.setting))
        return f"{bid.unit.name}: {bid.skill} at {bid.level}{changed}"


class AmbushDistance(Ask[Reach]):
    rule = "DS-46"
    question = "If your ambush succeeds, at what distance do you spring it?"
    side: Side

    def seat(self) -> str:
        return self.side.name

    def options(self, p: Position) -> Sequence[Reach]:
        return list(Reach)

    def order(self, p: Position) -> Reach | NoOrder:
        return ordered(self.side.engage.distance)


def _bid(t: Table, world: World, side: Side) -> Bid | None:
    """None if the side has nobody who could succeed."""
    if not (able := _able(cast(Position, t), world, side)):
        return None
    bid = t.ask(ChooseBid(side, able, world.setting))
    return bid._replace(distance=t.ask(AmbushDistance(side))) if bid.skill is Skill.AMBUSH else bid


@remembered
def _able(p: Position, world: World, side: Side) -> tuple[Bid, ...]:
    order = side.engage
    return tuple(
        bid
        for unit in side.units
        if unit.spec.takes_part and unit.spec.arrives == 1 and not unit.spec.aboard and order.unit in (None, unit.name)
        for bid in (Bid(unit, Skill.AMBUSH), Bid(unit, Skill.RECON))
        if order.skill in (None, bid.skill) and bid.level.degree and chance_of(bid.roll(p, world.setting))
    )


def _spring_ambush(t: Board, world: World, ambushes: list[Win]) -> tuple[str, Reach]:
    """An ambusher picks the distance and gains its degree in OPs (DS-46). Rivals draw for each (DS-22)."""
    placer, gainer = (_draw(t, ambushes, issue) for issue in ("the distance", "the OPs"))
    unit, apart = gainer.bid.unit, placer.bid.distance or Reach.VERY_FAR
    t[unit.ops] = t[unit.ops]._replace(vanilla=t[unit.ops].vanilla + gainer.degree)
    with among_allies(t, world, placer.name):
        t.tell("DS-46", "The ambush by {side} is sprung at {apart} range", side=placer.name, apart=apart)
    with among_allies(t, world, gainer.name):
        t.tell("DS-46", "{unit} gains {ops}", unit=unit, ops=counted(gainer.degree, "OP"))
    return placer.name, apart


def _draw(t: Table, ambushes: list[Win], issue: str) -> Win:
    if len(ambushes) == 1:
        return ambushes[0]
    with t.heard_by(only):
        return t.roll(one_of(tuple(ambushes)), "DS-22", None, "The ambushers draw for {issue}", issue=issue)
