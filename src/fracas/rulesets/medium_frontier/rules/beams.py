"""Section 3.4: beams are declared, then all rolled, and only then take effect."""

from collections.abc import Sequence
from itertools import cycle

from fracas.engine import Board, Narrator, Position, Teller, narration, step
from fracas.rulesets.medium_frontier.rules.asks import PlayerAsk
from fracas.rulesets.medium_frontier.rules.damage import (
    BEAM_POINTS_A_TANK,
    beam_at_card,
    beam_at_fuel,
    beam_chance,
    beam_modifier,
    raygun_supports,
)
from fracas.rulesets.medium_frontier.rules.forecast import Hardness, parties
from fracas.rulesets.medium_frontier.rules.legality import (
    Objection,
    against_beam,
    beam_targets,
    ready_weapons,
    unit_name,
    unit_of,
)
from fracas.rulesets.medium_frontier.rules.manoeuvres import Subheading, offer_jettisons, suffer, supported
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.results import take_blame
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import (
    FACTORY,
    NONE,
    Beam,
    FactoryState,
    PlayerTurn,
    Scorch,
    Stack,
    fuel_of,
)
from fracas.rulesets.medium_frontier.rules.supports import stopped_working


class DeclareBeam(PlayerAsk[Beam | None]):
    rule, is_costly = "MF-34", True
    scene: Scene
    weapons: tuple[str, ...]
    #: Whether the other side has just passed.
    is_last_chance: bool

    def prompt(self, p: Position) -> str:
        warning = " The first to fire takes the infamy." * (self.scene.blame == NONE)
        return f"Declare a beam, or pass.{warning}{' If you pass, no more are declared.' * self.is_last_chance}"

    def options(self, p: Position) -> Sequence[Beam | None]:
        targets = list(beam_targets(self.scene, self.player))
        return None, *(Beam(weapon, target) for weapon in self.weapons for target in targets)

    def spell(self, beam: Beam | None) -> str:
        return " at ".join(self.pieces(beam)) or "pass"

    def label(self, p: Position, beam: Beam | None) -> str:
        return f"Fire {unit_name(beam.by)} at {_target_name(self.scene, beam)}" if beam else "Pass"

    def chance(self, p: Position, beam: Beam | None) -> float | None:
        return beam_chance(self.scene, self.combat.forecast(p), beam) if beam else None

    def pieces(self, beam: Beam | None) -> tuple[str, ...]:
        return (beam.by, fuel_of(beam.at) if beam.at in self.scene.turn.slots else beam.at) if beam else ()


@step("MF-34")
def declare_beams(t: Board, combat: Combat) -> None:
    """Ordered beams come first. Then the sides take turns, attacker first, until both pass in a row."""
    phase = Subheading(t, "MF-34", "Beams are declared")
    for place, ordered in combat.written.beams.items():
        _declare_as_ordered(t, combat, ordered, place, phase)
    _announce_script_ends(t, combat, phase)
    passes, players = 0, cycle(combat.sides.players)
    while passes < len(combat.sides.players):
        if beam := _choose_beam(t, combat, next(players), phase, last_chance=passes > 0):
            phase.open()
            _declare(t, combat, beam)
        passes = 0 if beam else passes + 1


def _ordered_by(scene: Scene, beam: Beam) -> str:
    """Once the factory has fallen or changed hands, only its target shows whose order a beam from it was."""
    if beam.by != FACTORY or scene.factory.state is FactoryState.INTACT:
        return scene.owner(beam.by)
    return scene.sides.opponent(scene.owner(beam.at))


def _target_name(scene: Scene, beam: Beam) -> str:
    if beam.at in scene.turn.slots:
        return f"the fuel of {beam.at}"
    holder = unit_of(scene, beam.at)
    return unit_name(beam.at) if holder in (None, FACTORY) else f"{beam.at} in {holder}"


def _declare_as_ordered(t: Board, combat: Combat, beam: Beam, place: int, phase: Subheading) -> None:
    scene = combat.scene(t)
    player, order = _ordered_by(scene, beam), f"fire {unit_name(beam.by)} at {_target_name(scene, beam)}"
    if place not in combat.orders(t, player).beams:
        return
    phase.open()
    if objection := against_beam(scene, beam):
        combat.void(t, player, order, objection, ("beams", place))
    elif (unit := unit_of(scene, beam.by)) in scene.evaders:
        combat.void(t, player, order, Objection("MF-30", f"{unit} has evaded"))
    else:
        _declare(t, combat, beam)


@narration
def _announce_script_ends(t: Narrator, combat: Combat, phase: Subheading) -> None:
    """A scripted side takes no turns, and its opponent is told so, lest he wait for it to fire first."""
    scripted = [player for player in combat.sides.players if combat.is_scripted(t, player)]
    if len(scripted) == 1 and any(ready_weapons(combat.scene(t), scripted[0])):
        phase.open()
        t.tell("MF-34", "{player} will declare no more beams", player=scripted[0])


def _choose_beam(t: Board, combat: Combat, player: str, phase: Subheading, *, last_chance: bool) -> Beam | None:
    if player in (orders := combat.orders(t, player)).scripted:
        return None
    scene = combat.scene(t)
    weapons = tuple(weapon for weapon in ready_weapons(scene, player) if weapon not in orders.hold_fire)
    if not (weapons and any(beam_targets(scene, player))):
        return None
    choice = t.ask(DeclareBeam(combat, player, scene, weapons, last_chance))
    if not choice:
        phase.open()
        t.tell("MF-34", "{player} holds fire", player=player)
    return choice


def _declare(t: Board, combat: Combat, beam: Beam) -> None:
    scene = combat.scene(t)
    player, weapon = scene.owner(beam.by), "a beam from the factory" if beam.by == FACTORY else beam.by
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
        _fire(t, turn, scene.owner(beam.by), weapon, beam_modifier(scene, beam.by), beam)
    for beam in t[turn.now.scorch].hits:
        _trigger_hit(t, turn, beam, unit_of(scene, beam.at) or beam.at)
    for stack in scene.stacks:
        _take_effect(t, turn, stack.name)
    t[turn.now.beams], t[turn.now.scorch] = (), Scorch()


@step("MF-36", "MF-37", "MF-38")
def _fire(t: Board, turn: PlayerTurn, player: str, weapon: str, modifier: int, beam: Beam) -> None:
    if beam.at == FACTORY:
        t.tell("MF-33", "{weapon} plays over the factory, to no effect", weapon=weapon)
        return
    with t.acting(*parties(t, turn, *beam)):
        harms = (_fire_at_card if beam.at in turn.cards else _fire_at_fuel)(t, turn, player, weapon, modifier, beam.at)
    if harms and ("on", "hit") in turn.affected:
        scorch = t[turn.now.scorch]
        t[turn.now.scorch] = scorch._replace(hits=(*scorch.hits, beam))


def _fire_at_card(t: Board, turn: PlayerTurn, player: str, weapon: str, modifier: int, card: str) -> bool:
    scorch, hardness = t[turn.now.scorch], Hardness.of(t, turn.cards[card])
    roll, what = beam_at_card(hardness.total, modifier), "{weapon} fires at {card} (rad-hard {hardness})"
    if hits := t.roll(roll, "MF-37", player, what, weapon=weapon, card=card, hardness=hardness):
        t[turn.now.scorch] = scorch._replace(cards=scorch.cards | {card})
    return hits


def _fire_at_fuel(t: Board, turn: PlayerTurn, player: str, weapon: str, modifier: int, stack: str) -> bool:
    what = "{weapon} fires at the fuel of {stack}, holing a tank for every 3 points"
    points = max(0, t.roll(beam_at_fuel(modifier), "MF-38", player, what, weapon=weapon, stack=stack))
    if not turn.options.pool_fuel_hits:  # MF-R9
        points -= points % BEAM_POINTS_A_TANK
    scorch = t[turn.now.scorch]
    fuel = dict(scorch.fuel)
    t[turn.now.scorch] = scorch._replace(fuel=tuple((fuel | {stack: fuel.get(stack, 0) + points}).items()))
    return points >= BEAM_POINTS_A_TANK


@step("MF-R22")
def _trigger_hit(t: Board, turn: PlayerTurn, beam: Beam, stack: str) -> None:
    """A card that is hit is as good as gone, so its stack is the other party."""
    with t.acting(turn.piece(t, beam.by), turn.slots[stack], turn.cards.get(beam.at), attack="beam"):
        t.happens("hit")


@step("MF-35")
def _take_effect(t: Board, turn: PlayerTurn, name: str) -> None:
    stack, scorch = turn.stack(t, name), t[turn.now.scorch]
    burnt = [card for card in stack.cards if card.name in scorch.cards]
    after = stack.losing(burnt, dict(scorch.fuel).get(name, 0) // BEAM_POINTS_A_TANK)
    if after != stack:
        suffer(t, stack, after, "MF-35", "{stack} loses {losses}")
        _tell_idle_cards(t, stack, after, turn.solar)


@narration
def _tell_idle_cards(t: Teller, before: Stack, after: Stack, solar: int) -> None:
    if idle := stopped_working(before.cards, after.cards, solar):
        t.tell("MF-R5", "That leaves {cards} without support", cards=idle)
