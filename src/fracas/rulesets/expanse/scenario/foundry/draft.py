"""A ship's table as it is pieced together from loosely typed fields."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fracas.engine.effects.library import library_of
from fracas.engine.schema import MAX_NAME_LENGTH
from fracas.files.markup import unescaped
from fracas.files.text import squashed
from fracas.rulesets.expanse.rules.terms import DAMAGE, REACTOR, Damage, Loss, WeaponType
from fracas.rulesets.expanse.scenario.fields import MAX_SCORE, MAX_WEAPONS

_KINDS = (
    (r"plasma.*(torp|missile|tube)|(torp|missile).*plasma", WeaponType.PLASMA_TORPEDO),
    (r"torp|missile", WeaponType.TORPEDO),
    (r"rail[\s-]?gun", WeaponType.RAIL_GUN),
    (r"\bpd[cn]s?\b|point[\s-]?defen[cs]e", WeaponType.PDC),
    (r"grappl", WeaponType.GRAPPLER),
)
_MAX_TEXT = 300
#: A sheet's own Hull and Sensors already count these.
_IN_THE_FIGURES = "hull-plating", "advanced-sensors"


def text_of(value: object) -> str:
    """A field as one line of plain text. Foundry's sheets hold HTML."""
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        return ""
    text = re.sub(r"<[^<>]*>", " ", str(value)[: 10 * _MAX_TEXT])
    text = unescaped(text).replace("\u2212", "-")
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())[:_MAX_TEXT]


def kinds_in(text: str) -> list[WeaponType]:
    """The kinds of weapon that some words name."""
    kinds = [kind for pattern, kind in _KINDS if re.search(pattern, text.lower())]
    return [kind for kind in kinds if kind is not WeaponType.TORPEDO or WeaponType.PLASMA_TORPEDO not in kinds]


def at(data: object, path: str) -> Any:
    """What lies down a dotted path, or None."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def fields_of(document: object) -> Mapping[str, Any]:
    """Old exports say `data` where new ones say `system`."""
    fields = at(document, "system") or at(document, "data")
    return fields if isinstance(fields, dict) else {}


def unique_key(name: str, taken: Collection[str], fallback: str) -> str:
    """A name that is easy to type, and not among these."""
    stem = "-".join(re.findall(r"[^\W_]+", name.lower().replace("'", "")))[: MAX_NAME_LENGTH - 10] or fallback
    return next(key for n in range(1, len(taken) + 2) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)


@dataclass
class ShipDraft:
    title: str
    table: dict[str, Any] = field(default_factory=dict)
    not_understood: list[str] = field(default_factory=list)

    def number(self, value: object, what: str, low: int = -MAX_SCORE, high: int = MAX_SCORE) -> int | None:
        """A whole number in this range. Anything else but a blank is listed."""
        if not (text := text_of(value)):
            return None
        if (match := re.fullmatch(r"([-+]?) ?(\d{1,9})(\.0)?", text)) and low <= (
            number := int(match[1] + match[2])
        ) <= high:
            return number
        self.not_understood.append(f'{what} "{text}" (not a whole number from {low} to {high})')
        return None

    def score(self, key: str, value: int, usual: int = 0) -> None:
        if value != usual and self.number(value, key) is not None:
            self.table[key] = value

    def add_weapons(self, name: str, labels: list[str], damage: str = "") -> list[str]:
        """One weapon for each label, of the kind that the name suggests. Gives their keys."""
        kinds, weapons = kinds_in(name), self.table.get("weapons", {})
        kind = kinds[0] if kinds else None
        if len(kinds) > 1:
            self.not_understood.append(f'weapon "{name}" (of several kinds; only the {kind} is imported)')
        if not kind or len(weapons) + len(labels) > MAX_WEAPONS:
            why = f"more than {MAX_WEAPONS} weapons" if kind else "not a kind that the rules know"
            self.not_understood.append(f'weapon "{name}" ({why})')
            return []
        entry, keys = self._weapon(name, kind, damage), []
        for label in labels:
            keys.append(key := unique_key(label, [*weapons, REACTOR], kind))
            weapons[key] = entry
        self.table["weapons"] = weapons
        return keys

    def add_trait(self, name: str) -> bool:
        """A quality or a flaw, if the rule set's library has one of that name."""
        known = {squashed(trait): trait for trait in library_of("fracas.rulesets.expanse").traits}
        if (trait := known.get(squashed(re.sub(r"\(.*", "", name)))) is None or trait in _IN_THE_FIGURES:
            return False
        self.table["traits"] = list(dict.fromkeys([*self.table.get("traits", ()), trait]))
        return True

    def add_losses(
        self, normal: Mapping[Loss, int], weapons_offline: int, reactor_offline: bool, known_offline: Sequence[str] = ()
    ) -> None:
        if losses := {kind.value: stacks for kind, stacks in normal.items() if stacks}:
            self.table["losses"] = losses
        working = [name for name in self.table.get("weapons", {}) if name not in known_offline]
        if guessed := working[: max(0, weapons_offline - len(known_offline))]:
            self.not_understood.append(f"which weapons are offline (taken to be {', '.join(guessed)})")
        if offline := [*known_offline, *guessed, *[REACTOR] * reactor_offline]:
            self.table["offline"] = offline

    def _weapon(self, name: str, kind: WeaponType, damage: str) -> object:
        if not damage or kind is WeaponType.GRAPPLER:
            return kind.value
        try:
            dice = Damage.parse(damage)
        except ValueError:
            self.not_understood.append(f'damage "{damage}" of {name} (the usual {DAMAGE[kind]} is used)')
            return kind.value
        return kind.value if dice == DAMAGE[kind] else {"type": kind.value, "damage": str(dice)}
