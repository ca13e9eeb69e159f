"""Asking a ship's side what it wants to do."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from fracas.engine import NO_ORDER, Decision, NoOrder, Table, only, words
from fracas.rulesets.expanse.state import Ship
from fracas.rulesets.expanse.terms import STAMINA_TN

T = TypeVar("T")


def given(order: T | None) -> T | NoOrder:
    return NO_ORDER if order is None else order


def ask(
    t: Table,
    ship: Ship,
    rule: str,
    prompt: str,
    options: Sequence[T],
    doctrine: Callable[[], T],
    order: T | NoOrder = NO_ORDER,
    *,
    spell: Callable[[T], str] = words,
    label: Callable[[T], str] | None = None,
) -> T:
    """Have the ship's side choose, unless there is no choice."""
    if len(options) == 1:
        return options[0]
    return t.decide(Decision(rule, ship.side, f"{ship.name}: {prompt}", lambda: options, doctrine, order, spell, label))


def confirm(t: Table, ship: Ship, rule: str, prompt: str, doctrine: Callable[[], bool], order: bool | None) -> bool:
    return ask(t, ship, rule, prompt, (False, True), doctrine, given(order))


def burn_label(g: int) -> str:
    passed = f"{g // 2}d6" if g > 1 else "no"
    return f"+{g}: Stamina TN {STAMINA_TN + g}, for {passed} damage, or {g}d6 on a failure" if g else "No burn"


def skip_order(t: Table, ship: Ship, rule: str, template: str, /, **fields: object) -> None:
    """Orders are secret, so only its own side hears that one of a ship's could not be carried out."""
    with t.heard_by(lambda: only(ship.side)):
        t.skip(rule, template, ship=ship, **fields)
