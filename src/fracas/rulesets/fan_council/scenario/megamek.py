"""MegaMek results, typed in or read from its game log (FC-8, FC-R32)."""

import re
from fractions import Fraction
from typing import NamedTuple

from fracas.engine import Context
from fracas.errors import BadInput, FieldPath
from fracas.files.markup import unescaped
from fracas.files.text import decode
from fracas.names import respelt
from fracas.rulesets.fan_council.rules.state import Game
from fracas.rulesets.fan_council.rules.terms import SHIPS
from fracas.rulesets.fan_council.scenario.fields import GameModel, Scenario

_LONGEST_LINE = 500
_MOST_UNREAD = 10
_BREAK = re.compile(r"<(?:br|/?pre|/?p|/?div|/?tr)\b[^<>]{0,200}>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]{0,500}>")
# MegaMek has its reports in English, German, Spanish and Russian, and gives German players their figures in English.
_VICTORY = re.compile(r"\W*(Victory|Sieg|Victoria|Победа)!")
_REMAINING = re.compile(r"BV (?:remaining|restante|осталось)")
_BV = r"\d[\d,.]{0,14}"
_NAME = r"(?:(?P<name>.+?) ?: ?)?"
_FLED = rf",? ?(?P<fled>{_BV}) (?:BV fled|de BV perdido|BV убежало)"
_FORMS = (
    re.compile(rf"{_NAME}(?P<left>{_BV}) ?/ ?(?P<initial>{_BV}) {_REMAINING.pattern} \([^()]*\){_FLED}"),
    re.compile(rf"{_NAME}(?P<left>{_BV}) {_REMAINING.pattern} \([^()]*? (?P<initial>{_BV}) [^()\d]+\)(?:{_FLED}|\.?$)"),
)


class BattleValue(NamedTuple):
    left: int
    initial: int
    fled: int


class Log(NamedTuple):
    """The last figures for each player and team."""

    figures: dict[str, BattleValue]
    #: What its reader should know, each to follow the file's name.
    doubts: list[str]


def read_log(content: bytes, file: str) -> Log:
    """Every round prints Battle Values, so the first after the last `Victory!` count, or else the last of all."""
    raw = decode(content, file)
    text = unescaped(_TAG.sub("", _BREAK.sub("\n", raw)))
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip() and len(line.strip()) < _LONGEST_LINE]
    victories = [number for number, line in enumerate(lines) if _is_victory(line)]
    figures: dict[str, BattleValue] = {}
    unread, heading = [], ""
    for line in lines[victories[-1] if victories else 0 :]:
        if _REMAINING.search(line):
            found = _FORMS[0].match(line) or _FORMS[1].match(line)
            if not found or not (name := found["name"] or heading):
                unread.append(f'has a line that is not understood: "{line[:80]}"')
            elif not victories or name not in figures:
                digits = (re.sub("[,.]", "", found[key] or "0") for key in BattleValue._fields)
                figures[name] = BattleValue(*map(int, digits))
        heading = line.removesuffix(":").strip() if line.endswith(":") else ""
    if not figures and re.search(r"<(entity|unit|record|salvage)\b", raw):
        raise BadInput("is a unit list such as salvage.mul, which names only wrecks; give the game's log, gamelog.html")
    if not figures:
        missing = 'has no "BV remaining" figures' + ' after its last "Victory!"' * bool(victories)
        raise BadInput(unread[0] if unread else missing)
    doubts = ['has no "Victory!", so its last figures are used'] * (not victories)
    doubts += [f"holds {len(victories)} games, and only the last is used"] * (len(victories) > 1)
    return Log(figures, doubts + unread[:_MOST_UNREAD])


def _is_victory(line: str) -> bool:
    """Not a player of that name, nor the word in their chat."""
    return bool(_VICTORY.match(line)) and ": " not in line.partition("--")[0] and not line.endswith(":")


def percent_lost(players: list[BattleValue], *, fled_is_lost: bool) -> Fraction:
    kept = sum(player.left + (0 if fled_is_lost else player.fled) for player in players)
    lost = 1 - Fraction(kept, sum(player.initial for player in players))
    return 100 * max(Fraction(0), min(Fraction(1), lost))


def read_game(scenario: Scenario, context: Context, place: int) -> Game:
    """A game as the scenario gives it, with its faults told to the context."""
    game, field, sides = scenario.games[place], ("games", place), scenario.side_names
    ships = [name for name, unit in scenario.units.items() if unit.type in SHIPS]
    for number, ship in enumerate(game.ships_destroyed):
        context.known((*field, "ships_destroyed", number), "ship", ship, ships, "FC-8")
    if game.winner is not None:
        context.known((*field, "winner"), "side", game.winner, sides, "FC-8")
    lost: dict[str, Fraction] = {}
    if (game.lost is None) == (game.log is None):
        context.fault(field, "give either `lost` or `log`", "FC-8")
    elif game.lost is not None:
        _has_both_sides(list(lost := game.lost), sides, context, (*field, "lost"))
        for side, percent in lost.items():
            if not 0 <= percent <= 100:
                cause = f"should be a percentage from 0 to 100, not {float(percent):g}"
                context.fault((*field, "lost", side), cause, "FC-8")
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


def _open_log(name: str, context: Context, field: FieldPath) -> Log | None:
    if (content := context.read(field, name)) is None:
        return None
    try:
        log = read_log(content, name)
    except BadInput as error:
        context.fault(field, f"{name} {error.faults[0].cause}", "FC-8")
        return None
    for doubt in log.doubts:
        context.warn(field, f"{name} {doubt}", "FC-R32")
    return log


def _logged_losses(game: GameModel, scenario: Scenario, context: Context, field: FieldPath) -> dict[str, Fraction]:
    log = _open_log(game.log or "", context, (*field, "log"))
    field, sides = (*field, "players"), scenario.side_names
    if log is None:
        return {}
    found = ", ".join(f'"{name}"' for name in log.figures)
    if not game.players:
        context.fault(field, f"should say who played for each side; the log has {found}", "FC-8")
    if not game.players or not _has_both_sides(list(game.players), sides, context, field):
        return {}
    lost, everyone = {}, [respelt(name, log.figures) for names in game.players.values() for name in names]
    for side, listed in game.players.items():
        names = [respelt(name, log.figures) for name in listed]
        if strangers := [name for name in names if name not in log.figures]:
            context.fault((*field, side), f'"{strangers[0]}" is not in the log, which has {found}', "FC-8")
        elif twice := [name for name in names if everyone.count(name) > 1]:
            context.fault((*field, side), f'"{twice[0]}" is listed twice', "FC-8")
        elif not any(log.figures[name].initial for name in names):
            context.fault((*field, side), "should name players who began with some Battle Value", "FC-8")
        else:
            played = [log.figures[name] for name in names]
            lost[side] = percent_lost(played, fled_is_lost=scenario.options.fled == "lost")
    return lost
