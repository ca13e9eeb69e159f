"""The official system's `ship`, in which nearly every field is free text.

Version 3 moved the people under `crew`, split each weapon into a type, a description and damage, and added losses.
"""

import re
from collections.abc import Mapping
from typing import Any

from fracas.engine.schema import MAX_NUMBER
from fracas.rulesets.expanse.rules.terms import HULL_SCORES, MOST_STACKS, NORMAL_LOSSES, SIZES, SKILL_OF, Role
from fracas.rulesets.expanse.scenario.fields import MAX_PROGRESS, MAX_SCORE
from fracas.rulesets.expanse.scenario.foundry.draft import ShipDraft, at, kinds_in, text_of, unique_key

_ROLES = {role.value: role for role in Role} | {"gunnary": Role.WEAPONS, "gunnery": Role.WEAPONS}
_COUNT_WORDS = {"two": 2, "twin": 2, "dual": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_FOCUS = 2
#: Those that are read, and those that have no bearing on a fight.
_FIELDS = re.compile(
    r"type|hull|sensors|crew(\d*|Count)|weapon\d+|quality|flaw|(serious)?losses|combat|name|drive|description|notes"
)
# Not within brackets, nor in "fore and aft".
_BETWEEN_WEAPONS = re.compile(r"(?:[,;/]| (?:and|plus|&|(?<!d6 )\+) (?!aft\b))(?![^(]*\))", re.I)
_DICE = r"\b\d+d\d+(?: ?[-+] ?\d+\b)?"


def read_ship(draft: ShipDraft, system: Mapping[str, Any], items: object) -> None:
    _read_hull(draft, text_of(system.get("type")), text_of(system.get("hull")))
    draft.score("sensors", draft.number(system.get("sensors"), "sensors") or 0)
    people = system["crew"] if isinstance(system.get("crew"), dict) else system
    for key in people:
        if re.fullmatch(r"crew\d+", key):
            _read_person(draft, people[key])
    _read_headcount(draft, text_of(system.get("crewCount")) or text_of(system.get("crew")))
    for key in system:
        if re.fullmatch(r"weapon\d+", key):
            _read_weapon_row(draft, system[key])
    _read_losses(draft, system)
    strangers = (key for key in system if not _FIELDS.fullmatch(key) and system[key])
    draft.not_understood += [f'the field "{text_of(key)}"' for key in strangers]
    for key in "quality", "flaw":
        listed = filter(None, (name.strip() for name in re.split(r"[,;](?![^(]*\))", text_of(system.get(key)))))
        draft.not_understood += [f'{key} "{name}"' for name in listed if not draft.add_trait(name)]
    if isinstance(items, list):
        names = (text_of(at(item, "name")) or "an item with no name" for item in items)
        draft.not_understood += [name for name in names if not draft.add_trait(name)]


def _read_hull(draft: ShipDraft, kind: str, hull: str) -> None:
    score = re.fullmatch(r"(1|1?d3|[1-6]?d6)([-+]\d{1,2})?", hull.lower().replace(" ", ""))
    category = SIZES[HULL_SCORES.index(re.sub("^d", "1d", score[1]))] if score else None
    if hull and not score:
        draft.not_understood.append(f'hull "{hull}" (the usual one for its size is used)')
    named = re.search(rf"\b({'|'.join(SIZES)})\b", kind.lower())
    if size := named[1] if named else category:
        draft.table["size"] = str(size)
    if category and category != size:
        draft.table["hull"] = category.value
    draft.score("plating", int(score[2] or 0) if score else 0)


def _read_person(draft: ShipDraft, row: object) -> None:
    # A blank row still says "captain".
    if not (name := text_of(at(row, "name"))):
        return
    crew, post = draft.table.setdefault("crew", {}), text_of(at(row, "role")).lower()
    role = _ROLES.get(post)
    if role and {"role": role} in crew.values():
        draft.not_understood.append(f"{name} as a second {role} (kept aboard with no role)")
        role = None
    elif post and not role:
        draft.not_understood.append(f'role "{post}" of {name} (kept aboard with no role)')
    crew[unique_key(name, crew, "crew")] = {"role": role.value} if role else {}
    if role in SKILL_OF and (skill := draft.number(at(row, "modValue"), f"skill of {name}")) is not None:
        draft.table[SKILL_OF[role]] = min(MAX_SCORE, skill + _FOCUS * (at(row, "focus") is True))


def _read_headcount(draft: ShipDraft, text: str) -> None:
    if not text:
        return
    first, named = re.search(r"\d{1,3}(,\d{3})+\b|\d+", text), len(draft.table.get("crew", {}))
    if headcount := draft.number(first[0].replace(",", "") if first else text, "crew", 1, MAX_NUMBER):
        draft.table["headcount"] = max(headcount, named)
        if named > headcount:
            draft.not_understood.append(f'crew "{text}" (fewer than the {named} named, who are all kept)')


def _read_losses(draft: ShipDraft, system: Mapping[str, Any]) -> None:
    def count(path: str) -> int:
        value = at(system, f"{path}.value")  # A serious loss is a box to tick.
        return int(value) if isinstance(value, bool) else draft.number(value, path, 0, MOST_STACKS) or 0

    losses = {kind: count(f"losses.{kind}") for kind in NORMAL_LOSSES}
    draft.add_losses(losses, count("seriouslosses.weaponoffline"), bool(count("seriouslosses.reactoroffline")))
    if progress := draft.number(at(system, "combat.engineerPoints"), "engineer points", 0, MAX_PROGRESS):
        draft.table["repair_progress"] = progress


def _read_weapon_row(draft: ShipDraft, row: object) -> None:
    """A ship that was made before version 3 has its whole line in the description."""
    kind, description, damage = (text_of(at(row, key)) for key in ("type", "description", "damage"))
    # A description may say where the weapon is and how many there are, but also what it shoots down.
    is_aside = kinds_in(kind) and kinds_in(description)
    line = text_of(row) or (kind if is_aside else f"{kind} {description}".strip())
    if is_aside and kinds_in(description) != kinds_in(kind):
        draft.not_understood.append(f'description "{description}" of {kind}')
    is_one = kind and len(kinds_in(line)) == 1
    texts = [line] if is_one else [text.strip() for text in _BETWEEN_WEAPONS.split(line) if text.strip()]
    for text in texts:
        _read_weapon(draft, text, damage if len(texts) == 1 else "")
    if damage and len(texts) != 1:
        draft.not_understood.append(f'damage "{damage}" of "{line}" (the usual is used)')


def _read_weapon(draft: ShipDraft, text: str, damage: str) -> None:
    if text.lower() in ("", "none", "-"):
        return
    dice = re.search(_DICE, text.lower())
    words = re.sub(_DICE, "", text.lower())
    count = re.search(
        rf"^(\d{{1,2}}) ?[x\u00d7]? |^({'|'.join(_COUNT_WORDS)}) |(?<![a-z])[x\u00d7] ?(\d{{1,2}})\b", words
    )
    label = words.replace(count[0], " ", 1) if count else words
    if re.search(rf"(?<![\w.-])(\d{{1,2}}|{'|'.join(_COUNT_WORDS)})(?![\w.-]| ?[cm]m)", label) and kinds_in(text):
        draft.not_understood.append(f'the number in "{text}" (not taken for a count)')
    if count:
        labels = [label] * (_COUNT_WORDS.get(count[2]) or int(count[1] or count[3]))
    elif "full coverage" in words:
        labels = ["pdc fore", "pdc aft"]
    elif both := re.search(r"fore (and|&) aft", words):
        labels = [words.replace(both[0], end) for end in ("fore", "aft")]
    else:
        labels = [label]
    draft.add_weapons(text, labels, damage or (dice[0] if dice else ""))
