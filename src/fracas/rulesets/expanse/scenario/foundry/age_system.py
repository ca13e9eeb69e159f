"""The AGE System's `spaceship`: numbers in fields, and features as items."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from fracas.engine.schema import MAX_NUMBER
from fracas.rulesets.expanse.rules.terms import MOST_STACKS, NORMAL_LOSSES, SIZES
from fracas.rulesets.expanse.scenario.fields import MAX_PROGRESS, MAX_WEAPONS, USUAL_COMPETENCE
from fracas.rulesets.expanse.scenario.foundry.draft import ShipDraft, at, fields_of, text_of

_SKILLS = {"command": "leadership", "maneuver": "piloting", "damageControl": "engineering"}
#: An item of one of these types counts for the field of the same name, and for no other.
_BONUSES = "hullMod", "hullPlating", "sensorMod"


def read_spaceship(draft: ShipDraft, system: Mapping[str, Any], items: object) -> None:
    if not (size := draft.number(system.get("size"), "size", 1, len(SIZES))):
        return
    draft.table["size"] = SIZES[size - 1].value
    bonuses, offline = _read_items(draft, items if isinstance(items, list) else [])
    hull = max(1, min(len(SIZES), size + bonuses["hullMod"]))
    if hull != size:
        draft.table["hull"] = SIZES[hull - 1].value
    draft.score("plating", bonuses["hullPlating"])
    draft.score("sensors", _rating(draft, system, "sensors") + bonuses["sensorMod"])
    _read_crew(draft, system)
    _read_losses(draft, system, offline)


def _rating(draft: ShipDraft, system: Mapping[str, Any], name: str) -> int:
    if (operator := text_of(at(system, f"systems.{name}.operator"))) not in ("crew", ""):
        why = "a character kept in another file; the crew's competence is used"
        draft.not_understood.append(f'operator "{operator}" of {name} ({why})')
    return sum(draft.number(at(system, f"systems.{name}.{key}"), f"{name} {key}") or 0 for key in ("base", "mod"))


def _read_items(draft: ShipDraft, items: list[object]) -> tuple[Counter[str], list[str]]:
    bonuses, offline = Counter[str](), []
    for item in items:
        fields, name = fields_of(item), text_of(at(item, "name")) or "an item with no name"
        kind, active = text_of(fields.get("type")), fields.get("isActive") is not False
        if kind == "weapon":
            count = draft.number(fields.get("quantity"), f"quantity of {name}", 1, MAX_WEAPONS) or 1
            keys = draft.add_weapons(name, [name] * count, text_of(fields.get("damage")))
            offline += [] if active else keys
        elif kind in _BONUSES and active:
            bonuses[kind] += draft.number(fields.get(kind), f"{kind} of {name}") or 0
        elif not (active and draft.add_trait(name)):
            draft.not_understood.append(name if active else f"{name} (switched off)")
    return bonuses, offline


def _read_crew(draft: ShipDraft, system: Mapping[str, Any]) -> None:
    given = draft.number(at(system, "crew.competence"), "crew competence")
    draft.table["competence"] = competence = USUAL_COMPETENCE if given is None else given
    for name, skill in _SKILLS.items():
        draft.score(skill, competence + _rating(draft, system, name), usual=competence)
    if headcount := draft.number(at(system, "crew.current"), "crew", 1, MAX_NUMBER):
        draft.table["headcount"] = headcount
    if system.get("passengers"):
        draft.not_understood.append("passengers (characters kept in other files)")


def _read_losses(draft: ShipDraft, system: Mapping[str, Any], offline: list[str]) -> None:
    def count(path: str) -> int:
        return draft.number(at(system, f"losses.{path}.actual"), f"losses.{path}", 0, MOST_STACKS) or 0

    losses = {kind: count(f"normal.{kind}") for kind in NORMAL_LOSSES}
    draft.add_losses(losses, count("serious.weaponOffline"), bool(count("serious.reactorOffline")), offline)
    if progress := draft.number(at(system, "systems.damageControl.threshold.current"), "repairs", 0, MAX_PROGRESS):
        draft.table["repair_progress"] = progress
    if system.get("takenOut") is True:
        draft.not_understood.append("that it is taken out (it is imported as active)")
