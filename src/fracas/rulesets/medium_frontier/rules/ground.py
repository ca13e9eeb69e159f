"""Sections 3.3 and 3.6: ground attacks, evasion, and storming a factory."""

from typing import NamedTuple

from fracas.engine import NO_ORDER, Board, Dice, NoOrder, Position, Table, Teller, Total, YesOrNo, narration, rule, step
from fracas.rulesets.medium_frontier.rules.asks import ChooseTarget, Confirm, StackAsk
from fracas.rulesets.medium_frontier.rules.damage import assault_chance, fighters, is_overrun, shot_up, sides_of_die
from fracas.rulesets.medium_frontier.rules.forecast import Hardness, Parties, parties
from fracas.rulesets.medium_frontier.rules.legality import (
    Objection,
    against_assault,
    against_burn,
    assault_targets,
    can_burn_if_lighter,
    forbidden,
    unit_name,
)
from fracas.rulesets.medium_frontier.rules.manoeuvres import (
    Subheading,
    half_burn,
    offer_jettison,
    strikes,
    suffer,
    supported,
    tell_hardness,
)
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.results import capture_factory, destroy_factory, take_blame
from fracas.rulesets.medium_frontier.rules.scene import attack_by, next_attack, settled
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Attack, Card, PlayerTurn, Stack, put
from fracas.rulesets.medium_frontier.rules.supports import support_sets

_BY_A_BUGGY = Objection("MF-53", "the best roll was a buggy's")


class ChooseAssault(ChooseTarget):
    rule, question = "MF-27", "What does {stack} attack on the ground?"

    def order(self, p: Position) -> str | NoOrder:
        listed = self.orders(p).ground.get(self.stack.name)
        return NO_ORDER if listed is None else next((target for target in listed if target in self.targets), NONE)

    def label(self, p: Position, target: str) -> str:
        return "Do not attack" if target == NONE else f"Attack {unit_name(target)}"

    def chance(self, p: Position, target: str) -> float | None:
        if target == NONE:
            return None
        return assault_chance(self.combat.scene(p), self.combat.forecast(p), self.stack, target)


class Evade(StackAsk[bool], YesOrNo):
    rule, question = "MF-29", "Does {stack} evade {hunters}? It costs a half-burn, and {stack} could fire no beams."
    hunters: tuple[str, ...]
    must_jettison: bool

    def order(self, p: Position) -> bool | NoOrder:
        return self.orders(p).yes_if(self.stack.name in self.orders(p).evade, self.seat())


class Capture(Confirm):
    rule, question = "MF-53", "Your crew are inside the factory. Do they capture it or destroy it?"

    def order(self, p: Position) -> bool | NoOrder:
        orders = self.orders(p)
        return orders.by_script(self.player, True) if orders.capture is None else orders.capture

    def spell(self, captures: bool) -> str:
        return "capture" if captures else "destroy"

    def pieces(self, captures: bool) -> tuple[str, ...]:
        return (FACTORY,)


@step("MF-27")
def declare_assaults(t: Board, combat: Combat) -> None:
    """The attacker declares and his targets may evade; then the defender likewise."""
    phase, assaults = Subheading(t, "MF-27", "Ground attacks are declared"), combat.turn.now.assaults
    declarers: list[str] = []
    for player in combat.sides.players:
        orders = combat.orders(t, player)
        ordered = [name for name in orders.ground if combat.turn.slots[name].owner == player]
        free = [] if player in orders.scripted else [stack.name for stack in combat.scene(t).fighting(player)]
        for name in ordered:
            _void_impossible_targets(t, combat, name, phase)
        declarers += (choosing := list(dict.fromkeys(ordered + free)))
        while choosing:
            choosing = _declare_and_evade(t, combat, choosing, phase)
    # MF-R10: an attack that found a second target keeps its place in the order.
    t[assaults] = tuple(sorted(t[assaults], key=lambda attack: declarers.index(attack.by)))


def _void_impossible_targets(t: Board, combat: Combat, name: str, phase: Subheading) -> None:
    scene = combat.scene(t)
    stack = scene.stack(name)
    for target in combat.orders(t, stack.owner).ground[name]:
        phase.open()
        order = f"attack {unit_name(target)} with {name}"
        if objection := against_assault(scene, stack, target):
            combat.void(t, stack.owner, order, objection, ("ground", name))
        elif _has_run_off(t, combat.turn, name):
            combat.void(t, stack.owner, order, Objection("MF-R14", f"{name} has evaded"))


def _has_run_off(t: Board, turn: PlayerTurn, name: str) -> bool:
    """MF-R14: an evader gives up its own ground attack."""
    return name in t[turn.now.evaders] and not turn.options.evader_attacks


def _declare_and_evade(t: Board, combat: Combat, choosing: list[str], phase: Subheading) -> list[str]:
    """Returns those whose targets evaded, who may pick again (MF-30)."""
    assaults = combat.turn.now.assaults
    declared = []
    for name in choosing:
        if not _has_run_off(t, combat.turn, name) and (target := _choose_target(t, combat, name)) != NONE:
            phase.open()
            t.tell("MF-27", "{stack} advances on {target}", stack=name, target=unit_name(target))
            declared.append(Attack(name, target))
            t[assaults] += (declared[-1],)
    for target in dict.fromkeys(attack.at for attack in declared):
        if target != FACTORY and _evades(t, combat, target):
            _evade(t, combat, target)
    return [attack.by for attack in declared if attack not in t[assaults]]


def _choose_target(t: Board, combat: Combat, name: str) -> str:
    scene = combat.scene(t)
    stack = scene.stack(name)
    return t.ask(ChooseAssault(combat, stack, assault_targets(scene, stack)))


def _evades(t: Board, combat: Combat, name: str) -> bool:
    scene = combat.scene(t)
    stack = scene.stack(name)
    orders, demand = combat.orders(t, stack.owner), combat.demand(t, scene, stack)
    ban = forbidden(scene, "MF-29", "evade", stack)
    objection = ban or against_burn(combat.turn, stack, demand)
    if objection and name in orders.evade:
        combat.void(t, stack.owner, f"evade with {name}", objection)
        return False
    if ban or (objection and not can_burn_if_lighter(combat.turn, stack, demand)):
        return False
    hunters = tuple(attack.by for attack in scene.assaults if attack.at == name)
    return t.ask(Evade(combat, stack, hunters, must_jettison=bool(objection)))


def _evade(t: Board, combat: Combat, name: str) -> None:
    """MF-29, MF-R14: one burn escapes every ground attack of the combat."""
    now, scene = combat.turn.now, combat.scene(t)
    stack = scene.stack(name)
    t.tell("MF-29", "{stack} evades, hopping out of reach", stack=stack)
    ordered = name in combat.orders(t, stack.owner).evade
    half_burn(t, combat, stack, combat.demand(t, scene, stack), ordered=ordered)
    t[now.evaders] += (name,)
    given_up = attack_by(name, scene.assaults) if _has_run_off(t, combat.turn, name) else None
    if given_up:
        t.tell("MF-R14", "{stack} gives up its attack on {target}", stack=stack, target=unit_name(given_up.at))
    t[now.assaults] = tuple(attack for attack in scene.assaults if attack.at != name and attack != given_up)


@step("MF-48")
def resolve_assaults(t: Board, combat: Combat) -> None:
    if t[combat.turn.now.assaults]:
        t.subheading("MF-48", "The fight on the ground")
        while _resolve_next(t, combat):
            pass
        t[combat.turn.now.assaults] = ()


@step("MF-R10")
def _resolve_next(t: Board, combat: Combat) -> bool:
    turn, assaults = combat.turn, combat.turn.now.assaults
    for declared in t[assaults]:
        if declared.pending and (reason := _why_lapsed(t, combat, declared)):
            template = "{attack.by}'s attack on {target} comes to nothing: {reason}"
            t.tell("MF-R12", template, attack=declared, target=unit_name(declared.at), reason=reason)
            t[assaults] = settled(t[assaults], declared.by)
    if not (attack := next_attack(t[assaults])):
        return False
    t[assaults] = settled(t[assaults], attack.by)
    if turn.options.mutual_ground_once and Attack(attack.at, attack.by) in t[assaults]:
        t.tell("MF-R15", "{attack.by} and {attack.at} attack each other, and one fight settles both", attack=attack)
        t[assaults] = settled(t[assaults], attack.at)
    take_blame(t, turn, turn.slots[attack.by].owner)  # MF-56
    if attack.at == FACTORY:
        _storm(t, combat, attack.by)
    else:
        _brawl(t, combat, attack.by, attack.at)
    return True


def _why_lapsed(t: Board, combat: Combat, attack: Attack) -> str | None:
    turn = combat.turn
    stack = turn.stack(t, attack.by)
    if not fighters(stack.cards, turn.solar):
        return "it has no crew or working buggy left" if stack.cards else f"{stack.name} is gone"
    if ban := _ban(t, combat, "MF-27", "ground-attack", stack):
        return ban.cause
    if attack.at != FACTORY:
        return None if turn.stack(t, attack.at).cards else f"{attack.at} is gone"
    return {NONE: "it is already destroyed", stack.owner: "it is already taken"}.get(t[turn.factory].owner)


def _ban(p: Position, combat: Combat, rule: str, action: str, stack: Stack) -> Objection | None:
    """A scene reads every stack, which would slow the odds of a fight that has no such effect."""
    return forbidden(combat.scene(p), rule, action, stack) if ("forbid", action) in combat.turn.affected else None


class Best(NamedTuple):
    """A side's best roll so far. In this order of fields, crew win a tie (MF-R16)."""

    total: int = 0
    by_crew: bool = False


def _troops(p: Position, turn: PlayerTurn, stack: Stack, target: str) -> tuple[tuple[Card, Parties], ...]:
    return tuple((card, parties(p, turn, card.name, target)) for card in fighters(stack.cards, turn.solar))


@rule("MF-49")
def _fight(t: Table, best: int, troop: tuple[Card, Parties]) -> int:
    fighter, acting = troop
    dice = Dice(1, sides_of_die(fighter))
    what = "{card} fights with a d{dice.sides}"
    with t.acting(*acting):
        return max(best, t.roll(Total(dice), "MF-49", fighter.owner, what, card=fighter, dice=dice))


@rule("MF-52")
def _break_in(t: Table, best: Best, troop: tuple[Card, Parties]) -> Best:
    fighter, acting = troop
    dice = Dice(2, sides_of_die(fighter))
    with t.acting(*acting):
        total = t.roll(Total(dice), "MF-52", fighter.owner, "{card} attacks with {dice}", card=fighter, dice=dice)
    return max(best, Best(total, fighter.crew))


def _line_up(stack: Stack, solar: int) -> list[str]:
    return [
        card.name if card.crew else supported(card.name, support_sets(card, stack.cards, solar)[0])
        for card in fighters(stack.cards, solar)
    ]


@narration
def _tell_brawl(t: Teller, ours: Stack, theirs: Stack, solar: int) -> None:
    sides = {"attackers": _line_up(ours, solar), "defenders": _line_up(theirs, solar)}
    t.tell("MF-49", "{ours} attacks {theirs}: {attackers} against {defenders}", ours=ours, theirs=theirs, **sides)


@narration
def _tell_storm(t: Teller, stack: Stack, solar: int, hardness: Hardness) -> None:
    template = "{stack} storms the factory with {fighters}, needing a roll above {hardness}"
    t.tell("MF-52", template, stack=stack, fighters=_line_up(stack, solar), hardness=hardness)


@step("MF-49", "MF-50", "MF-51")
def _brawl(t: Board, combat: Combat, name: str, target: str) -> None:
    """MF-R15: both sides roll and take their losses at once, and then a side with no fighter is overrun."""
    turn, solar = combat.turn, combat.turn.solar
    ours, theirs = turn.stack(t, name), turn.stack(t, target)
    if fighters(theirs.cards, solar):
        ours, theirs = (offer_jettison(t, combat, stack, "the ground fight") for stack in (ours, theirs))
        _tell_brawl(t, ours, theirs, solar)
        forecast = combat.forecast(t)
        our_best = t.each(_fight, 0, _troops(t, turn, ours, target))
        their_best = t.each(_fight, 0, _troops(t, turn, theirs, name))
        strikes(t, turn, name, target, "ground")
        tell_hardness(t, "MF-50", ours, theirs)
        for stack, best in (turn.stack(t, target), our_best), (turn.stack(t, name), their_best):
            if stack.cards:
                template = "Against a best roll of {best}, {stack} loses {losses}"
                suffer(t, stack, shot_up(stack, best, solar, forecast), "MF-50", template, best=best)
    else:
        strikes(t, turn, name, target, "ground")
    ours, theirs = turn.stack(t, name), turn.stack(t, target)
    for stack, enemy in (theirs, ours), (ours, theirs):
        if stack.cards and is_overrun(stack, enemy, solar):
            template = "{stack} has nobody to defend it: {enemy} overruns it and destroys {stack.cards}"
            t.tell("MF-51", template, stack=stack, enemy=enemy)
            put(t, Stack(stack.slot))


@step("MF-52", "MF-53")
def _storm(t: Board, combat: Combat, name: str) -> None:
    turn = combat.turn
    stack = offer_jettison(t, combat, turn.stack(t, name), "it storms the factory")
    hardness = Hardness.of(t, turn.piece(t, FACTORY))
    _tell_storm(t, stack, turn.solar, hardness)
    best = t.each(_break_in, Best(), _troops(t, turn, stack, FACTORY))
    strikes(t, turn, name, FACTORY, "ground")
    if t[turn.factory].owner == NONE:
        return
    if best.total <= max(0, hardness.total):
        t.tell("MF-52", "The best roll is {best.total}: the factory holds", best=best)
        return
    objection = _ban(t, combat, "MF-53", "capture", stack) if best.by_crew else _BY_A_BUGGY
    if not objection and t.ask(Capture(combat, stack.owner)):
        capture_factory(t, turn, stack.owner)
        return
    if objection and combat.orders(t, stack.owner).capture:
        combat.void(t, stack.owner, "capture the factory", objection)
    destroy_factory(t, turn)
