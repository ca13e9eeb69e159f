"""Step 1: the captain picks a target, makes the command test, and spends its stunt points."""

from fracas.engine import NO_ORDER, Board, Modifier, Narrator, NoOrder, Position, narration, remembered, step
from fracas.engine.dice import Faces
from fracas.rulesets.expanse.rules.asks import ShipAsk
from fracas.rulesets.expanse.rules.crew import attempt, skill
from fracas.rulesets.expanse.rules.rolls import THREE_DICE, Test, drama_die
from fracas.rulesets.expanse.rules.standing import ANYBODY, known_ships
from fracas.rulesets.expanse.rules.state import Ship, Ships
from fracas.rulesets.expanse.rules.stunts import BuyStunt, spend_sp
from fracas.rulesets.expanse.rules.terms import Role

COMMAND_TN = 11


def command(t: Board, ships: Ships) -> None:
    t.subheading("EX-3", "Command")
    _pick_targets(t, ships)
    commanded = [ship for ship in ships if ship.orders.fortune or t.changes("EX-3") or not t.declines(BuyStunt(ship))]
    for ship in commanded:
        _command_test(t, ship)
    for ship in ships:
        t[ship.outwitted] = 0
    spend_sp(t, commanded, before_step=1)


class Face(ShipAsk[Ship]):
    rule = "EX-R11"
    question = "{ship}: which enemy does it face, as its target?"

    enemies: list[Ship]

    def options(self, p: Position) -> list[Ship]:
        return self.enemies

    def order(self, p: Position) -> Ship | NoOrder:
        wanted = self.ship.fleet.ships.get(self.ship.orders.target or "")
        return wanted if wanted and wanted in self.enemies else NO_ORDER


def _pick_targets(t: Board, ships: Ships) -> None:
    def choose(ship: Ship) -> Ship | None:
        enemies = [other for other in ships if other.side != ship.side]
        return t.ask(Face(ship, enemies)) if enemies else None

    for ship, target in zip(ships, t.together(choose, ships), strict=True):
        _tell_of_facing(t, ship, target)
        t[ship.target] = target.name if target else None


@narration
def _tell_of_facing(t: Narrator, ship: Ship, target: Ship | None) -> None:
    if target and len(known_ships(t, ship.enemies, ANYBODY)) > 1 and t[ship.target] != target.name:
        if (wanted := ship.orders.target) not in (None, target.name):
            template = "{ship} cannot target {gone}, which is not active"
            t.skip_order(ship.side, "EX-R11", template, ship=ship, gone=wanted)
        t.tell("EX-R11", "{ship} turns to face {target}", ship=ship, target=target)


def stunt_points(faces: Faces, margin: int) -> int:
    """EX-3: 1 for a success, plus the Drama Die if any two dice match."""
    return 0 if margin < 0 else 1 + drama_die(faces, margin) * (len(set(faces)) < len(faces))


@step("EX-3", "EX-9")
def _command_test(t: Board, ship: Ship) -> None:
    if cause := ship.effects.forbidden_by(t, "command"):
        t.tell("EX-3", "{ship} makes no command test, under {cause}", ship=ship, cause=cause)
        return
    t[ship.sp] = sp = attempt(t, ship, Role.CAPTAIN, _leadership(t, ship), "EX-3", "Command on {ship}")
    if sp > 1:
        t.tell("EX-3", "Doubles give {ship} {sp} SP", ship=ship, sp=sp)


@remembered
def _leadership(p: Position, ship: Ship) -> Test[int]:
    tactics = Modifier(p[ship.outwitted], "enemy Tactics")
    return Test(THREE_DICE, stunt_points, skill(p, ship, Role.CAPTAIN), COMMAND_TN, (tactics,))
