"""What happens around a ship that stops being active."""

from fracas.engine import Board, counted, step
from fracas.rulesets.expanse.rules.grapples import break_lock
from fracas.rulesets.expanse.rules.standing import active_enemies, is_active
from fracas.rulesets.expanse.rules.state import Ship
from fracas.rulesets.expanse.rules.terms import Status


@step("EX-R3")
def leave_fight(t: Board, ship: Ship, status: Status) -> None:
    t[ship.status], t[ship.target], t[ship.outwitted] = status, None, 0
    break_lock(t, ship)
    for enemy in ship.enemies:
        t[ship.pairs[enemy.name].chase] = None
        _turn_away(t, enemy, ship)


@step("EX-R3")
def _turn_away(t: Board, ship: Ship, gone: Ship) -> None:
    """Torpedoes flying at a ship that is gone vanish, and those who faced it face the first active enemy."""
    attacks = t[ship.attacks]
    if vanished := sum([attack.at == gone.name for attack in attacks]):
        torpedoes = counted(vanished, "torpedo", "torpedoes")
        t[ship.attacks] = tuple(attack for attack in attacks if attack.at != gone.name)
        t.tell("EX-R3", "{ship} loses {what} still flying at {gone}", ship=ship, gone=gone, what=torpedoes)
    if t[ship.target] == gone.name and is_active(t, ship):
        t[ship.target] = next((enemy.name for enemy in active_enemies(t, ship)), None)
