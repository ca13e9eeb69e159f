"""The official system's `ship`, in which nearly every field is free text."""

import re
from collections.abc import Mapping
from typing import Any

from fracas.engine.schema import MAX_NUMBER
from fracas.rulesets.expanse.rules.terms import HULL_SCORES, SIZES, SKILL_OF, Role
from fracas.rulesets.expanse.scenario.foundry.draft import Draft, at, text_of, unique_key

_ROLES = {role.value: role for role in Role} | {"gunnary": Role.WEAPONS, "gunnery": Role.WEAPONS}
_COUNT_WORDS = {"two": 2, "twin": 2, "dual": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_DICE = r"\b\d+d\d+(?: ?[-+] ?\d+\b)?"


def read_ship(draft: Draft, system: Mapping[str, Any], items: object) -> None:
    _read_hull(draft, text_of(system.get("type")), text_of(system.get("hull")))
    draft.score("sensors", draft.number(system.get("sensors"), "sensors") or 0)
    for number in range(1, 7):
        _read_person(draft, system.get(f"crew{number}"))
    _read_headcount(draft, text_of(system.get("crew")))
    for number in range(1, 5):
        # One line may list several, with commas that are not in brackets.
        for text in re.split(r"[,;](?![^(]*\))", text_of(system.get(f"weapon{number}"))):
            _read_weapon(draft, text.strip())
    draft.not_understood += [f'{key} "{text}"' for key in ("quality", "flaw") if (text := text_of(system.get(key)))]
    if isinstance(items, list):
        draft.not_understood += [text_of(at(item, "name")) or "an item with no name" for item in items]


def _read_hull(draft: Draft, kind: str, hull: str) -> None:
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


def _read_person(draft: Draft, row: object) -> None:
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
        draft.table[SKILL_OF[role]] = skill


def _read_headcount(draft: Draft, text: str) -> None:
    if not text:
        return
    first, named = re.search(r"\d{1,3}(,\d{3})+\b|\d+", text), len(draft.table.get("crew", {}))
    if headcount := draft.number(first[0].replace(",", "") if first else text, "crew", 1, MAX_NUMBER):
        draft.table["headcount"] = max(headcount, named)
        if named > headcount:
            draft.not_understood.append(f'crew "{text}" (fewer than the {named} named, who are all kept)')


def _read_weapon(draft: Draft, text: str) -> None:
    if text.lower() in ("", "none", "-"):
        return
    dice = re.search(_DICE, text.lower())
    words = re.sub(_DICE, "", text.lower())
    count = re.search(
        rf"^(\d{{1,2}}) ?[x\u00d7]? |^({'|'.join(_COUNT_WORDS)}) |(?<![a-z])[x\u00d7] ?(\d{{1,2}})\b", words
    )
    label = words.replace(count[0], " ", 1) if count else words
    if count:
        labels = [label] * (_COUNT_WORDS.get(count[2]) or int(count[1] or count[3]))
    elif "full coverage" in words:
        labels = ["pdc fore", "pdc aft"]
    elif both := re.search(r"fore (and|&) aft", words):
        labels = [words.replace(both[0], end) for end in ("fore", "aft")]
    else:
        labels = [label]
    draft.add_weapons(text, labels, dice[0] if dice else "")
