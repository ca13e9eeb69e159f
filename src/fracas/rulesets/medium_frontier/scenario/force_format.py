"""Stacks as a force that lasts. A card that is lost stays lost."""

from fracas.engine import ForceFormat, Recovery
from fracas.rulesets.medium_frontier.rules.legality import STACK_LIMIT

FORCES = ForceFormat(
    "stacks",
    side="owner",
    sheets=("card_sheets",),
    of_one_battle=("at",),
    equipment=("cards",),
    most_drawn=STACK_LIMIT,
    recovery={"reload": Recovery(refills=("fuel",))},
    sparring_partner={"cards": {"sparring-gun": {"mass": 1, "rad_hard": 1, "raygun": True}}},
    arena=lambda first, second: {"phasing": first},
)
