"""The built-in captains. They read neither orders nor another side's ammo or Fortune."""

from fracas.engine.weights import fitted_for
from fracas.rulesets.expanse.doctrine.by_the_book import by_the_book
from fracas.rulesets.expanse.doctrine.competent import competent
from fracas.rulesets.expanse.doctrine.expert import expert_with
from fracas.rulesets.expanse.rules.terms import DoctrineName

FITTED = fitted_for(__name__)
DOCTRINES = {
    DoctrineName.BY_THE_BOOK: by_the_book,
    DoctrineName.COMPETENT: competent,
    DoctrineName.EXPERT: expert_with(FITTED.play),
}
