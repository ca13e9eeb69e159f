"""Section 3.4: beams are declared, then all rolled, and only then take effect."""

from itertools import cycle

from fracas.engine import Board, Decision, step
from fracas.rulesets.medium_frontier import doctrine
from fracas.rulesets.medium_frontier.damage import (
    BEAM_POINTS_A_TANK,
    beam_at_card,
    beam_at_fuel,
    beam_chance,
    beam_modifier,
    raygun_supports,
)
from fracas.rulesets.medium_frontier.legality import (
    Objection,
    against_beam,
    beam_targets,
    ready_weapons,
    unit_name,
    unit_of,
)
from fracas.rulesets.medium_frontier.manoeuvres import Phase, offer_jettisons, suffer, supported
from fracas.rulesets.medium_frontier.orders import Combat, void
from fracas.rulesets.medium_frontier.results import take_blame
from fracas.rulesets.medium_frontier.scene import Scene
from fracas.rulesets.medium_frontier.state import FACTORY, NONE, Beam, FactoryState, Scorch, Turn
from fracas.rulesets.medium_frontier.supports import stopped_working


@step("MF-34")
def declare_beams(t: Board, combat: Combat) -> None:
    """Ordered beams come first. Then the sides take turns, attacker first, until both pass in a row."""
    phase = Phase(t, "MF-34", "Beams are declared")
    for place, ordered in combat.written.beams.items():
        _declare_as_ordered(t, combat, ordered, place, phase)
    if t.listening:
        _announce_script_ends(t, combat, phase)
    passes, players = 0, cycle(combat.sides.players)
    while passes < len(combat.sides.players):
        if beam := _choose_beam(t, combat, next(players), phase, last_chance=passes > 0):
            phase.open()
            _declare(t, combat, beam)
        passes = 0 if beam else passes + 1


def _gunner(scene: Scene, beam: Beam) -> str:
    return scene.factory.owner if beam.by == FACTORY else scene.turn.cards[beam.by].owner


def _ordered_by(scene: Scene, beam: Beam) -> str:
    """Once the factory has fallen or changed hands, only its target shows whose order a beam from it was."""
    if beam.by != FACTORY or scene.factory.state is FactoryState.INTACT:
        return _gunner(scene, beam)
    card = scene.turn.cards.get(beam.at)
    return scene.sides.opponent(card.owner if card else scene.owner(beam.at))


def _target_name(scene: Scene, beam: Beam) -> str:
    if beam.at in scene.turn.slots:
        return f"the fuel of {beam.at}"
    holder = unit_of(scene, beam.at)
    return unit_name(beam.at) if holder in (None, FACTORY) else f"{beam.at} in {holder}"


def _declare_as_ordered(t: Board, combat: Combat, beam: Beam, place: int, phase: Phase) -> None:
    scene = combat.scene(t)
    player, order = _ordered_by(scene, beam), f"fire {unit_name(beam.by)} at {_target_name(scene, beam)}"
    if place not in combat.orders(t, player).beams:
        return
    phase.open()
    if objection := against_beam(scene, beam):
        void(t, player, order, objection, ("beams", place))
    elif (unit := unit_of(scene, beam.by)) in scene.evaders:
        void(t, player, order, Objection("MF-30", f"{unit} has evaded"))
    else:
        _declare(t, combat, beam)


def _announce_script_ends(t: Board, combat: Combat, phase: Phase) -> None:
    """A scripted side takes no turns, and its opponent is told so, lest he wait for it to fire first."""
    scripted = [player for player in combat.sides.players if combat.is_scripted(t, player)]
    if len(scripted) == 1 and any(ready_weapons(combat.scene(t), scripted[0])):
        phase.open()
        t.tell("MF-34", "{player} will declare no more beams", player=scripted[0])


def _choose_beam(t: Board, combat: Combat, player: str, phase: Phase, *, last_chance: bool) -> Beam | None:
    if player in (orders := combat.orders(t, player)).scripted:
        return None
    scene = combat.scene(t)
    weapons = [weapon for weapon in ready_weapons(scene, player) if weapon not in orders.hold_fire]
    if not weapons or not (targets := list(beam_targets(scene, player))):
        return None

    def spell(beam: Beam | None) -> str:
        return f"{beam.by} at {beam.at}{'.fuel' * (beam.at in scene.turn.slots)}" if beam else "pass"

    warning = " The first to fire takes the infamy." * (scene.blame == NONE)
    choice = t.decide(
        Decision(
            "MF-34",
            player,
            f"Declare a beam, or pass.{warning}{' If you pass, no more are declared.' * last_chance}",
            options=lambda: (None, *(Beam(weapon, target) for weapon in weapons for target in targets)),
            doctrine=lambda: doctrine.beam(t, combat, player, tuple(weapons), last_chance=last_chance),
            spell=spell,
            label=lambda beam: f"Fire {unit_name(beam.by)} at {_target_name(scene, beam)}" if beam else "Pass",
            chance=lambda beam: beam_chance(scene, beam) if beam else None,
        )
    )
    if not choice:
        phase.open()
        t.tell("MF-34", "{player} holds fire", player=player)
    return choice


def _declare(t: Board, combat: Combat, beam: Beam) -> None:
    scene = combat.scene(t)
    player, weapon = _gunner(scene, beam), "a beam from the factory" if beam.by == FACTORY else beam.by
    t.tell("MF-31", "{player} aims {by} at {target}", player=player, by=weapon, target=_target_name(scene, beam))
    t[combat.turn.now.beams] += (beam,)
    take_blame(t, combat.turn, player)  # MF-55


@step("MF-35")
def resolve_beams(t: Board, combat: Combat) -> None:
    """MF-R8: every beam is rolled, even at a card that is already doomed."""
    turn, scene = combat.turn, combat.scene(t)
    if not scene.beams:
        return
    t.subheading("MF-35", "The beams fire, all at once")
    for player in combat.sides.players:
        offer_jettisons(t, combat, player, "the beams are rolled")
    for beam in scene.beams:
        supports = () if beam.by == FACTORY else raygun_supports(scene, turn.cards[beam.by])
        weapon = supported(unit_name(beam.by), supports or ())
        _fire(t, turn, _gunner(scene, beam), weapon, beam_modifier(scene, beam.by), beam.at)
    for stack in scene.stacks:
        _take_effect(t, turn, stack.name)
    t[turn.now.beams], t[turn.now.scorch] = (), Scorch()


@step("MF-36", "MF-37", "MF-38")
def _fire(t: Board, turn: Turn, player: str, weapon: str, modifier: int, target: str) -> None:
    scorch = t[turn.now.scorch]
    if target == FACTORY:
        t.tell("MF-33", "{weapon} plays over the factory, to no effect", weapon=weapon)
    elif card := turn.cards.get(target):
        what = "{weapon} fires at {card} (rad-hard {card.rad_hard})"
        if t.roll(beam_at_card(card.rad_hard, modifier), "MF-37", player, what, weapon=weapon, card=card):
            t[turn.now.scorch] = scorch._replace(cards=scorch.cards | {target})
    else:
        what = "{weapon} fires at the fuel of {stack}, holing a tank for every 3 points"
        points = max(0, t.roll(beam_at_fuel(modifier), "MF-38", player, what, weapon=weapon, stack=target))
        if not turn.options.pool_fuel_hits:  # MF-R9
            points -= points % BEAM_POINTS_A_TANK
        fuel = dict(scorch.fuel)
        t[turn.now.scorch] = scorch._replace(fuel=tuple((fuel | {target: fuel.get(target, 0) + points}).items()))


@step("MF-35")
def _take_effect(t: Board, turn: Turn, name: str) -> None:
    stack, scorch = turn.stack(t, name), t[turn.now.scorch]
    burnt = [card for card in stack.cards if card.name in scorch.cards]
    after = stack.losing(burnt, dict(scorch.fuel).get(name, 0) // BEAM_POINTS_A_TANK)
    if after != stack:
        suffer(t, stack, after, "MF-35", "{stack} loses {losses}")
        if t.listening and (idle := stopped_working(stack.cards, after.cards, turn.solar)):
            t.tell("MF-R5", "That leaves {cards} without support", cards=idle)
