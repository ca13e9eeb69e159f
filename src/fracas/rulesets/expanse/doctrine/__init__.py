"""The built-in captains. They read neither orders nor another side's ammo or Fortune."""

from fracas.rulesets.expanse.doctrine.by_the_book import ByTheBook
from fracas.rulesets.expanse.doctrine.competent import Competent
from fracas.rulesets.expanse.state import Ship
from fracas.rulesets.expanse.terms import DoctrineName

_DOCTRINES = {DoctrineName.BY_THE_BOOK: ByTheBook(), DoctrineName.COMPETENT: Competent()}


def doctrine_of(ship: Ship) -> ByTheBook:
    return _DOCTRINES[ship.doctrine]
