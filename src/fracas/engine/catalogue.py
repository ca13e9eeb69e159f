"""A rule set's rules, rulings and options in our own words. `fracas rules` and the docs' reference both read it."""

import tomllib
from collections.abc import Mapping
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


@dataclass(frozen=True)
class Catalogue:
    title: str
    summary: str
    credit: str
    #: The example that `fracas new RULESET` prints.
    starter: str
    rules: Mapping[str, Rule]
    rulings: Mapping[str, Ruling]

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
    )


def _ruling(key: str, entry: Mapping[str, Any]) -> Ruling:
    options = {name: _unwrapped(text) for name, text in entry.get("options", {}).items()}
    text, reason = _unwrapped(entry["text"]), _unwrapped(entry["reason"])
    return Ruling(key, entry["title"], text, reason, tuple(entry.get("rules", ())), options)


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
