"""What is done to the hex itself, and the Horrors of War (FC-52, FC-R26)."""

from fracas.engine import Board, Check, Lookup, Modifier, Position, Table, query, rule, step
from fracas.rulesets.fan_council.rules.arithmetic import QUARTERS
from fracas.rulesets.fan_council.rules.findings import roll_plain
from fracas.rulesets.fan_council.rules.state import Atrocities, Havoc, Operation, Unit
from fracas.rulesets.fan_council.rules.tables import HORRORS_OF_WAR, TWO_D6
from fracas.rulesets.fan_council.rules.terms import Order, Token

BLOODBATH = 25 * QUARTERS
DAMAGE_FOR_EACH_POINT = 50 * QUARTERS
TERRORISM_MODIFIER = 5
BIOSPHERE_HORROR = 26
#: What is sabotaged when no element is named.
ANY_ELEMENT = "a facility"


@step("FC-52")
def count_token(t: Board, op: Operation, *, on_ground: bool = False, terrorism: bool = False) -> None:
    if t.keeps(op.atrocities):
        before = t[op.atrocities]
        t[op.atrocities] = Atrocities(before.tokens + 1, before.on_ground + on_ground, before.terrorism or terrorism)


def spend_chemical(t: Board, op: Operation, carrier: Unit | None = None) -> None:
    """The token behind a +1 (FC-50) is struck off the unit, if the scenario lists it there."""
    if carrier and t[carrier.tokens].chemical:
        t[carrier.tokens] = t[carrier.tokens].less(Token.CHEMICAL)
    count_token(t, op)


@step("FC-52")
def count_the_dead(t: Board, op: Operation) -> None:
    """At a round's end."""
    if t.keeps(op.round_damage):
        if t[op.round_damage] > BLOODBATH:
            t[op.bloodbath] = True
        t[op.round_damage] = 0


def struck(havoc: Havoc, element: str, turns_offline: int | None) -> Havoc:
    """The worse of two blows on one element stands."""
    elements = dict(havoc.elements)
    before = elements.get(element, 0)
    elements[element] = None if before is None or turns_offline is None else max(before, turns_offline)
    return havoc._replace(elements=tuple(sorted(elements.items())))


@rule("FC-50", "FC-70")
def sabotage(t: Table, element: str, seat: str | None) -> int | None:
    """Turns offline, which is 0 on a failure; None is destroyed."""
    report = roll_plain(t, Order.SABOTAGE_HEX_ELEMENT, seat, f"Sabotage of {element}")
    return None if report.element_destroyed else report.offline_turns


def damages_biosphere(t: Table, seat: str | None, *modifiers: Modifier) -> bool:
    roll = Check(TWO_D6, modifiers, needs=12, passes="the world drops a level of development", fails="no lasting harm")
    return t.roll(roll, "FC-50", seat, "The biosphere", label="biosphere")


def _caption(total: int) -> str:
    horror = HORRORS_OF_WAR(total)
    adjacent = f", with {horror.adjacent} of its neighbours" if horror.adjacent else ""
    return f"the hex is terrorized{adjacent}" if horror.terrorized else "no effect"


@rule("FC-52")
def roll_horrors(
    t: Table, havoc: Havoc, damage: int, atrocities: Atrocities, elements: tuple[str, ...], station: bool
) -> Havoc:
    """The roll for one hex, on all the damage (in quarters) and tokens of its turn."""
    modifiers = (
        Modifier(damage // DAMAGE_FOR_EACH_POINT, "damage"),
        Modifier(atrocities.tokens, "tokens"),
        Modifier(atrocities.on_ground, "ground targets"),
        Modifier(TERRORISM_MODIFIER * atrocities.terrorism, "terrorism"),
    )
    total = t.roll(Lookup(TWO_D6, modifiers, row=int, caption=_caption), "FC-52", None, "The Horrors of War")
    horror = HORRORS_OF_WAR(total)
    havoc = havoc._replace(horrors=total, terror=havoc.terror + horror.terrorized, adjacent_terrorized=horror.adjacent)
    if horror.sabotage:
        havoc = t.each(_sabotage_in_the_chaos, havoc, elements)
        if station:
            t.tell("FC-52", "The space station is destroyed")
            havoc = havoc._replace(station_destroyed=True)
    if horror.biosphere and damages_biosphere(t, None, Modifier(total - BIOSPHERE_HORROR, "horrors")):
        havoc = havoc._replace(biosphere_damaged=True)
    return havoc


@rule("FC-52")
def _sabotage_in_the_chaos(t: Table, havoc: Havoc, element: str) -> Havoc:
    turns = sabotage(t, element, None)
    return havoc if turns == 0 else struck(havoc, element, turns)


@query
def _full_fifties(p: Position, op: Operation) -> int:
    damage = sum(p[side.damage] for side in op.sides)
    return damage - damage % DAMAGE_FOR_EACH_POINT


@step("FC-52")
def face_the_horrors(t: Board, op: Operation) -> None:
    """Rolled once, at the end, after any token or a round of more than 25 FP of damage."""
    scenario = op.scenario
    if scenario.defer_horrors or not (t[op.atrocities].tokens or t[op.bloodbath]):
        return
    t.subheading("FC-52", "The Horrors of War")
    op.rely_on(t, "FC-R26")
    elements = tuple(dict.fromkeys(map(str, filter(None, (scenario.element, *scenario.hex.elements)))))
    havoc, damage = t[op.havoc], _full_fifties(t, op)
    with t.acting(op.terrain):
        t[op.havoc] = roll_horrors(t, havoc, damage, t[op.atrocities], elements, scenario.hex.station)
