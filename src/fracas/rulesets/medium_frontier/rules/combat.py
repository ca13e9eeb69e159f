"""Section 3: one combat, from end to end."""

from fracas.engine import Board, Narrator, Position, narration, step
from fracas.rulesets.medium_frontier.rules.beams import declare_beams, resolve_beams
from fracas.rulesets.medium_frontier.rules.forming import form_stacks
from fracas.rulesets.medium_frontier.rules.ground import declare_assaults, resolve_assaults
from fracas.rulesets.medium_frontier.rules.legality import Objection, against_move
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.ramming import declare_rams, resolve_rams
from fracas.rulesets.medium_frontier.rules.results import award_blame, mourn_crew, standing, take_blame, victor
from fracas.rulesets.medium_frontier.rules.state import FACTORY, CombatResult, PlayerTurn
from fracas.rulesets.medium_frontier.scenario.fields import Place

PLACE_NAMES = {Place.SITE: "at the site", Place.SPACE: "in space"}


def against_combat(p: Position, combat: Combat) -> Objection | None:
    """MF-11, MF-14: the attacker needs a unit in reach, and somebody to fight."""
    (attacker, defender, place), rule = combat.sides, "MF-14" if combat.is_interrupt else "MF-11"
    scene, orders = combat.scene(p), combat.orders(p, attacker)
    new = (move for move in orders.form if move.cards and move.source in scene.in_reach(attacker))
    willing = scene.in_reach(attacker) + [move.target for move in new if not against_move(scene, move)]
    if all(unit in orders.stay_out for unit in willing):
        return Objection(rule, f"{attacker} has no unit to bring to a combat {PLACE_NAMES[place]}")
    if not scene.in_reach(defender):
        return Objection(rule, f"{defender} has no unit {PLACE_NAMES[place]} for {attacker} to fight")
    return None


@step("MF-18")
def fight_combat(t: Board, combat: Combat) -> None:
    turn, sides = combat.turn, combat.sides
    standings = tuple(standing(t, turn, player) for player in sides.players)
    # MF-54, MF-R17: a factory there at the start settles the blame, whatever happens next.
    if at_factory := FACTORY in combat.scene(t).in_reach(sides.defender):
        take_blame(t, turn, sides.attacker)
    t[turn.now.sides] = sides

    form_stacks(t, combat)
    _lock(t, combat)
    t[turn.combats_begun] += 1
    t.begin_round(t[turn.combats_begun])
    declare_rams(t, combat)
    declare_assaults(t, combat)
    declare_beams(t, combat)
    _show_attacks(t, turn)
    blamed_for = "MF-54" if at_factory else "MF-55" if t[turn.now.beams] else "MF-56"
    resolve_beams(t, combat)
    resolve_rams(t, combat)
    resolve_assaults(t, combat)

    t.subheading("MF-54", "The reckoning")
    award_blame(t, combat, blamed_for, standings)
    for before in standings:
        mourn_crew(t, combat, before)
    _conclude(t, combat, at_factory)
    t[turn.is_over] = t.end_round()


@narration
def _show_attacks(t: Narrator, turn: PlayerTurn) -> None:
    rams, assaults, beams = t[turn.now.rams], t[turn.now.assaults], t[turn.now.beams]
    if rams or assaults or beams:
        t.show("MF-18", lambda: turn.draw(t, turn, "The attacks as declared: beams solid, the rest dotted"))


def _locks(combat: Combat) -> bool:
    """MF-R19: attacking pins the phasing player's cards down, but being interrupted does not."""
    return not combat.is_interrupt or combat.turn.options.interrupt_locks


@step("MF-13")
def _lock(t: Board, combat: Combat) -> None:
    if _locks(combat):
        stacks = combat.scene(t).fighting(combat.turn.phasing)
        t[combat.turn.locked] |= {card.name for stack in stacks for card in stack.cards}


@step("MF-R21")
def _conclude(t: Board, combat: Combat, at_factory: bool) -> None:
    turn, scene = combat.turn, combat.scene(t)
    if _locks(combat) and (pinned := scene.fighting(turn.phasing)):
        t.tell("MF-13", "{stacks} cannot move, land or lift off for the rest of the turn", stacks=pinned)
    winner, verdict = victor(scene, at_factory=at_factory)
    t.tell("MF-R21", verdict, winner=winner)
    t[turn.winner] = winner
    if combat.result:
        t[combat.result] = CombatResult(True, winner, scene.blame)
    clear_away(t, turn)


def clear_away(t: Board, turn: PlayerTurn) -> None:
    for part in vars(turn.now).values():
        t[part] = part.initial
