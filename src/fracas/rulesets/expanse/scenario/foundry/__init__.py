"""Reads ships from Foundry VTT actor exports, of the AGE System or of Green Ronin's official one."""

from fracas.errors import BadInput, Fault
from fracas.files.documents import parse_document
from fracas.files.text import decode
from fracas.rulesets.expanse.scenario.foundry.age_system import read_spaceship
from fracas.rulesets.expanse.scenario.foundry.draft import ShipDraft, fields_of, text_of
from fracas.rulesets.expanse.scenario.foundry.official import read_ship

_READERS = {"spaceship": read_spaceship, "ship": read_ship}


def read_actor(content: bytes, file: str) -> ShipDraft:
    """A ship's table, with all that was not understood. Raises `BadInput` if the file is not a ship."""

    def refusal(cause: str) -> BadInput:
        return BadInput(Fault(cause, file=file))

    if not decode(content, file).lstrip().startswith("{"):
        raise refusal('is not a Foundry export, which is one JSON object: use "Export Data" on the ship\'s actor')
    actor = parse_document(content, file).data
    kind, name = text_of(actor.get("type")).lower(), text_of(actor.get("name"))
    if not kind:
        raise refusal('is JSON but not a Foundry actor: it has no "type"')
    if kind not in _READERS:
        what = f'"{name[:60]}", ' * bool(name) + f'of the Foundry type "{kind[:40]}"'
        raise refusal(f'is not a ship: it is {what}. A ship has the type "spaceship" or "ship"')
    draft = ShipDraft(name or "ship")
    _READERS[kind](draft, fields_of(actor), actor.get("items"))
    if "size" not in draft.table:
        raise refusal(
            f"gives no size for {draft.title}, and a ship needs one. Fill in its size or Hull and export it again"
        )
    return draft
