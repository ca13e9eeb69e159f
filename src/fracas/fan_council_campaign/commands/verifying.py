"""Checks of past turns: the game master's, by resolving them again, and a player's, of the dice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.engine.dice import Dice
from fracas.errors import BadInput
from fracas.fan_council_campaign.commands.resolving import replay, turn_rules
from fracas.fan_council_campaign.rules.dice import Origin, TurnDice
from fracas.fan_council_campaign.storage.records import StoredEvent, digest, record_of
from fracas.fan_council_campaign.storage.store import Store, StoredTurn, state_text
from fracas.games.stream import DiceStream


class Audit(NamedTuple):
    #: What does not match, which should be nothing.
    problems: list[str]
    #: The turns that another version of the rules resolved, and that today's would resolve otherwise.
    not_replayed: list[int]


def audit(store: Store) -> Audit:
    """Resolve every past turn again, from its sheets, its answers and its secret."""
    found = Audit([], [])
    with store.database.transaction(writing=False):
        past = store.turns()[:-1]
    for turn in past:
        with store.database.transaction(writing=False):  # One for each turn, so that writers get their chance.
            stored, t = store.record(turn.number), replay(store, turn, store.answers(turn.number), auto=True)
            following, was_corrected = store.state(turn.number + 1), bool(store.corrections(turn.number + 1))
        if record_of(t, state_text(t.world)).text() != stored.text():
            if turn.rules == turn_rules():
                found.problems.append(f"turn {turn.number} does not come out as it is recorded")
            else:
                found.not_replayed.append(turn.number)
                found.problems.extend(_false_dice(turn, stored.lines))
        if digest(following) != stored.closing and not was_corrected:
            problem = f"turn {turn.number + 1} does not open as turn {turn.number} closed, and no correction is logged"
            found.problems.append(problem)
    return found


def _false_dice(turn: StoredTurn, lines: list[StoredEvent]) -> Iterator[str]:
    dice = turn.dice
    for line in lines:
        if line.origin:
            holders, name, sides = line.origin
            if list(DiceStream(dice.secret(holders), name).draw(Dice(len(line.dice), sides))) != line.dice:
                yield f'turn {turn.number}: the dice of "{line.text}" are not those that the secret gives'


def dice_list(store: Store, number: int | None, seat: str | None) -> dict[str, Any]:
    """Every roll of a turn that the seat has heard, with all that it takes to check them."""
    published = {turn.number: turn for turn in store.turns()[:-2]}
    turn = published.get(max(published, default=0) if number is None else number)
    if turn is None:
        raise BadInput("a turn's dice can be checked once the turn after it has been resolved too")
    if turn.seed is not None:
        raise BadInput(f"the dice of turn {turn.number} came from a seed that the game master chose")
    if turn.factions is None:
        raise BadInput(f"turn {turn.number} was opened by the first release of Fracas, which kept no list of its rolls")
    dice, lines = turn.dice, store.record(turn.number).heard_by(seat, threads_are_out=True)
    return {
        "turn": turn.number,
        "seat": seat,
        "open": dice.open,
        "own": dice.secrets_of(seat),
        **({"sealed": dice.sealed, "factions": turn.factions} if seat is None else {}),
        "rolls": [_roll(dice, line, seat) for line in lines if line.dice],
    }


def _roll(dice: TurnDice, line: StoredEvent, seat: str | None) -> dict[str, Any]:
    roll = {"rule": line.rule, "text": line.text, "dice": line.dice}
    if not line.origin:
        return roll | {"source": "given"}
    holders, name, sides = Origin(*line.origin)
    if seat is not None and (holders is None or (holders and seat not in holders)):
        return roll | {"source": "sealed"}
    source = "sealed" if holders is None else "own" if holders else "open"
    return roll | {"source": source, "secret": dice.secret(holders), "name": name, "sides": sides}
