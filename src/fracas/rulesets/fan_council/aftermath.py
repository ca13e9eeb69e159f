"""When the fighting is over: stockpiles, prisoners, salvage and wrecks (FC-15 to FC-17, FC-45, FC-48)."""

from fracas.engine import Board, Check, Lookup, Modifier, Position, query, step
from fracas.rulesets.fan_council import doctrine
from fracas.rulesets.fan_council.arithmetic import fp
from fracas.rulesets.fan_council.losses import surrender
from fracas.rulesets.fan_council.rounds import is_decided
from fracas.rulesets.fan_council.state import Absent, Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.tables import RAID_SALVAGE, TWO_D6
from fracas.rulesets.fan_council.terms import RAIDS, Order, Outcome, Prisoners, UnitType

ZELLBRIGEN_PERCENT = 50
_OF_INVASION_TYPE = (Order.INVASION, Order.BLOCKADE, Order.COMMERCE_DISRUPTION)
_SALVAGED_BY_THE_WINNER = (Order.INVASION, Order.TRIAL, Order.NAVAL_ENGAGEMENT)


@step("FC-7")
def stand_easy(t: Board, op: Operation) -> None:
    """Note who has left, and forget what only another round could use."""
    for side, enemy in op.pairs:
        if t.keeps(side.retreated) and t[op.fleeing] and t[op.result].winner == enemy.name:
            t[side.retreated] = True
        t[side.disrupted], t[side.edge], t[side.absent] = False, 0, Absent()
        t[side.called_ready] = t[side.called_unplanned] = False
    t[op.fleeing], t[op.interdiction], t[op.lead], t[op.fought] = False, None, 0, 0
    if is_decided(t, op):
        t[op.battles] = ()
        for side in op.sides:
            t[side.posted], t[side.inbound] = (), ()


@query
def _is_deserted(p: Position, side: Side) -> bool:
    return not any(p[unit.condition].present for unit in side.units if unit.type != UnitType.STOCKPILE)


@step("FC-48")
def seize_stockpiles(t: Board, op: Operation, side: Side) -> None:
    """A stockpile with no friends in the hex surrenders."""
    for unit in side.units:
        if unit.type == UnitType.STOCKPILE and t[unit.condition].post == Post.HERE and _is_deserted(t, side):
            t.tell("FC-48", "{unit} is alone, and surrenders its tokens", unit=unit)
            surrender(t, op, unit)


@step("FC-17")
def judge_prisoners(t: Board, side: Side) -> None:
    if t[side.ransom]:
        t[side.prisoners] = fate = doctrine.fate_of_prisoners(t, side)
        t.tell(
            "FC-17",
            "{side} chooses to {fate} prisoners worth {worth} RP",
            side=side,
            fate=fate,
            worth=fp(t[side.ransom]),
        )
        if fate != Prisoners.RANSOM:
            t[side.ransom] = 0


def _salvage_modifiers(p: Position, op: Operation, order: Order) -> tuple[Modifier, ...]:
    kind = Modifier(15, "invasion") if order in _OF_INVASION_TYPE else Modifier(10, "battle")
    all_played = bool(op.games) and 0 < p[op.games_played] <= len(op.games)
    return Modifier(5, "raid") if order in RAIDS else kind, Modifier(10 * all_played, "MegaMek")


@query
def _salvage_terms(p: Position, op: Operation) -> tuple[Side, tuple[Modifier, ...], int | None] | None:
    """Who claims the salvage (FC-R16), its modifiers, and the raider's on its own roll if it has one."""
    if not is_decided(p, op):
        return None
    order, result = Order.NAVAL_ENGAGEMENT if p[op.plan_failed] else op.scenario.order, p[op.result]
    to_winner = op.options.salvage_to == "winner" or order in _SALVAGED_BY_THE_WINNER
    claimant = op.attacker if to_winner and result.winner == op.attacker.name else op.defender
    raider_shares = claimant is op.defender and p[op.raider_at_target]
    return (
        claimant,
        _salvage_modifiers(p, op, order),
        2 * (result.outcome == Outcome.SUCCESS) if raider_shares else None,
    )


@step("FC-15")
def claim_salvage(t: Board, op: Operation) -> None:
    if not (terms := _salvage_terms(t, op)) or not (pool := t[op.pool]):
        return
    claimant, modifiers, raider_bonus = terms
    t.subheading("FC-15", "Salvage")
    op.rely_on(t, "FC-R16")
    if op.scenario.zellbrigen:
        t.tell("FC-15", "Zellbrigen was upheld, so salvage is 50%")
        percent = ZELLBRIGEN_PERCENT
    else:
        percent = t.roll(Lookup(TWO_D6, modifiers, row=int, caption="{}%".format), "FC-15", claimant.name, "Salvage")
    salvage = op.share(pool, percent)
    t.tell("FC-15", "Salvage for {side}: {salvage} FP", side=claimant, salvage=salvage)
    if raider_bonus is None:
        t[claimant.salvage] = salvage.quarters
    else:
        _share_with_the_raider(t, op, salvage.quarters, raider_bonus)


@step("FC-16")
def _share_with_the_raider(t: Board, op: Operation, salvage: int, bonus: int) -> None:
    percent = t.roll(RAID_SALVAGE.roll(Modifier(bonus, "success")), "FC-16", op.attacker.name, "Raid salvage")
    stolen = op.share(salvage, percent)
    t.tell("FC-16", "{side} carries off {stolen} FP of it", side=op.attacker, stolen=stolen)
    t[op.attacker.salvage], t[op.defender.salvage] = stolen.quarters, salvage - stolen.quarters


@step("FC-45")
def survey_wreck(t: Board, unit: Unit) -> None:
    """Only a WarShip's wreck is worth rolling for."""
    condition = t[unit.condition]
    if condition.ship in (Ship.WRECKED, Ship.WRECKED_IN_MEGAMEK):
        megamek = Modifier(2 * (condition.ship == Ship.WRECKED_IN_MEGAMEK), "MegaMek")
        roll = Check(TWO_D6, (megamek,), needs=10, passes="salvageable", fails="a total loss")
        saved = unit.type == UnitType.WARSHIP and t.roll(roll, "FC-45", None, "The wreck of {unit}", unit=unit)
        t[unit.condition] = condition._replace(ship=Ship.SALVAGEABLE if saved else Ship.LOST)
