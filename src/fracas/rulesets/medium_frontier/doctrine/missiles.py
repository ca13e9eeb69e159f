"""Doctrine for forming stacks: which missiles to split off, and who stays out."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from fracas.engine import Position
from fracas.rulesets.medium_frontier.doctrine.appraisal import Appraisal, Outlook, Prices, appraise, outlook
from fracas.rulesets.medium_frontier.doctrine.attacks import best_assault, best_ram, chosen_ram
from fracas.rulesets.medium_frontier.doctrine.gunnery import broadside
from fracas.rulesets.medium_frontier.rules.arranging import DONE, Arrange
from fracas.rulesets.medium_frontier.rules.burns import legal_burns
from fracas.rulesets.medium_frontier.rules.damage import fighters
from fracas.rulesets.medium_frontier.rules.forming import Join
from fracas.rulesets.medium_frontier.rules.legality import Move, free_name, fuel_amounts, moved, ready_weapons, unit_of
from fracas.rulesets.medium_frontier.rules.orders import Combat
from fracas.rulesets.medium_frontier.rules.scene import Scene
from fracas.rulesets.medium_frontier.rules.state import FACTORY, NONE, Attack, Cards, Stack
from fracas.rulesets.medium_frontier.rules.supports import support_sets

#: A split must gain this much to be worth the trouble.
_MARGIN = 0.5
_CHEAPEST_CARDS = 3
_SHORTLIST = 8
#: Tanks that stay with crew, who would otherwise be stranded.
_CREWS_FUEL = 1


class Split(NamedTuple):
    gain: float
    move: Move


def arrangement(prices: Prices, p: Position, ask: Arrange) -> Move | str:
    best = _splits(_foreseen(prices, p, ask.combat, ask.player), ask.player, _spoken_for(p, ask.combat, ask.player))[:1]
    return best[0].move if best and best[0].gain > _MARGIN else DONE


def sensible_splits(prices: Prices, p: Position, ask: Arrange) -> list[Move]:
    """Whole missiles for a person or an advisor to choose from, doctrine's own among them."""
    splits = _splits(_foreseen(prices, p, ask.combat, ask.player), ask.player, ())
    moves = arrangement(prices, p, ask), *(move for _, move in list(dict.fromkeys(splits))[:_SHORTLIST])
    return [move for move in dict.fromkeys(moves) if isinstance(move, Move)]


def joins(prices: Prices, p: Position, ask: Join, *, is_wary: bool = False) -> bool:
    """A stack that can do nothing stays out, where it is safe and free to move.

    If wary, so does one that can only fire, and would suffer more harm than it did.
    """
    combat, unit = ask.combat, ask.unit
    if unit == FACTORY or ask.orders(p).counts_on(stack := combat.turn.stack(p, unit)):
        return True
    known = _foreseen(prices, p, combat, stack.owner)
    if best_assault(appraise(known), stack).target != NONE or chosen_ram(known, stack) != NONE:
        return True
    is_armed = any(unit_of(known.scene, weapon) == unit for weapon in ready_weapons(known.scene, stack.owner))
    without = known.scene._replace(involved=tuple(other for other in known.scene.involved if other != unit))
    return is_armed and (not is_wary or _edge(known) >= _edge(known._replace(scene=without)))


def _edge(known: Outlook) -> float:
    """What the attacker's beams would gain, less all that the defender could do with his best missile split off."""
    scene, defender = known.scene, known.scene.sides.defender
    view = appraise(theirs := known._replace(seat=defender, prized=()))
    blows = (max(best_ram(view, stack).gain, _on_foot(view, stack)) for stack in scene.fighting(defender))
    split = max([0, *(split.gain for split in _splits(theirs, defender, ()))])
    return broadside(known) - broadside(theirs) - sum(blows) - split


def _spoken_for(p: Position, combat: Combat, player: str) -> tuple[str, ...]:
    stacks, orders = combat.turn.stacks_of(p, player), combat.orders(p, player)
    return tuple(stack.name for stack in stacks if orders.counts_on(stack) or stack.name in orders.ram)


def _foreseen(prices: Prices, p: Position, combat: Combat, player: str) -> Outlook:
    return _with_likely_rams(outlook(p, combat, player, prices), player)


@lru_cache(maxsize=1 << 10)
def _with_likely_rams(known: Outlook, player: str) -> Outlook:
    """The combat as it will stand when the player comes to declare rams, if the attacker does as doctrine would."""
    scene, (attacker, defender) = known.scene, known.scene.sides.players
    attackers = scene.in_reach(attacker) if player == attacker else scene.involved
    scene = scene._replace(involved=(*attackers, *scene.in_reach(defender)))
    known = known._replace(scene=scene)
    if player == defender:
        known = _with_rams_by(known._replace(seat=attacker), scene.fighting(attacker))._replace(seat=player)
    return known


def _with_rams_by(known: Outlook, stacks: Iterable[Stack]) -> Outlook:
    for stack in stacks:
        if (target := chosen_ram(known, stack)) != NONE:
            ram = Attack(stack.name, target, known.scene.course(stack, target))
            known = known._replace(scene=known.scene._replace(rams=(*known.scene.rams, ram)))
    return known


@lru_cache(maxsize=1 << 10)
def _splits(known: Outlook, player: str, spoken_for: tuple[str, ...]) -> list[Split]:
    """Each set of cards that would make a missile, with the fuel that suits it and with most. The best come first."""
    if not (name := free_name(known.scene, player)):
        return []
    splits, stacks = [], known.scene.fighting(player)
    for source in stacks:
        if source.name in spoken_for or len(source.cards) < 2:
            continue
        view = appraise(_with_rams_by(known, (stack for stack in stacks if stack is not source)))
        unsplit = view.worth(source) + max(best_ram(view, source).gain, _on_foot(view, source))
        for cards in _airframes(view, source):
            moves = _fuellings(view, Move(source.name, name, cards))
            weighed = [Split(_worth_apart(view, move) - unsplit, move) for move in moves]
            splits += sorted(weighed, key=lambda split: -split.gain)[:1] + weighed[-1:]
    return sorted(splits, key=lambda split: -split.gain)


def _airframes(view: Appraisal, source: Stack) -> Iterator[Cards]:
    """Each thruster with its supports, each card that is cheap, hardest or has traits, and all but the crew."""
    spare = tuple(card for card in source.cards if not card.crew)
    sets = [
        {card, *supports}
        for card in spare
        if card.thrust
        for supports in support_sets(card, spare, view.solar)[:_CHEAPEST_CARDS]
    ]
    cheapest = sorted(spare, key=lambda card: -view.worth(source.losing([card])))[:_CHEAPEST_CARDS]
    hardest = sorted(spare, key=lambda card: -card.rad_hard)[:1]
    sets += [{card} for card in cheapest + hardest + [card for card in spare if card.effects.traits]]
    for cards in dict.fromkeys([*(tuple(card for card in spare if card in chosen) for chosen in sets), spare]):
        if 0 < len(cards) < len(source.cards) and not view.is_needed(source, cards):
            yield cards


def _fuellings(view: Appraisal, move: Move) -> list[Move]:
    """The least fuel that flies, all that can be spared, all the full tanks, all but one, and a middle way."""
    scene, source = view.scene, view.scene.stack(move.source)
    empty = Stack(scene.turn.slots[move.target], source.at, move.cards)
    amounts = fuel_amounts(source)
    least = next((f for f in amounts if legal_burns(scene.turn, empty._replace(fuel=f), scene.demand(empty))), None)
    if least is None:
        return []
    whole = source.tanks, source.tanks - 1, (least + source.tanks + 1) // 2
    most = source.fuel if not source.crew or _is_under_threat(scene, source.owner) else source.fuel - _CREWS_FUEL
    choices = {least, most, *map(Fraction, whole)}
    return [move._replace(fuel=fuel) for fuel in sorted(choices) if least <= fuel <= most]


def _is_under_threat(scene: Scene, player: str) -> bool:
    """Whether a ram is coming for the player's factory or crew."""
    targets = (ram.at for ram in scene.rams if scene.owner(ram.at) == player)
    return any(target == FACTORY or scene.stack(target).crew for target in targets)


def _worth_apart(view: Appraisal, move: Move) -> float:
    """What the two stacks are worth, with what they can do. A missile that would not fly is no gain."""
    rest, missile = moved(view.scene, move)
    if not (ram := best_ram(view, missile)).gain:
        return min(view.worth(rest) + view.worth(missile), view.worth(view.scene.stack(move.source))) - _MARGIN
    return view.worth(rest) + view.worth(missile) + ram.gain + _on_foot(view, rest)


def _on_foot(view: Appraisal, stack: Stack) -> float:
    return best_assault(view, stack).gain if stack.landed and fighters(stack.cards, view.solar) else 0.0
