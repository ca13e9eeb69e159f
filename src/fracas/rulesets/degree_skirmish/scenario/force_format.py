"""Units as a force that lasts."""

from fracas.engine import ForceFormat, Recovery

FORCES = ForceFormat(
    "units",
    recovery={
        "rest": Recovery(refills=("hp", "ops.*", "front_ops"), revives=("subdued", "surrendered")),
        "repair": Recovery(
            clears=("resume",),
            refills=("front_armor.*", "back_armor.*", "systems.*", "spare_points"),
            revives=("inoperable",),
        ),
    },
)
