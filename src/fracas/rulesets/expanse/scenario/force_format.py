"""A squadron as a force that lasts."""

from fracas.engine import ForceFormat, Recovery

FORCES = ForceFormat(
    "ships",
    names_own_side=True,
    of_one_battle=("in_flight", "leads", "holding", "arrives", "undetected"),
    recovery={
        "rest": Recovery(clears=("crew.*.condition",), refills=("crew.*.fortune",), revives=("rolled-over",)),
        "repair": Recovery(
            clears=("losses", "offline", "repair_progress"), refills=("hull",), revives=("crippled", "helpless")
        ),
        "reload": Recovery(refills=("weapons.*.ammo",)),
    },
    sparring_partner={"size": "small"},
)
