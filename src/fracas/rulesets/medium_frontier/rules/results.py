"""Section 4: what becomes of the factory, and who earns infamy."""

from typing import NamedTuple

from fracas.engine import Board, NoOrder, Position, step
from fracas.rulesets.medium_frontier.rules.asks import Confirm
from fracas.rulesets.medium_frontier.rules.legality import Objection
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import NONE, Cards, Factory, FactoryState, PlayerTurn

BRIBE = 4
NOTORIOUS = 2


class Standing(NamedTuple):
    """How a player came into a combat."""

    player: str
    notorious: bool
    crew: Cards


def standing(p: Position, turn: PlayerTurn, player: str) -> Standing:
    """MF-R17: two points of infamy means two or more, however they were earned."""
    crew = tuple(card for stack in turn.stacks_of(p, player) for card in stack.crew)
    return Standing(player, p[turn.players[player].infamy] >= NOTORIOUS, crew)


def end_is_near(p: Position, turn: PlayerTurn) -> bool:
    return turn.end_at is not None and p[turn.track] >= turn.end_at


def move_track(t: Board, turn: PlayerTurn, change: int) -> None:
    """MF-61: the track follows the number of factories, and the end of the game follows the track."""
    was_near = end_is_near(t, turn)
    t[turn.track] += change
    template = "The factory track moves to {count}"
    if was_near != end_is_near(t, turn):
        template += ", which calls off the end of the game" if was_near else ", which meets an end condition"
    t.tell("MF-61", template, count=t[turn.track])


def destroy_factory(t: Board, turn: PlayerTurn) -> None:
    """MF-60: the claim stays with its holder."""
    if t[turn.factory].owner == NONE:  # A trigger got there first.
        return
    template = "{owner}'s factory is destroyed" + ("" if t[turn.claim] == NONE else ", but {holder} keeps the claim")
    t.tell("MF-60", template, owner=t[turn.factory].owner, holder=t[turn.claim])
    t[turn.factory] = Factory(FactoryState.DESTROYED)
    move_track(t, turn, -1)


def capture_factory(t: Board, turn: PlayerTurn, player: str) -> None:
    """MF-53, MF-R16: the track stays where it is."""
    t[turn.factory] = Factory(FactoryState.CAPTURED, player, t[turn.factory].cubes)
    if turn.options.capture_takes_claim:
        t[turn.claim] = player
    claim = ", and the claim with it" * turn.options.capture_takes_claim
    t.tell("MF-53", "The crew break in: {player} captures the factory{claim}", player=player, claim=claim)


def take_blame(t: Board, turn: PlayerTurn, player: str) -> None:
    """MF-54, MF-55 and MF-56 arise in that order, so the first to be blamed keeps the point."""
    if t[turn.now.blame] == NONE:
        t[turn.now.blame] = player


_BLAME = {
    "MF-54": "{player} earns a point of infamy for attacking a site with a factory",
    "MF-55": "{player} earns a point of infamy for declaring the first beam",
    "MF-56": "{player} earns a point of infamy for striking the first blow",
}


class PayOff(Confirm):
    rule, question = "MF-58", "Do you pay {bribe} of your {water} WT to be rid of the point of infamy?"
    bribe: int
    water: int

    def order(self, p: Position) -> bool | NoOrder:
        return self.orders(p).yes_if(self.player in self.orders(p).pay, self.player)


@step("MF-54", "MF-55", "MF-56", "MF-57")
def award_blame(t: Board, combat: Combat, rule: str, standings: tuple[Standing, ...]) -> None:
    culprit = t[combat.turn.now.blame]
    if culprit == NONE:
        t.tell("MF-57", "Nobody struck a blow, so nobody is blamed")
        return
    t.tell(rule, _BLAME[rule], player=culprit)
    player = combat.turn.players[culprit]
    if _pays(t, combat, culprit, next(victim for victim in standings if victim.player != culprit)):
        t[player.water] -= BRIBE
        template = "{player} pays {bribe} WT to hush it up, and the point is struck off"
        t.tell("MF-58", template, player=player, bribe=BRIBE)
    else:
        t[player.infamy] += 1


def _pays(t: Board, combat: Combat, culprit: str, victim: Standing) -> bool:
    """MF-58: violence against a known criminal can be bought off."""
    water, orders = t[combat.turn.players[culprit].water], combat.orders(t, culprit)
    if not victim.notorious or water < BRIBE:
        if culprit in orders.pay:
            cause = f"{culprit} has only {water} WT" if victim.notorious else f"{victim.player} had too little infamy"
            combat.void(t, culprit, "pay off the point", Objection("MF-58", cause))
        return False
    return t.ask(PayOff(combat, culprit, BRIBE, water))


@step("MF-59")
def mourn_crew(t: Board, combat: Combat, before: Standing) -> None:
    """However they were lost, the other side answers for them, and cannot pay that off."""
    left = standing(t, combat.turn, before.player).crew
    if lost := [card for card in before.crew if card not in left]:
        killer = combat.turn.players[combat.sides.opponent(before.player)]
        t[killer.infamy] += len(lost)
        template = "{killer} earns {points} of infamy for the loss of {crew}, which no water can pay off"
        points = "a point" if len(lost) == 1 else f"{len(lost)} points"
        t.tell("MF-59", template, killer=killer, points=points, crew=lost)


def victor(scene: Scene, *, at_factory: bool) -> tuple[str, str]:
    """MF-R21: the winner, and how to say so."""
    attacker, defender = scene.sides.players
    if at_factory and scene.factory.owner == defender:
        return defender, "{winner} wins the combat, and keeps the factory"
    if at_factory:
        return attacker, "{winner} wins the combat: the defender has lost the factory"
    left = [player for player in scene.sides.players if scene.units(player)]
    if len(left) == 1:
        return left[0], "{winner} wins the combat, as the only side with a unit left in it"
    return NONE, "Nobody wins: both sides have units left" if left else "Nobody wins: neither side has a unit left"
