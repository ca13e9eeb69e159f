"""Units as a force that lasts."""

from fracas.engine import ForceFormat, Recovery

FORCES = ForceFormat(
    "units",
    of_one_battle=("order", "reserve", "leaves_in", "faction"),
    recovery={"repair": Recovery(refills=("fp", "hull", "marines")), "reload": Recovery(refills=("tokens",))},
    sparring_partner={"fp": 1},
    arena=lambda first, second: {"order": "battle", "attacker": first, "defender": second},
)
