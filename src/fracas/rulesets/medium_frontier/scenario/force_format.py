"""Stacks as a force that lasts. A card that is lost stays lost."""

from fracas.engine import ForceFormat, Recovery

FORCES = ForceFormat(
    "stacks",
    side="owner",
    sheets=("card_sheets",),
    of_one_battle=("at",),
    equipment=("cards",),
    most_drawn=3,  # MF-19
    recovery={"reload": Recovery(refills=("fuel",))},
    sparring_partner={"cards": {"sparring-gun": {"mass": 1, "rad_hard": 1, "raygun": True}}},
    arena=lambda first, second: {"phasing": first},
)
