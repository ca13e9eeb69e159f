"""When the fighting is over: stockpiles, prisoners, salvage and wrecks (FC-15 to FC-17, FC-45, FC-48)."""

from typing import ClassVar, NamedTuple

from fracas.engine import Board, Check, Lookup, Modifier, NoOrder, Position, ordered, query, step
from fracas.rulesets.fan_council.rules.acting import side_roll
from fracas.rulesets.fan_council.rules.arithmetic import fp
from fracas.rulesets.fan_council.rules.asks import Menu
from fracas.rulesets.fan_council.rules.endings import is_decided
from fracas.rulesets.fan_council.rules.forces import who_knows
from fracas.rulesets.fan_council.rules.losses import surrender
from fracas.rulesets.fan_council.rules.state import Absent, Operation, Post, Ship, Side, Unit
from fracas.rulesets.fan_council.rules.tables import RAID_SALVAGE, TWO_D6, as_percentage
from fracas.rulesets.fan_council.rules.terms import OF_INVASION_TYPE, RAIDS, Conclusion, Order, Prisoners, UnitType

ZELLBRIGEN_PERCENT = 50
_SALVAGED_BY_THE_WINNER = (Order.INVASION, Order.TRIAL, Order.NAVAL_ENGAGEMENT)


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


class JudgePrisoners(Menu[Prisoners]):
    rule = "FC-17"
    question = "What becomes of your prisoners?"
    labels: ClassVar = {fate: fate.capitalize() for fate in Prisoners}

    def order(self, p: Position) -> Prisoners | NoOrder:
        return ordered(self.side.orders.prisoners)


@step("FC-17")
def judge_prisoners(t: Board, side: Side) -> None:
    if t[side.ransom]:
        t[side.prisoners] = fate = t.ask(JudgePrisoners(side))
        template = "{side} chooses to {fate} prisoners worth {worth} RP"
        t.tell("FC-17", template, side=side, fate=fate, worth=fp(t[side.ransom]))
        if fate != Prisoners.RANSOM:
            t[side.ransom] = 0


def salvage_bonus(order: Order) -> Modifier:
    if order in RAIDS:
        return Modifier(5, "raid")
    return Modifier(15, "invasion") if order in OF_INVASION_TYPE else Modifier(10, "battle")


class Claim(NamedTuple):
    side: Side
    modifiers: tuple[Modifier, ...]
    #: What a raider adds to its roll for a share; None if it has no roll.
    raider_bonus: int | None


@query
def _claim(p: Position, op: Operation) -> Claim | None:
    """FC-R16. A raider never holds the world, so a share is the most that it gets."""
    if not is_decided(p, op) or not p[op.pool]:
        return None
    order, result = Order.NAVAL_ENGAGEMENT if p[op.plan_failed] else op.scenario.order, p[op.result]
    to_winner = order in _SALVAGED_BY_THE_WINNER or (op.options.salvage_to == "winner" and order not in RAIDS)
    claimant = op.attacker if to_winner and result.winner == op.attacker.name else op.defender
    raider_bonus = 2 * (result.outcome == Conclusion.SUCCESS) if p[op.raider_at_target] else None
    all_played = bool(op.games) and 0 < p[op.games_played] <= len(op.games)
    return Claim(claimant, (salvage_bonus(order), Modifier(10 * all_played, "MegaMek")), raider_bonus)


@step("FC-15")
def claim_salvage(t: Board, op: Operation) -> None:
    if not (claim := _claim(t, op)):
        return
    t.subheading("FC-15", "Salvage")
    op.rely_on(t, "FC-R16")
    if op.scenario.zellbrigen:
        t.tell("FC-15", "Zellbrigen was upheld, so salvage is 50%")
        percent = ZELLBRIGEN_PERCENT
    else:
        roll = Lookup(TWO_D6, claim.modifiers, row=as_percentage, caption="{}%".format)
        percent = side_roll(t, op, claim.side, roll, "FC-15", "Salvage")
    _salvage(t, op, claim, percent)


@step("FC-15")
def _salvage(t: Board, op: Operation, claim: Claim, percent: int) -> None:
    salvage = op.share(t[op.pool], percent)
    t.tell("FC-15", "Salvage for {side}: {salvage} FP", side=claim.side, salvage=salvage)
    if claim.raider_bonus is None:
        t[claim.side.salvage] = salvage.quarters
    else:
        _share_with_the_raider(t, op, salvage.quarters, claim.raider_bonus)


@step("FC-16")
def _share_with_the_raider(t: Board, op: Operation, salvage: int, bonus: int) -> None:
    percent = side_roll(t, op, op.attacker, RAID_SALVAGE.roll(Modifier(bonus, "success")), "FC-16", "Raid salvage")
    stolen = op.share(salvage, percent)
    t.tell("FC-16", "{side} carries off {stolen} FP of it", side=op.attacker, stolen=stolen)
    t[op.attacker.salvage], t[op.defender.salvage] = stolen.quarters, salvage - stolen.quarters


@step("FC-45")
def survey_wreck(t: Board, op: Operation, unit: Unit) -> None:
    condition = t[unit.condition]
    if condition.ship in (Ship.WRECKED, Ship.WRECKED_IN_MEGAMEK):
        megamek = Modifier(2 * (condition.ship == Ship.WRECKED_IN_MEGAMEK), "MegaMek")
        roll = Check(TWO_D6, (megamek,), needs=10, passes="salvageable", fails="a total loss")
        with t.acting(unit), t.heard_by(lambda: who_knows(t, op, unit)):
            saved = t.roll(roll, "FC-45", None, "The wreck of {unit}", unit=unit)
        t[unit.condition] = condition._replace(ship=Ship.SALVAGEABLE if saved else Ship.LOST)
