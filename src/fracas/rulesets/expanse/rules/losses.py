"""Taking losses: chosen, rolled, or named by a targeted attack."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from fracas.engine import NO_ORDER, Board, Dice, NoOrder, Pick, Position, Roll, Teller, narration, step
from fracas.engine.dice import Faces
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.grapples import break_lock
from fracas.rulesets.expanse.rules.harm import strike_compartment
from fracas.rulesets.expanse.rules.standing import (
    is_active,
    least_stacked,
    lock_on,
    room_for_losses,
    working_systems,
    working_weapons,
)
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import NORMAL_LOSSES, REACTOR, Loss

#: Each normal loss's rule, and what its stacks come to.
EFFECTS = {
    Loss.COLLATERAL: ("EX-43", "1d6 damage to the crew of one compartment"),
    Loss.HULL: ("EX-44", "-{} to Hull totals"),
    Loss.MANEUVERABILITY: ("EX-45", "-{} to piloting"),
    Loss.SENSORS: ("EX-46", "-{} to Sensors"),
    Loss.WEAPONS: ("EX-47", "-{} to its damage and to the TN to evade it"),
}


@dataclass(frozen=True)
class LossTable(Roll[Loss]):
    """EX-41. A 6, and any loss that cannot be taken, is rolled again."""

    takeable: tuple[Loss, ...]

    def stands(self, faces: Faces) -> bool:
        return faces[0] <= len(NORMAL_LOSSES) and self.read(faces) in self.takeable

    def read(self, faces: Faces) -> Loss:
        return NORMAL_LOSSES[faces[0] - 1]

    def show(self, faces: Faces) -> str:
        return f"{faces[0]}: {self.read(faces) if self.stands(faces) else 'roll again'}"


SERIOUS_TABLE = Pick(Dice(1), (REACTOR,) * 3 + ("a weapon",) * 3)


class TakeLoss(ShipAsk[Loss]):
    rule = "EX-42"
    question = "{ship}: which loss does it take?"

    takeable: tuple[Loss, ...]

    def options(self, p: Position) -> Sequence[Loss]:
        return self.takeable

    def order(self, p: Position) -> Loss | NoOrder:
        preferred = self.ship.orders.losses
        return NO_ORDER if preferred is None else least_stacked(p, self.ship, self.takeable, preferred)

    def label(self, p: Position, kind: Loss) -> str:
        return f"{kind}: {EFFECTS[kind][1].format(p[self.ship.losses[kind]] + 1)}"


class LoseSystem(ShipAsk[str]):
    rule = "EX-49"
    question = "{ship}: what goes offline? Among weapons, the game master has the last word"

    systems: list[str]

    def options(self, p: Position) -> Sequence[str]:
        return self.systems

    def order(self, p: Position) -> str | NoOrder:
        if (preferred := self.ship.orders.serious) is None:
            return NO_ORDER
        return next(system for system in (*preferred, *self.systems) if system in self.systems)


class Chance(Enum):
    DRAW = "draw"


class OverruleWeapon(ShipAsk[str | Chance | None]):
    rule = "EX-R16"
    question = "{ship} offers to lose {offered}. Which of its weapons goes offline?"
    declined = None
    is_game_masters = True

    offered: str
    weapons: list[str]

    def options(self, p: Position) -> Sequence[str | Chance | None]:
        return None, *(name for name in self.weapons if name != self.offered), Chance.DRAW

    def order(self, p: Position) -> NoOrder | None:
        return NO_ORDER if self.ship.orders.serious is None else None

    def spell(self, answer: str | Chance | None) -> str:
        return "draw" if answer is Chance.DRAW else f"weapon {answer or self.offered}"

    def label(self, p: Position, answer: str | Chance | None) -> str:
        return "Draw one at random" if answer is Chance.DRAW else answer or self.offered


@step("EX-40", "EX-R16")
def take_conditions(t: Board, ship: Ship, count: int) -> None:
    if ship.crew or ship.options.losses == "random":
        # One step each, so that odds merge between them.
        for _ in range(count):
            _take_one(t, ship)
    else:
        _take_several(t, ship, count)


@step("EX-R16")
def _take_one(t: Board, ship: Ship) -> None:
    if is_active(t, ship):
        _take_several(t, ship, 1)


def _take_several(t: Board, ship: Ship, count: int) -> None:
    room = dict(room_for_losses(t, ship))
    for _ in range(min(count, sum(room.values()))):
        kind = _pick_condition(t, ship, tuple([kind for kind, left in room.items() if left]))
        room[kind] -= 1
        _stack(t, ship, kind)


def _pick_condition(t: Board, ship: Ship, takeable: tuple[Loss, ...]) -> Loss:
    if ship.options.losses == "random":
        with t.acting(ship):
            return t.roll(LossTable(Dice(1), takeable), "EX-41", ship.side, "Loss for {ship}", ship=ship)
    return t.ask(TakeLoss(ship, takeable))


@narration
def _tell_of_stack(t: Teller, ship: Ship, kind: Loss, stacks: int) -> None:
    rule, effect = EFFECTS[kind]
    if kind is Loss.COLLATERAL and not ship.crew:
        effect = "that makes {}, with no named crew to harm"
    t.tell(rule, "{ship} takes a {kind} loss: {effect}", ship=ship, kind=kind.title(), effect=effect.format(stacks))


def _stack(t: Board, ship: Ship, kind: Loss) -> None:
    t[ship.losses[kind]] = stacks = t[ship.losses[kind]] + 1
    _tell_of_stack(t, ship, kind, stacks)
    if kind is Loss.COLLATERAL and ship.crew:
        strike_compartment(t, ship)


@step("EX-42", "EX-R16")
def take_serious_loss(t: Board, ship: Ship) -> None:
    if not is_active(t, ship):
        return
    systems = working_systems(t, ship)
    if ship.options.losses == "random":
        _put_offline(t, ship, _roll_for_system(t, ship, systems))
    else:
        _put_offline(t, ship, _choose_system(t, ship, systems))


def _roll_for_system(t: Board, ship: Ship, systems: list[str]) -> str:
    """EX-41: the reactor on 1 to 3 and a weapon on 4 to 6, or whichever is left."""
    weapons = [name for name in systems if name != REACTOR]
    either = weapons and REACTOR in systems
    what = "Serious loss for {ship}"
    if either and t.roll(SERIOUS_TABLE, "EX-41", ship.side, what, ship=ship, unchanged=True) == REACTOR:
        return REACTOR
    return _draw_weapon(t, ship, weapons) if len(weapons) > 1 else systems[0]


def _draw_weapon(t: Board, ship: Ship, weapons: list[str]) -> str:
    return t.roll(Pick.of(weapons, 6), "EX-49", None, "Weapon lost by {ship}", ship=ship)


def _choose_system(t: Board, ship: Ship, systems: list[str]) -> str:
    """EX-R16: the ship offers the reactor or a weapon. Among weapons, the game master has the last word."""
    offered, weapons = t.ask(LoseSystem(ship, systems)), [name for name in systems if name != REACTOR]
    overrule = OverruleWeapon(ship, offered, weapons)
    if offered == REACTOR or len(weapons) < 2 or t.declines(overrule) or not (picked := t.ask(overrule)):
        return offered
    return _draw_weapon(t, ship, weapons) if picked is Chance.DRAW else picked


@step("EX-24", "EX-R18")
def take_named_loss(t: Board, ship: Ship, loss: Loss, weapon: str | None) -> None:
    if loss is Loss.REACTOR_OFFLINE and not t[ship.reactor_offline]:
        _put_offline(t, ship, REACTOR)
    elif loss is Loss.WEAPON_OFFLINE and (hit := [name for name in working_weapons(t, ship) if weapon in (name, None)]):
        _put_offline(t, ship, hit[0])
    elif loss in NORMAL_LOSSES and loss in room_for_losses(t, ship):
        _stack(t, ship, loss)
    else:
        t.tell("EX-R18", "{ship} cannot take that loss ({loss}), so the hit does nothing", ship=ship, loss=loss)


def _put_offline(t: Board, ship: Ship, system: str) -> None:
    if system == REACTOR:
        t[ship.reactor_offline] = True
        t.tell("EX-48", "{ship}'s reactor goes offline: no high-G burns, and -2 to evade", ship=ship)
        return
    t[ship.weapons_offline] |= {system}
    t.tell("EX-49", "{ship}'s {weapon} goes offline", ship=ship, weapon=system)
    if (lock := lock_on(t, ship)) and (lock.holder, lock.grappler) == (ship.name, system):
        break_lock(t, ship)
