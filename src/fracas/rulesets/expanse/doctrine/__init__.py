"""The built-in captains. They read neither orders nor another side's ammo or Fortune."""

from fracas.rulesets.expanse.doctrine.by_the_book import by_the_book
from fracas.rulesets.expanse.doctrine.competent import competent
from fracas.rulesets.expanse.rules.terms import DoctrineName

DOCTRINES = {DoctrineName.BY_THE_BOOK: by_the_book, DoctrineName.COMPETENT: competent}
