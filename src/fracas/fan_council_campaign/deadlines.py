"""The time at which a turn resolves by itself."""

import math
from datetime import UTC, datetime, timedelta

from fracas.errors import BadInput
from fracas.fan_council_campaign.store import Due, Store

_LONGEST = timedelta(days=366)


def checked(time: datetime, every_days: float | None) -> Due:
    if time.utcoffset() is None:
        raise BadInput("a deadline needs its time zone")
    if not timedelta(0) < time - datetime.now(UTC) <= _LONGEST:
        raise BadInput("a deadline must lie ahead, by at most a year")
    if every_days is not None and not 1 <= every_days <= _LONGEST.days:
        raise BadInput(f"deadlines come every 1 to {_LONGEST.days} days")
    return Due(time, every_days)


def standing(store: Store) -> Due | None:
    """A turn that the game master has begun is left to them."""
    return None if (turn := store.current).begun else store.due(turn.number)


def renew(store: Store, turn: int) -> None:
    """The next turn keeps the rhythm, and has at least half the usual time, however early or late this one closed."""
    if (due := store.due(turn)) and due.every_days:
        period = timedelta(days=due.every_days)
        periods = math.ceil((datetime.now(UTC) - due.time) / period + 0.5)
        store.set_due(turn + 1, due._replace(time=due.time + periods * period))
