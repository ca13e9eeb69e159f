"""MegaMek results, typed in or read from its game log (FC-8, FC-R32)."""

import re
from fractions import Fraction
from typing import NamedTuple

from fracas.engine import Context
from fracas.errors import BadInput, FieldPath
from fracas.files.markup import unescaped
from fracas.files.text import decode
from fracas.rulesets.fan_council.scenario import GameModel, Scenario
from fracas.rulesets.fan_council.state import Game
from fracas.rulesets.fan_council.terms import UnitType

_LONGEST_LINE = 500
_BREAK = re.compile(r"<(?:br|/?pre|/?p|/?div|/?tr)\b[^<>]{0,200}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]{0,500}>")
_BV = r"\d[\d,]{0,14}"
_FLED = rf",? ?(?P<fled>{_BV}) BV fled"
_ONE_LINE = re.compile(
    rf"(?P<name>.+?) ?: ?(?P<left>{_BV}) BV remaining \([^()]* of (?P<initial>{_BV}) initially\){_FLED}"
)
_UNDER_A_NAME = re.compile(
    rf"(?:(?P<name>.+?) ?: ?)?(?P<left>{_BV}) ?/ ?(?P<initial>{_BV}) BV remaining \([^()]*\){_FLED}"
)


class BattleValue(NamedTuple):
    left: int
    initial: int
    fled: int


class Log(NamedTuple):
    """The last figures for each player and team."""

    figures: dict[str, BattleValue]
    finished: bool


def read_log(content: bytes, file: str) -> Log:
    """Every round prints Battle Values, so only those after the last `Victory!` count, if there is one."""
    raw = decode(content, file)
    text = unescaped(_TAG.sub("", _BREAK.sub("\n", raw)))
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip() and len(line.strip()) < _LONGEST_LINE]
    victories = [
        number
        for number, line in enumerate(lines)
        if "Victory!" in line and "BV remaining" not in line and line[-1] != ":"
    ]
    figures, heading = {}, ""
    for line in lines[victories[-1] if victories else 0 :]:
        found = "BV remaining" in line and (_ONE_LINE.match(line) or _UNDER_A_NAME.match(line))
        if found and (name := found["name"] or heading):
            figures[name] = BattleValue(*(int(found[key].replace(",", "")) for key in BattleValue._fields))
        heading = line.removesuffix(":").strip() if line.endswith(":") else ""
    if not figures and re.search(r"<(entity|unit|record|salvage)\b", raw):
        raise BadInput("is a unit list such as salvage.mul, which names only wrecks; give the game's log, gamelog.html")
    if not figures:
        raise BadInput('has no "BV remaining" figures' + ' after its last "Victory!"' * bool(victories))
    return Log(figures, bool(victories))


def percent_lost(players: list[BattleValue], *, fled_is_lost: bool) -> Fraction:
    kept = sum(player.left + (0 if fled_is_lost else player.fled) for player in players)
    lost = 1 - Fraction(kept, sum(player.initial for player in players))
    return 100 * max(Fraction(0), min(Fraction(1), lost))


def read_game(scenario: Scenario, context: Context, place: int) -> Game:
    """A game as the scenario gives it, with its faults told to the context."""
    game, field, sides = scenario.games[place], ("games", place), (scenario.attacker, scenario.defender)
    ships = [name for name, unit in scenario.units.items() if unit.type in (UnitType.WARSHIP, UnitType.JUMPSHIP)]
    for number, ship in enumerate(game.ships_destroyed):
        context.known((*field, "ships_destroyed", number), "ship", ship, ships, "FC-8")
    if game.winner is not None:
        context.known((*field, "winner"), "side", game.winner, sides, "FC-8")
    lost: dict[str, Fraction] = {}
    if (game.lost is None) == (game.log is None):
        context.fault(field, "give either `lost` or `log`", "FC-8")
    elif game.lost is not None:
        lost = _typed_losses(game.lost, sides, context, (*field, "lost"))
    else:
        lost = _logged_losses(game, scenario, context, field)
    first, second = (lost.get(side, Fraction(0)) for side in sides)
    return Game((first, second), tuple(game.ships_destroyed), game.winner)


def _has_both_sides(given: list[str], sides: tuple[str, str], context: Context, field: FieldPath) -> bool:
    known = [context.known((*field, name), "side", name, sides, "FC-8") for name in given]
    missing = [side for side in sides if side not in given]
    if missing and all(known):
        context.fault(field, f"needs an entry for {' and '.join(missing)}", "FC-8")
    return all(known) and not missing


def _typed_losses(
    lost: dict[str, Fraction], sides: tuple[str, str], context: Context, field: FieldPath
) -> dict[str, Fraction]:
    _has_both_sides(list(lost), sides, context, field)
    for side, percent in lost.items():
        if not 0 <= percent <= 100:
            context.fault((*field, side), f"should be a percentage from 0 to 100, not {float(percent):g}", "FC-8")
    return lost


def _open_log(name: str, context: Context, field: FieldPath) -> Log | None:
    if (content := context.read(field, name)) is None:
        return None
    try:
        log = read_log(content, name)
    except BadInput as error:
        context.fault(field, f"{name} {error.faults[0].cause}", "FC-8")
        return None
    if not log.finished:
        context.warn(field, f'{name} has no "Victory!", so its last figures are used', "FC-R32")
    return log


def _logged_losses(game: GameModel, scenario: Scenario, context: Context, field: FieldPath) -> dict[str, Fraction]:
    log = _open_log(game.log or "", context, (*field, "log"))
    field, sides = (*field, "players"), (scenario.attacker, scenario.defender)
    if log is None:
        return {}
    found = ", ".join(f'"{name}"' for name in log.figures)
    if not game.players:
        context.fault(field, f"should say who played for each side; the log has {found}", "FC-8")
    if not game.players or not _has_both_sides(list(game.players), sides, context, field):
        return {}
    lost, everyone = {}, [" ".join(name.split()) for names in game.players.values() for name in names]
    for side, listed in game.players.items():
        names = [" ".join(name.split()) for name in listed]
        if strangers := [name for name in names if name not in log.figures]:
            context.fault((*field, side), f'"{strangers[0]}" is not in the log, which has {found}', "FC-8")
        elif twice := [name for name in names if everyone.count(name) > 1]:
            context.fault((*field, side), f'"{twice[0]}" is listed twice', "FC-8")
        elif not any(log.figures[name].initial for name in names):
            context.fault((*field, side), "should name players who began with some Battle Value", "FC-8")
        else:
            lost[side] = percent_lost(
                [log.figures[name] for name in names], fled_is_lost=scenario.options.fled == "lost"
            )
    return lost
