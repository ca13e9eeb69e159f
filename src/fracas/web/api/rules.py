"""Rule sets, rules and bundled examples."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from fracas.engine import registry
from fracas.engine.catalogue import Rule, Ruling
from fracas.errors import BadInput
from fracas.reports import reference
from fracas.scenarios.json_schema import json_schema
from fracas.scenarios.ready_made import example_file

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
    return [RuleSet(**reference.ruleset_data(name)) for name in registry.ruleset_ids()]


@router.get("/rulesets/{name}")
def get_ruleset(name: str) -> RuleBook:
    """A rule set with its rules and rulings."""
    with or_not_found():
        return RuleBook(**reference.ruleset_data(name, with_rules=True))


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
    return reference.rule_data(ruleset, entry)


@router.get("/examples/{name}")
def get_example(name: str) -> Example:
    """The text of a bundled example or, for a rule set, of its starter."""
    with or_not_found():
        return Example(scenario=example_file(name).read_text("utf-8"))
