"""A rule set's rules, rulings and options in our own words. `fracas rules` and the docs' reference both read it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Any


@dataclass(frozen=True)
class Rule:
    """Something that the rulebook says."""

    id: str
    title: str
    section: str
    text: str


@dataclass(frozen=True)
class Ruling:
    """Our answer where the rulebook is silent or contradicts itself, with the rules that it bears on."""

    id: str
    title: str
    text: str
    reason: str
    rules: tuple[str, ...]
    #: What each of its switches under `[options]` does.
    options: Mapping[str, str]


ROLL_CHANGES = ("add", "dice", "sides", "reroll", "keep", "keep_worst", "set")
#: The first four are the keys by which an effect names its subject.
HOOK_KINDS = ("roll", "stat", "forbid", "on", "cost", "inflicts", "reading")


@dataclass(frozen=True)
class Hook:
    """Something that an effect can name: a roll, a statistic, an action, an event, a cost, a harm or a reading."""

    rule: str
    text: str
    #: For a roll: the changes that it takes, its kind of die, and the most dice and sides that effects may give it.
    takes: Sequence[str] = ROLL_CHANGES
    sides: int = 6
    most_added: int = 10
    most_sides: int = 100
    #: False where odds may leave the roll out or put it off, so that nothing can be paid for it.
    takes_cost: bool = True
    #: Whether what is added to it is dice.
    is_pool: bool = False
    #: For a statistic: whether it is read once, when the battle is set up.
    is_fixed: bool = False
    #: For a statistic or an action: whether it is aimed at a piece, whose effects `against` it then count.
    has_target: bool = False
    #: For a harm: what the report says of the piece.
    told: str = "takes {amount} {harm}"
    #: For a reading: all the words that it can be, or else a value of the right sort.
    words: Sequence[str] = ()
    sample: object = 0


Hooks = Mapping[str, Mapping[str, Hook]]


def roll_name(hooks: Hooks, rule: str, fields: Mapping[str, object]) -> str:
    """Where one rule cites several rolls, each is rolled with a field `label`. One that is `unchanged` has no name."""
    if fields.get("unchanged"):
        return ""
    labelled = f"{rule} {fields.get('label')}"
    return labelled if labelled in hooks["roll"] else rule


@dataclass(frozen=True)
class Catalogue:
    title: str
    summary: str
    credit: str
    #: The example that `fracas new RULESET` prints.
    starter: str
    rules: Mapping[str, Rule]
    rulings: Mapping[str, Ruling]
    hooks: Hooks

    @property
    def entries(self) -> dict[str, Rule | Ruling]:
        return {**self.rules, **self.rulings}

    def rulings_on(self, rule_id: str) -> list[Ruling]:
        return [ruling for ruling in self.rulings.values() if rule_id in ruling.rules]


def read_catalogue(package: Traversable) -> Catalogue:
    """Read `rules.toml`, and then any `rules-*.toml`, which add rules and rulings."""
    extras = sorted(file.name for file in package.iterdir() if file.name.startswith("rules-"))
    main, *more = (tomllib.loads((package / name).read_text("utf-8")) for name in ("rules.toml", *extras))
    rules = {key: entry for part in (main, *more) for key, entry in part.get("rules", {}).items()}
    rulings = {key: entry for part in (main, *more) for key, entry in part.get("rulings", {}).items()}
    return Catalogue(
        title=main["title"],
        summary=_unwrapped(main["summary"]),
        credit=_unwrapped(main["credit"]),
        starter=main["starter"],
        rules={key: Rule(key, rule["title"], rule["section"], _unwrapped(rule["text"])) for key, rule in rules.items()},
        rulings={key: _ruling(key, entry) for key, entry in rulings.items()},
        hooks={kind: _hooks(kind, [main, *more]) for kind in HOOK_KINDS},
    )


def _hooks(kind: str, parts: list[dict[str, Any]]) -> dict[str, Hook]:
    """A roll's name begins with its rule."""
    entries = (entry for part in parts for entry in part.get("effects", {}).get(kind, {}).items())
    return {name: Hook(**{"rule": name.split()[0]} | entry) for name, entry in entries}


def _ruling(key: str, entry: Mapping[str, Any]) -> Ruling:
    options = {name: _unwrapped(text) for name, text in entry.get("options", {}).items()}
    text, reason = _unwrapped(entry["text"]), _unwrapped(entry["reason"])
    return Ruling(key, entry["title"], text, reason, tuple(entry.get("rules", ())), options)


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
