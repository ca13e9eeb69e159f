"""A row against its order's form: every field that it gives must have an effect (FC-R112)."""

from fracas.engine import words
from fracas.fan_council_campaign.orders.checks.marches import settle_hex
from fracas.fan_council_campaign.orders.draft import Draft
from fracas.fan_council_campaign.orders.forms import FIELDS, FORMS, STANDING_ORDERS, Target
from fracas.fan_council_campaign.orders.order import ATTACKS, Command, Mode, Order, spoken
from fracas.names import meant
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, caption

#: The options of which an operation, or a hex's defence, has one value.
_SHARED = (*STANDING_ORDERS, "on_intercept", "exchanges", "commander")


def fit_to_form(draft: Draft, order: Order) -> None:
    form, title = FORMS[order.kind], caption(order.kind)
    _sort_out_target(draft, order)
    if order.unit and order.fp == draft.units[order.unit].fp and not form.takes("fp"):
        order.fp = None  # It only says that the unit goes whole.
    reads = f"it reads {words([*form.columns, 'notes'])}"
    for field, column in FIELDS.items():
        if not getattr(order, field) or form.takes(field):
            continue
        if field == "target" and form.takes("hex"):
            cause = f'"{order.target}" is not a hex; write its column and row, as 0203'
            draft.discard(order, field, cause, "FC-R101")
        elif field == "hex" and form.target:
            draft.discard(order, field, f"{title} takes no hex: its target is a {form.target}")
        else:
            draft.discard(order, field, f"{title} takes no {column}: {reads}", "FC-53" if field == "bonus" else "")
    for option in [option for option in order.options if option not in form.options]:
        its_own = f"its options are {spoken(words(form.options))}" if form.options else "it has no options"
        draft.discard(order, option, f'{title} has no use for "{spoken(option)}": {its_own}')
    if order.unit:
        _fit_to_unit(draft, order)


def _sort_out_target(draft: Draft, order: Order) -> None:
    """The words of a target may be a world, the faction to fight, or the item."""
    form = FORMS[order.kind]
    if form.takes("hex") and not (form.target == Target.UNIT and draft.knows_unit(order.target)):
        settle_hex(draft, order)
    if not order.target:
        return
    rival = meant(order.target, draft.others)
    if rival and form.takes("against") and form.target is None and order.against in ("", rival):
        order.against, order.target = rival, ""
    elif form.target == Target.ITEM and (not order.item or meant(order.target, [order.item])):
        order.item, order.target = order.item or order.target, ""
    elif form.target == Target.ITEM:
        draft.discard(order, "target", f'"{order.target}" is not a hex; write its column and row, as 0203', "FC-R101")


def _fit_to_unit(draft: Draft, order: Order) -> None:
    unit = draft.units[order.unit]
    if unit.type not in GROUND_TYPES:
        draft.discard(order, "guerilla", "only ground forces go to ground", "FC-32")
    if not unit.is_team:
        draft.discard(order, "in_air", "only a Special Forces team chooses to fight in the air", "FC-64")
    elif order.mode in (Mode.HOSTILE, Mode.ALLIED):
        draft.discard(order, "mode", "a team always moves unseen", "FC-120")


def check_settled(draft: Draft, order: Order) -> None:
    """What can be judged only once the row's path and hex are known."""
    if not order.path and order.kind != Command.HUNTING:
        draft.discard(order, "mode", f"{order.unit} does not move")
        if order.kind not in ATTACKS:
            draft.discard(order, "pirate_transit", f"{order.unit} does not move")
    if order.kind not in ATTACKS and (order.path or not order.hex):
        return
    side = order.hex, order.kind if order.kind in ATTACKS else None
    terms = {key: order.options.get(key) for key in _SHARED} | {"against": order.against}
    for key, value in terms.items():
        if value:
            row, settled = draft.side_terms.setdefault((*side, key), (order.row, value))
            if settled != value:
                cause = f'a side has one "{spoken(key)}" in a fight, and row {row} gives another'
                draft.discard(order, key, cause, "FC-114")
