"""Squads: who is in one, their formation, and how they break up and re-form."""

from collections.abc import Mapping
from typing import TypeVar

from fracas.engine import Board, Narrator, Part, Position, narration, query, step
from fracas.rulesets.infinite_frontiers.rules.game import Game
from fracas.rulesets.infinite_frontiers.rules.measures import Figure, within
from fracas.rulesets.infinite_frontiers.rules.state import Unit, is_able
from fracas.rulesets.infinite_frontiers.scenario.fields import Options

Member = TypeVar("Member")

#: IF-5
FROM_LEADER = 3
FROM_NEIGHBOUR = 1


def talent_to_lead(followers: int, options: Options) -> int:
    """IF-4, IF-R5: a point of the Leader Talent for each follower."""
    return followers + options.leader_counts_self


@narration
def introduce_squads(t: Narrator, game: Game) -> None:
    for leader in game.units.values():
        if squad := followers(t, game, leader):
            template = "{leader} leads {squad}, which takes Leader {needed}"
            t.tell("IF-4", template, leader=leader, squad=squad, needed=talent_to_lead(len(squad), game.options))


def followers(p: Position, game: Game, leader: Unit) -> list[Unit]:
    return [unit for name in leader.squad if p[(unit := game.units[name]).leader]]


def members(p: Position, game: Game, unit: Unit) -> tuple[Unit, ...]:
    """A unit and whoever now follows it, in acting order."""
    return (unit, *followers(p, game, unit))


def head_of(p: Position, game: Game, unit: Unit) -> Unit:
    """Its Leader or, if it follows nobody, itself."""
    leader = p[unit.leader]
    return game.units[leader] if leader else unit


def squad_name(p: Position, game: Game, head: Unit) -> str:
    return f"{head.name}'s squad" if followers(p, game, head) else head.name


def ap_of(p: Position, game: Game, unit: Unit) -> Part[int]:
    """IF-3, IF-R4: the AP that a unit spends."""
    return head_of(p, game, unit).ap if game.shares_ap else unit.ap


def in_formation(leader: Figure, others: Mapping[Member, Figure]) -> list[Member]:
    """IF-5, IF-R5: those within 3" of the Leader, and within 1" of the Leader or of another such follower."""
    close = {unit: figure for unit, figure in others.items() if within(FROM_LEADER, figure, leader)}
    return [
        unit
        for unit, figure in close.items()
        if within(FROM_NEIGHBOUR, figure, leader)
        or any(within(FROM_NEIGHBOUR, figure, close[other]) for other in close if other is not unit)
    ]


@query
def formed_up(p: Position, game: Game, leader: Unit) -> tuple[Unit, ...]:
    """The listed followers who would make up the squad if it were rebuilt now."""
    if not is_able(p, leader):
        return ()
    able = [unit for name in leader.squad if is_able(p, unit := game.units[name])]
    return tuple(in_formation(game.figure(p, leader), {unit: game.figure(p, unit) for unit in able}))


@step("IF-25")
def rebuild_squad(t: Board, game: Game, leader: Unit) -> None:
    formed = formed_up(t, game, leader)
    for unit in (game.units[name] for name in leader.squad):
        if (unit in formed) != bool(t[unit.leader]):
            template = "{unit} rejoins {leader}'s squad" if unit in formed else "{unit} is out of formation, and alone"
            t.tell("IF-25", template, unit=unit, leader=leader)
        t[unit.leader] = leader.name if unit in formed else None


def leave_squad(t: Board, game: Game, unit: Unit) -> None:
    """IF-R5: a Broken or removed unit leaves at once, and a Leader's loss disbands the squad."""
    if followers(t, game, unit):
        t.tell("IF-R5", "{leader}'s squad is disbanded", leader=unit)
    t[unit.leader] = None
    for name in unit.squad:
        t[game.units[name].leader] = None
