"""MF-R5: which cards work, and on which supports."""

from collections import Counter
from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from fracas.rulesets.medium_frontier.rules.state import Card, Cards

SUNLESS = -6


class _Need(NamedTuple):
    candidates: Cards
    #: A typed list takes the first that works; a sheet's requirement takes any.
    first_only: bool


@lru_cache(maxsize=1 << 13)
def _needs(card: Card, present: Cards) -> tuple[_Need, ...]:
    if card.crew:
        return ()
    if card.supports is not None:
        named = {other.name: other for other in present}
        return tuple(_Need(tuple(named[name] for name in names if name in named), True) for names in card.supports)
    others = [other for other in present if other is not card]
    return tuple(_Need(tuple(other for other in others if other.types & types), False) for types in card.requires)


@lru_cache(maxsize=1 << 13)
def _viable(cards: Cards, solar: int) -> Cards:
    """The cards whose needs can be met, cooling aside. Cards may support each other in a ring."""
    lit = tuple(card for card in cards if not (card.solar and solar <= SUNLESS))
    met = tuple(card for card in lit if all(need.candidates for need in _needs(card, lit)))
    return met if met == cards else _viable(met, solar)


class _Search:
    """Finds the sets of cards that meet one card's needs, and its supports' needs in their turn.

    Of cards that would serve alike it tries only the first that has this `hardness`, so a stack full of radiators costs
    little. Where nobody needs the cards that are left (`sparing` is false), a larger radiator serves for a smaller.
    """

    def __init__(self, card: Card, present: Cards, sparing: bool, hardness: int = 0) -> None:
        self._card, self._present, self._hardness = card, present, hardness
        radiators = (other for other in present if other.cooling)
        self._radiators = sorted(radiators, key=lambda other: (self._is_soft(other), -other.cooling))
        self._can_complete: dict[tuple[frozenset[Card], tuple[_Need, ...], int], bool] = {}
        named = _named(present)
        self._kinds = {other: _kind(other, named) for other in present}
        self._radiator_kinds = {other: _kind(other, named, by_size=sparing) for other in self._radiators}

    def sets(self) -> Iterator[Cards]:
        return (found[1:] for found in self._complete((self._card,), _needs(self._card, self._present), 0))

    def _complete(self, chosen: Cards, needs: tuple[_Need, ...], passed: int) -> Generator[Cards, None, bool]:
        """Returns whether there is a set. `passed` counts the radiators that have been taken or passed over."""
        needs = tuple(dropwhile(lambda need: need.first_only and need.candidates[0] in chosen, needs))
        heat = self._heat(chosen)
        if not needs and heat <= 0:
            yield chosen
            return True
        if (key := (frozenset(chosen), needs, passed)) in self._can_complete:
            return self._can_complete[key]
        spare = [(place, card) for place, card in enumerate(self._radiators, start=1) if card not in chosen]
        if heat > sum(card.cooling for place, card in spare if needs or place > passed):
            return False
        found = False
        for place, card in self._ways(chosen, needs, passed, spare):
            more, taken = ((), chosen) if card in chosen else (_needs(card, self._present), (*chosen, card))
            found |= yield from self._complete(taken, more + needs[1:], place)
            if found and needs and needs[0].first_only:
                break
        self._can_complete[key] = found
        return found

    def _ways(
        self, chosen: Cards, needs: tuple[_Need, ...], passed: int, spare: list[tuple[int, Card]]
    ) -> list[tuple[int, Card]]:
        firsts: dict[object, tuple[int, Card]] = {}
        if needs and needs[0].first_only:
            return [(passed, card) for card in needs[0].candidates]
        if needs:
            for card in sorted(needs[0].candidates, key=self._is_soft):
                firsts.setdefault(card if card in chosen else self._kinds[card], (passed, card))
            return list(firsts.values())
        for place, card in spare:
            firsts.setdefault(self._radiator_kinds[card], (place, card))
        return [(place, card) for place, card in firsts.values() if place > passed]

    def _is_soft(self, card: Card) -> bool:
        return card.rad_hard < self._hardness

    def _heat(self, chosen: Cards) -> int:
        """Therms not yet covered. A card with typed supports is taken at its word."""
        heating = chosen if self._card.supports is None else [card for card in chosen if card.supports is None]
        return sum(card.therms for card in heating if not card.crew) - sum(card.cooling for card in chosen)


def preference(supports: Cards) -> tuple[int, int]:
    """Fewest cards first, and then the set whose softest card is hardest."""
    return len(supports), -_softest(supports)


def _softest(supports: Cards) -> int:
    return min((card.rad_hard for card in supports), default=0)


def _named(cards: Cards) -> set[str]:
    return {name for card in cards for names in card.supports or () for name in names}


def _kind(card: Card, named: set[str], *, by_size: bool = True, by_effect: bool = True) -> object:
    """Cards of one kind can stand in for each other. Their effect is what they do to a burn or a beam."""
    if card.name in named or card.supports is not None or card.raygun or card.crew:
        return card
    needs = card.types, card.requires, card.therms, card.cooling * by_size
    return (*needs, card.thrust_mod, card.fuel_mod, card.solar) if by_effect else needs


@lru_cache(maxsize=1 << 15)
def support_sets(card: Card, cards: Cards, solar: int, sparing: bool = False) -> tuple[Cards, ...]:
    """The sets among these cards on which the card works, best first. There is none if it does not work.

    A set is left out only if an earlier one does the same for the card and, if `sparing`, leaves the same kinds over.
    """
    present = _viable(cards, solar)
    if card not in present:
        return ()
    if any(other.requires or other.therms for other in present):
        degrees = sorted({0, *(other.rad_hard for other in present)})
        found = [s for hard in degrees for s in _Search(card, present, sparing, hard).sets() if _softest(s) == hard]
    else:
        found = list(_Search(card, present, sparing).sets())
    distinct = (tuple(other for other in present if other in chosen) for chosen in dict.fromkeys(map(frozenset, found)))
    return tuple(sorted(distinct, key=preference))


def works(card: Card, cards: Cards, solar: int) -> bool:
    return bool(support_sets(card, cards, solar))


def stopped_working(before: Cards, after: Cards, solar: int) -> Cards:
    return tuple(card for card in after if works(card, before, solar) and not works(card, after, solar))


@lru_cache(maxsize=1 << 13)
def share_out(rayguns: Cards, cards: Cards, solar: int) -> tuple[Cards, ...] | None:
    """MF-32: supports for each of these rayguns, no card serving two, or None if there are not enough.

    What a thruster used earlier is free again.
    """
    if not rayguns:
        return ()
    if len(rayguns) > 1 and not all(works(raygun, cards, solar) for raygun in rayguns):
        return None
    heat = sum(raygun.therms for raygun in rayguns if raygun.supports is None and not raygun.crew)
    if heat > sum(card.cooling for card in cards) and not any(raygun.cooling for raygun in rayguns):
        return None
    for supports in _choices(rayguns, cards, solar):
        left = tuple(card for card in cards if card not in supports or card in rayguns)
        if (rest := share_out(rayguns[1:], left, solar)) is not None:
            return (supports, *rest)
    return None


def _choices(rayguns: Cards, cards: Cards, solar: int) -> Iterator[Cards]:
    """The first raygun's best set and then, if that leaves the others short, each that leaves other kinds of card."""
    yield from support_sets(rayguns[0], cards, solar)[:1]
    named = _named(cards)
    seen = set()
    for supports in support_sets(rayguns[0], cards, solar, sparing=True):
        if (kinds := frozenset(Counter(_kind(card, named, by_effect=False) for card in supports).items())) not in seen:
            seen.add(kinds)
            yield supports


def is_solar(card: Card, supports: Cards) -> bool:
    return card.solar or any(support.solar for support in supports)
