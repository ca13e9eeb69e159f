"""A whole sheet: each row, then what its rows add up to."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from fracas.errors import Fault
from fracas.fan_council_campaign.orders.cells import read_row
from fracas.fan_council_campaign.orders.checks import bioweapons, covert, diplomacy, industry, military, regrouping
from fracas.fan_council_campaign.orders.checks.fields import check_settled, fit_to_form
from fracas.fan_council_campaign.orders.draft import Draft, Refusal
from fracas.fan_council_campaign.orders.order import (
    ATTACKS,
    MISSIONS,
    PIRATE_RAIDS,
    REGROUPING,
    RESERVES,
    SPYING,
    TAKE_NO_TIME,
    Command,
    Operation,
    Order,
    kind_in,
)
from fracas.fan_council_campaign.orders.sheets import Rows
from fracas.fan_council_campaign.world.pieces import Unit
from fracas.fan_council_campaign.world.state import World
from fracas.fan_council_campaign.world.values import ZERO, shown
from fracas.rulesets.fan_council.rules.terms import caption

_CHECKS = military.CHECKS | regrouping.CHECKS | covert.CHECKS | industry.CHECKS | bioweapons.CHECKS | diplomacy.CHECKS
#: What a unit may do beside its one main order. These rows are read last, once it is known where the unit goes.
_ON_THE_SIDE = (Operation.TOKEN_STRIKE, *MISSIONS)


class Review(NamedTuple):
    #: The legal orders, by row.
    orders: list[Order]
    #: Each with its row as its line, and its column as its field.
    faults: list[Fault]
    mp_pool: Fraction

    @property
    def spent(self) -> tuple[Fraction, Fraction]:
        """MP and RP."""
        return sum((order.mp for order in self.orders), ZERO), sum((order.cost for order in self.orders), ZERO)


def review_sheet(
    world: World, faction: str, rows: Rows, units: dict[str, Unit] | None = None, *, rehearse: bool = True
) -> Review:
    """`units` are the faction's own, for a caller that has them to hand.

    A caller that is about to run the operations need not `rehearse` them, nor hear of fields with no effect.
    """
    draft = Draft(world, faction, world.units_of(faction) if units is None else units)
    refused: list[tuple[int, Refusal]] = []
    regroupings = {row.number: row for row in rows if kind_in(row.fields) in REGROUPING}
    for row in regroupings.values():
        refused += _take_rows(draft, [row], rehearse=rehearse)
    refused += _take_rows(draft, [row for row in rows if row.number not in regroupings], rehearse=rehearse)
    draft.orders = sorted((*draft.orders, *covert.searches_for_hunters(draft)), key=lambda order: order.row)
    pool = world.mp_pool(faction, draft.units.values())
    operations = military.check_operations(draft, rehearse=rehearse)
    of_the_whole = *operations, *covert.check_delays(draft), *diplomacy.check_waivers(draft), *_overspent(draft, pool)
    refused += [(order.row, refusal) for order, refusal in of_the_whole]
    diplomacy.check_links(draft)
    military.board_by_fighting(draft)
    refused += draft.idle if rehearse else []
    faults = [Fault(r.cause, (r.column,), r.rule, line=row) for row, r in sorted(refused, key=lambda pair: pair[0])]
    faulty = {row for row, _ in refused}
    return Review([order for order in draft.orders if order.row not in faulty], list(dict.fromkeys(faults)), pool)


def _take_rows(draft: Draft, rows: Rows, *, rehearse: bool) -> Iterator[tuple[int, Refusal]]:
    """Add the legal ones to the draft, and give the faults of the others."""
    legible = []
    for row in rows:
        order, refusals = read_row(draft, row)
        legible += [order] if order else []
        yield from ((row.number, refusal) for refusal in refusals)
    for order in sorted(legible, key=lambda order: order.kind in _ON_THE_SIDE):
        fit_to_form(draft, order)
        if rehearse and draft.idle and draft.idle[-1][0] == order.row:
            continue
        try:
            _check(draft, order)
            check_settled(draft, order)
            draft.orders.append(order)
        except Refusal as refusal:
            yield order.row, refusal


def _check(draft: Draft, order: Order) -> None:
    kind = order.kind
    if draft.world.is_pirate(draft.name) and kind in (*ATTACKS, Command.HUNTING) and kind not in PIRATE_RAIDS:
        raise Refusal("order", f"pirates make only these attacks: {', '.join(map(caption, PIRATE_RAIDS))}", "FC-125")
    moves = (other for other in draft.orders if other.unit == order.unit and other.kind == Command.MOVE)
    beside_another = kind == Operation.TOKEN_STRIKE or (kind in MISSIONS and any(moves))
    if order.unit and kind not in (*TAKE_NO_TIME, *SPYING) and not beside_another:
        draft.claim_unit(order)
    _CHECKS[kind](draft, order)
    if kind == Operation.TOKEN_STRIKE and order.path:
        draft.claim_unit(order)


def _overspent(draft: Draft, pool: Fraction) -> Iterator[tuple[Order, Refusal]]:
    """Orders are paid from what the faction has as the turn opens. Each row that goes beyond that is refused."""
    mp = rp = ZERO
    for order in draft.orders:
        if order.mp and mp + order.mp > pool:
            cause = f"this takes {shown(order.mp)} MP, and {shown(pool - mp)} of your {shown(pool)} are left"
            yield order, Refusal("path", cause, order.rule if order.kind in (*RESERVES, Command.HUNTING) else "FC-R103")
        elif order.cost and rp + order.cost > draft.faction.rp:
            cause = f"this costs {shown(order.cost)} RP, and {shown(draft.faction.rp - rp)} of your"
            yield order, Refusal("order", f"{cause} {shown(draft.faction.rp)} are left", order.rule)
        else:
            mp, rp = mp + order.mp, rp + order.cost
