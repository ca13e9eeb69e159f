"""What a seat may read of a campaign."""

from typing import Any, Literal

from fracas.engine import Drawing, Value
from fracas.errors import BadInput
from fracas.fan_council_campaign import knowledge, mapping, reporting
from fracas.fan_council_campaign.interface.stored import StoredCampaign, faction_named, seat_named
from fracas.fan_council_campaign.paper import Paper
from fracas.fan_council_campaign.verification import dice_list
from fracas.reports import svg


class CampaignViews(StoredCampaign):
    @property
    def title(self) -> str:
        with self._world() as world:
            return world.title

    @property
    def deadline(self) -> str:
        with self._world() as world:
            return world.deadline

    @property
    def factions(self) -> tuple[str, ...]:
        with self._world() as world:
            return tuple(world.factions)

    def factions_known(self, seat: str | None) -> tuple[str, ...]:
        """Rebels are a secret until they are seen."""
        with self._world() as world:
            return tuple(knowledge.factions_known(world, seat_named(world, seat)))

    @property
    def commitment(self) -> str:
        """To be published before the turn. It binds the dice that its threads will show."""
        with self._transaction() as store:
            return store.current.committed_dice.commitment

    def commitment_for(self, faction: str) -> str | None:
        """To be sent to the faction before the turn. It binds the dice that it is shown outside the threads."""
        with self._world() as world:
            return self._store.current.committed_dice.commitment_for(faction_named(world, faction))

    def facts(self, seat: str | None = None) -> dict[str, Value]:
        with self._world() as world:
            return knowledge.facts(world, seat_named(world, seat))

    def entries(self, table: Literal["hexes", "units", "factions"]) -> dict[str, dict[str, Any]]:
        """A table of the campaign file as it stands, with its defaults. It holds every secret."""
        with self._world() as world:
            return {name: entry.model_dump(mode="json") for name, entry in getattr(world, table).items()}

    def drawing(self, seat: str | None = None) -> Drawing:
        """The hex map, before it has a format."""
        with self._world() as world:
            return mapping.drawing(world, seat_named(world, seat))

    def map(self, seat: str | None = None) -> str:
        """The hex map, as an SVG file."""
        return svg.standalone(self.drawing(seat))

    def situation(self, seat: str | None = None) -> Paper:
        """How things stand, as a seat knows them."""
        with self._world() as world:
            return reporting.situation(self._store, seat_named(world, seat))

    def notices(self, seat: str | None = None) -> list[str]:
        """What the seat should know of this turn: undos, corrections, and orders that have become void."""
        with self._world() as world:
            return reporting.notices(self._store, seat_named(world, seat))

    def report(self, seat: str | None = None, turn: int | None = None) -> Paper:
        """A resolved turn, by default the last, as a seat knows it. Before there is one, the situation."""
        with self._world() as world:
            seat, resolved = seat_named(world, seat), [row.number for row in self._store.turns()[:-1]]
            if turn is not None and turn not in resolved:
                span = f"turns {resolved[0]} to {resolved[-1]} have reports" if resolved else "none has yet"
                raise BadInput(f"turn {turn} has not been resolved here; {span}")
            if not resolved:
                return reporting.situation(self._store, seat)
            return reporting.turn_report(self._store, int(turn or resolved[-1]), seat)

    def dice(self, seat: str | None = None, turn: int | None = None) -> dict[str, Any]:
        """The rolls that a seat has heard, with what checks them. By default, of the last turn that can be checked."""
        with self._world() as world:
            return dice_list(self._store, turn, seat_named(world, seat))
