"""Reading what was uploaded. A scenario may use the files that came with it, and nothing on this machine."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from fracas.engine import Block, Context, Drawing, as_written
from fracas.engine.stakes import sides_of
from fracas.errors import BadInput, Fault
from fracas.files.documents import Document, parse_document
from fracas.games.game import Game
from fracas.scenarios.loading import Scenario, among, battle_of, from_document


class Upload(NamedTuple):
    text: str
    files: Mapping[str, bytes]

    def document(self) -> Document:
        return parse_document(self.text.encode(errors="replace"), "")

    def context(self) -> Context:
        return Context(among(self.files))

    def load(self) -> Scenario:
        return from_document(self.document(), self.files)


class Findings(NamedTuple):
    """As much as could be made of a scenario. It has `data` if it parses, and `seats` if it is legal."""

    data: dict[str, Any] | None = None
    faults: tuple[Fault, ...] = ()
    warnings: tuple[Fault, ...] = ()
    ruleset: str = ""
    title: str = ""
    seats: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    headlines: tuple[str, ...] = ()
    #: As a spectator sees it, since whoever sets a game up may go on to play in it.
    board: Drawing | None = None
    #: The figures that its rules and sheets fill in, shaped like the scenario.
    implied: Mapping[str, Any] = {}


def read_scenario(upload: Upload) -> Findings:
    data = None
    try:
        data = (document := upload.document()).data
        found = from_document(document, upload.files)
    except BadInput as error:
        return Findings(data, error.faults)
    return Findings(
        data,
        warnings=found.warnings,
        ruleset=found.ruleset,
        title=found.title,
        seats=found.seats,
        sides=sides_of(battle_of(found)),
        facts=found.fact_names,
        headlines=tuple(headlines_of(found)),
        board=opening_board(found, Game.SPECTATOR),
        implied=as_written(dict(battle_of(found).implied())),
    )


def headlines_of(scenario: Scenario) -> list[str]:
    return [headline.fact for headline in battle_of(scenario).headlines()]


def opening_board(scenario: Scenario, seat: str | None = None) -> Drawing | None:
    battle = battle_of(scenario)
    return first_drawing(battle.view(battle.state.start(), seat))


def first_drawing(blocks: Iterable[Block]) -> Drawing | None:
    return next((block for block in blocks if isinstance(block, Drawing)), None)
