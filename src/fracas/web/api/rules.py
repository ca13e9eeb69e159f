"""Rule sets, rules and bundled examples."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from fracas.engine import registry
from fracas.engine.catalogue import Rule, Ruling
from fracas.errors import BadInput, unknown
from fracas.reports import reference
from fracas.scenarios.json_schema import json_schema

router = APIRouter()


class RuleSet(BaseModel):
    id: str
    title: str
    summary: str
    credit: str
    examples: list[str]


class RuleBook(RuleSet):
    rules: list[Rule]
    rulings: list[Ruling]


class Example(BaseModel):
    scenario: str


@contextmanager
def or_not_found() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise HTTPException(HTTPStatus.NOT_FOUND, error.faults[0].cause) from None


@router.get("/rulesets")
def list_rulesets() -> list[RuleSet]:
    """Every installed rule set."""
    return [RuleSet(**get_ruleset(name).model_dump()) for name in registry.ruleset_ids()]


@router.get("/rulesets/{name}")
def get_ruleset(name: str) -> RuleBook:
    """A rule set with its rules and rulings."""
    with or_not_found():
        book = registry.ruleset(name).catalogue
    return RuleBook(
        id=registry.ruleset_id(name),
        title=book.title,
        summary=book.summary,
        credit=book.credit,
        examples=list(registry.examples_of(name)),
        rules=list(book.rules.values()),
        rulings=list(book.rulings.values()),
    )


@router.get("/rulesets/{name}/schema")
def get_schema(name: str) -> dict[str, Any]:
    """JSON Schema for a rule set's scenarios."""
    with or_not_found():
        return json_schema(name)


@router.get("/rules/{name}")
def get_rule(name: str) -> dict[str, Any]:
    """One rule or ruling, as `fracas rules ID --json` gives it."""
    with or_not_found():
        ruleset, entry = reference.look_up(name)
        if entry is None:
            raise BadInput(f"{ruleset} is a rule set, not a rule")
    rulings = registry.ruleset(ruleset).catalogue.rulings_on(entry.id)
    return {"ruleset": ruleset, **asdict(entry), "rulings": list(map(asdict, rulings))}


@router.get("/examples/{name}")
def get_example(name: str) -> Example:
    """The text of a bundled example or, for a rule set, of its starter."""
    examples, rulesets = registry.examples(), registry.ruleset_ids()
    example = registry.ruleset(name).catalogue.starter if name in rulesets else name
    if example not in examples:
        raise HTTPException(HTTPStatus.NOT_FOUND, unknown("rule set or example", name, [*rulesets, *examples]))
    return Example(scenario=examples[example].read_text("utf-8"))
