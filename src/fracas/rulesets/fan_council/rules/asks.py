"""Every choice that the rules give a player, with the scenario's order for it and the built-in player's answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, TypeVar

from fracas.engine import NO_ORDER, Board, Decision, NoOrder, Table, only
from fracas.errors import IllegalAnswer
from fracas.rulesets.fan_council.rules.arithmetic import decimal
from fracas.rulesets.fan_council.rules.state import Mission, Side, Unit
from fracas.rulesets.fan_council.rules.terms import OnIntercept, OnTwelve, Prisoners, Reserve, Terms

T = TypeVar("T")
Resolve = Literal["stay", "retreat", "surrender"]

MOST_BONUS = 3


def _order(order: T | None) -> T | NoOrder:
    return NO_ORDER if order is None else order


def _choose(
    t: Table,
    rule: str,
    side: Side,
    prompt: str,
    labels: Mapping[T, str],
    order: T | None = None,
    *,
    premise: bool = False,
) -> T:
    """Doctrine takes the first of the answers."""
    usual = next(iter(labels))
    return t.decide(
        Decision(
            rule,
            side.name,
            prompt,
            labels.keys,
            lambda: usual,
            _order(order),
            label=labels.__getitem__,
            is_premise=premise,
        )
    )


def pick(
    t: Table, rule: str, side: Side, prompt: str, among: Callable[[], Iterable[T]], usual: T, order: T | None
) -> T:
    return t.decide(Decision(rule, side.name, prompt, among, lambda: usual, _order(order)))


def call_off(t: Table, rule: str, side: Side, template: str, **fields: object) -> None:
    """An order that cannot be carried out stays its side's secret."""
    with t.heard_by(lambda: only(side.name)):
        t.skip(rule, template, side=side, **fields)


def _number(text: str, least: int, most: int, rule: str) -> int:
    digits = text.removesuffix("%").strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 4 and least <= int(digits) <= most):
        raise IllegalAnswer(f"give a whole percentage from {least} to {most}", rule)
    return int(digits)


def _percentage(t: Table, rule: str, side: Side, prompt: str, shortlist: Sequence[int], order: int | None) -> int:
    least = min(1, *shortlist)
    return t.decide(
        Decision(
            rule,
            side.name,
            prompt,
            options=lambda: shortlist,
            doctrine=lambda: 100,
            order=_order(order),
            label="{}%".format,
            parse=lambda text: _number(text, least, 100, rule),
            hint=f"a percentage, {least}-100",
        )
    )


def commitment(t: Table, side: Side) -> int:
    prompt = "What percentage of your FP do you commit to this exchange?"
    return _percentage(t, "FC-1", side, prompt, (100, 75, 50, 25), side.orders.commit)


def reserves_called(t: Table, side: Side) -> int:
    prompt = "You are outnumbered. What percentage of the ready reserves that you may call do you call?"
    return _percentage(t, "FC-37", side, prompt, (100, 50, 0), None)


def calls_for_help(t: Table, side: Side) -> bool:
    labels = {True: f"Call the {Reserve.UNPLANNED} reinforcements", False: "Not yet"}
    return _choose(t, "FC-38", side, "You are outnumbered two to one. Call for reinforcements?", labels)


def attacks(t: Table, side: Side) -> bool:
    labels = {"attack": "Attack", "hold": "Hold, and fight only if attacked"}
    return _choose(t, "FC-7", side, "Your order for this round?", labels, premise=True) == "attack"


def interdicts(t: Table, side: Side, *, usually: bool) -> bool:
    labels = {True: "Interdict", False: "Let them pass"}
    prompt = "Do your aerospace and WarShips without orders interdict the enemy's transports?"
    return _choose(t, "FC-33", side, prompt, {usually: labels[usually], **labels}, premise=True)


def targets_jumpships(t: Table, side: Side) -> bool:
    labels = {False: "Keep the Honors of War", True: "Attack any JumpShips too"}
    return _choose(t, "FC-44", side, "Do you target JumpShips?", labels, side.orders.target_jumpships, premise=True)


def on_twelve(t: Table, side: Side) -> OnTwelve:
    labels = {OnTwelve.FORCE_RETREAT: "Force the enemy to retreat", OnTwelve.EVENTS: "Roll the critical events"}
    return _choose(t, "FC-13", side, "Your check is a 12. What do you take?", labels, side.orders.on_twelve)


def presses_on(t: Table, side: Side, rule: str) -> bool:
    labels = {OnIntercept.PRESS: "Press on, and fight", OnIntercept.ABORT: "Withdraw unharmed"}
    prompt = "Your transit has failed. Do you press on?"
    return _choose(t, rule, side, prompt, labels, side.orders.on_intercept) == OnIntercept.PRESS


def scatters(t: Table, side: Side) -> bool:
    labels = {False: "Stay together", True: "Scatter"}
    return _choose(t, "FC-51", side, "Strikes are coming at your ground units. Scatter?", labels, side.orders.scatter)


def resolve(t: Table, side: Side, is_below: Callable[[Fraction], bool], *, may_retreat: bool) -> Resolve:
    """At a round's end. A side with a threshold in its orders is not asked."""
    retreat_below, surrender_below = side.orders.retreat_below, side.orders.surrender_below
    labels: dict[Resolve, str] = {"stay": "Fight on", "retreat": "Retreat", "surrender": "Surrender"}
    if not may_retreat:
        del labels["retreat"]
    order: Resolve | None = None if retreat_below is None and surrender_below is None else "stay"
    if surrender_below and is_below(surrender_below):
        order = "surrender"
    elif retreat_below and is_below(retreat_below):
        if may_retreat:
            order = "retreat"
        else:
            call_off(t, "FC-12", side, "{side} is disrupted, so it cannot retreat")
    return _choose(t, "FC-17", side, "The round is over. Do you fight on?", labels, order)


def terms_of_surrender(t: Table, side: Side, victor: Side) -> Terms:
    """Other terms hold only if both sides agree to them (FC-17)."""
    labels = {
        Terms.STANDARD: "The usual terms",
        Terms.CREWS_GO_FREE: "The equipment is handed over, and the crews go free",
        Terms.SAFE_PASSAGE: "Safe passage out, with all equipment",
    }
    terms = _choose(t, "FC-17", side, "What terms do you ask?", labels)
    prompt = f"{side.name} offers to surrender. {labels[terms]}. Do you agree?"
    if terms != Terms.STANDARD and _choose(t, "FC-17", victor, prompt, {False: "Refuse", True: "Agree"}):
        return terms
    return Terms.STANDARD


def fate_of_prisoners(t: Table, side: Side) -> Prisoners:
    labels = {fate: fate.capitalize() for fate in Prisoners}
    return _choose(t, "FC-17", side, "What becomes of your prisoners?", labels, side.orders.prisoners)


def next_casualty(t: Table, side: Side, units: Sequence[Unit], amount: int) -> Unit:
    prompt = f"You have {amount / 4:g} FP to lose. Which unit takes it first?"
    return pick(t, "FC-R4", side, prompt, lambda: units, units[0], None)


def scuttles(t: Table, side: Side, ship: Unit, number: int) -> bool:
    order = None if ship.listed.scuttle_in is None else ship.listed.scuttle_in == number
    return _choose(t, "FC-46", side, f"Scuttle {ship.name}?", {False: "No", True: "Scuttle it"}, order, premise=True)


def ship_to_board(t: Board, side: Side, ships: Sequence[Unit]) -> Unit:
    weakest = min(ships, key=lambda ship: t[ship.marines])
    return pick(t, "FC-40", side, "Which ship do you board?", lambda: ships, weakest, None) if ships[1:] else weakest


def cost_of(mission: Mission, bonus: int) -> Fraction:
    """Each point of bonus doubles the cost (FC-53)."""
    return mission.table.cost * (1 << bonus)


def bonus_bought(t: Table, mission: Mission) -> int:
    labels = {bonus: f"+{bonus} for {decimal(cost_of(mission, bonus))} RP" for bonus in range(MOST_BONUS + 1)}
    prompt = f"What bonus do you buy for {mission.order.caption}?"
    return _choose(t, "FC-53", mission.side, prompt, labels, mission.plan.bonus)


def strikes_again(t: Table, mission: Mission) -> bool:
    labels = {True: "Strike again", False: "Withdraw the team"}
    return _choose(t, "FC-69", mission.side, "Does the team go for their supplies again?", labels)


def makes_strike(t: Table, side: Side) -> bool:
    """Asked only of a strike that the scenario orders. Left to itself, doctrine spends no token."""
    return _choose(t, "FC-50", side, "Make the strike?", {False: "No", True: "Yes"}, True)


def quits_alliance(t: Table, side: Side) -> bool:
    """Asked only of an ally that the scenario orders out. Left to itself, doctrine stays."""
    return _choose(t, "FC-5", side, "Does the ally leave?", {False: "No", True: "Yes"}, True)
