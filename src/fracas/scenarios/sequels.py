"""The scenario that follows a battle."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import tomli_w

from fracas.engine import Battle, Position
from fracas.errors import BadInput
from fracas.scenarios.loading import from_data


class Sequel(NamedTuple):
    """The survivors of a battle, as a scenario."""

    data: dict[str, Any]
    #: The other files that it may name.
    files: Mapping[str, bytes]
    #: A sentence that says why it makes no battle as it stands. None if it is ready to be fought.
    no_fight: str | None

    @property
    def text(self) -> str:
        heading = "".join(f"# {line}\n" for line in (self.no_fight or "").splitlines())
        return heading + tomli_w.dumps(self.data)


def sequel_of(battle: Battle, end: Position, files: Mapping[str, bytes]) -> Sequel:
    data, reason = battle.survivors(end), battle.no_fight_left(end)
    try:
        files = from_data(data, files).files
    except BadInput as error:
        reason = reason or "; ".join(str(fault._replace(field=())) for fault in error.faults)
    return Sequel(data, files, reason and f"There is no fight left: {reason}. Add forces to fight again.")
