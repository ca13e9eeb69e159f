"""MF-R5: which cards work, and on which supports."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, islice
from typing import NamedTuple

from fracas.rulesets.medium_frontier.state import Card, Cards

SUNLESS = -6
#: Real stacks offer a card a handful of sets. This bounds the work on one stuffed with radiators.
MOST_SETS = 200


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
    """Finds the sets of cards that meet one card's needs, and its supports' needs in their turn."""

    def __init__(self, card: Card, present: Cards) -> None:
        self._card, self._present = card, present
        self._radiators = sorted((other for other in present if other.cooling), key=lambda other: -other.cooling)
        self._dead_ends: set[tuple[frozenset[Card], tuple[_Need, ...], int]] = set()

    def sets(self) -> Iterator[Cards]:
        return (found[1:] for found in self._complete((self._card,), _needs(self._card, self._present), 0))

    def _complete(self, chosen: Cards, needs: tuple[_Need, ...], passed: int) -> Iterator[Cards]:
        """`passed` counts the radiators that have been taken or passed over, so that no set is found twice."""
        needs = tuple(dropwhile(lambda need: need.first_only and need.candidates[0] in chosen, needs))
        heat = self._heat(chosen)
        if not needs and heat <= 0:
            yield chosen
            return
        key = frozenset(chosen), needs, passed
        spare = [(place, card) for place, card in enumerate(self._radiators, start=1) if card not in chosen]
        reachable = sum(card.cooling for place, card in spare if needs or place > passed)
        if key in self._dead_ends or heat > reachable:
            return
        ways = [(passed, card) for card in needs[0].candidates] if needs else [w for w in spare if w[0] > passed]
        found = False
        for place, card in ways:
            more = () if card in chosen else _needs(card, self._present)
            for complete in self._complete(chosen if card in chosen else (*chosen, card), more + needs[1:], place):
                found = True
                yield complete
            if found and needs and needs[0].first_only:
                return
        if not found:
            self._dead_ends.add(key)

    def _heat(self, chosen: Cards) -> int:
        """Therms not yet covered. A card with typed supports is taken at its word."""
        heating = chosen if self._card.supports is None else [card for card in chosen if card.supports is None]
        return sum(card.therms for card in heating if not card.crew) - sum(card.cooling for card in chosen)


def preference(supports: Cards) -> tuple[int, int]:
    """Fewest cards first, and then the set whose softest card is hardest."""
    return len(supports), -min((card.rad_hard for card in supports), default=0)


@lru_cache(maxsize=1 << 15)
def support_sets(card: Card, cards: Cards, solar: int) -> tuple[Cards, ...]:
    """Each set among these cards on which the card works, best first. There is none if it does not work."""
    present = _viable(cards, solar)
    if card not in present:
        return ()
    found = (frozenset(supports) for supports in islice(_Search(card, present).sets(), MOST_SETS))
    distinct = (tuple(other for other in present if other in supports) for supports in dict.fromkeys(found))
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
    for supports in _unlike(support_sets(rayguns[0], cards, solar), cards):
        left = tuple(card for card in cards if card not in supports or card in rayguns)
        if (rest := share_out(rayguns[1:], left, solar)) is not None:
            return (supports, *rest)
    return None


def _unlike(sets: tuple[Cards, ...], cards: Cards) -> Iterator[Cards]:
    """The first of each lot of sets that would leave the other rayguns the same kinds of card."""
    named = {name for card in cards for names in card.supports or () for name in names}

    def kind(card: Card) -> object:
        is_unique = card.name in named or card.supports is not None or card.raygun or card.crew
        return card if is_unique else (card.types, card.requires, card.therms, card.cooling)

    seen = set()
    for supports in sets:
        if (kinds := frozenset(Counter(map(kind, supports)).items())) not in seen:
            seen.add(kinds)
            yield supports


def is_solar(card: Card, supports: Cards) -> bool:
    return card.solar or any(support.solar for support in supports)
