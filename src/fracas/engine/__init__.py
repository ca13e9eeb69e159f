"""What a rule set is written with. The engine knows no game; docs/write-a-rule-set.md explains it."""

from fracas.engine.asks import Ask, Doctrine, YesOrNo
from fracas.engine.blocks import Block, Circle, Drawing, Label, Line, Note, Polygon, Shape, Sheet
from fracas.engine.decisions import NO_ORDER, Decision, NoOrder, ordered
from fracas.engine.dice import Check, Dice, Lookup, Modifier, Pick, Roll, Successes, SumRoll, Total, itemised, total_of
from fracas.engine.effects.carriers import Carrier, EffectHooks, Effects, foresee
from fracas.engine.effects.fields import HasStatuses, HasTraits
from fracas.engine.events import EVERYONE, Audience, only, retold_to
from fracas.engine.forces import ForceFormat, Placing, Recovery
from fracas.engine.help import about, common
from fracas.engine.memos import remembered
from fracas.engine.narration import Narrator, Teller, narration, narration_around
from fracas.engine.ruleset import Battle, Fact, Headline, OddsOf, RuleSet, Value, fact_of
from fracas.engine.scenario import Context, ScenarioModel
from fracas.engine.schema import (
    IN_TEXT,
    ONE_OR_MORE,
    Amount,
    Count,
    Defines,
    Exact,
    Introduces,
    Keyword,
    Model,
    Name,
    Number,
    RefersTo,
    Whole,
    as_written,
    short_for,
)
from fracas.engine.sketch import Cell, Sketch, Token
from fracas.engine.stakes import Clause, Formula, Stake, Stakes
from fracas.engine.state import Part, Position, State, Supposing, Tally
from fracas.engine.survivors import carried_over, too_few_sides
from fracas.engine.table import Board, Table, query, rule, shortcut, step
from fracas.engine.topics import Topic
from fracas.engine.wording import counted, possessive, words

__all__ = [
    "EVERYONE",
    "IN_TEXT",
    "NO_ORDER",
    "ONE_OR_MORE",
    "Amount",
    "Ask",
    "Audience",
    "Battle",
    "Block",
    "Board",
    "Carrier",
    "Cell",
    "Check",
    "Circle",
    "Clause",
    "Context",
    "Count",
    "Decision",
    "Defines",
    "Dice",
    "Doctrine",
    "Drawing",
    "EffectHooks",
    "Effects",
    "Exact",
    "Fact",
    "ForceFormat",
    "Formula",
    "HasStatuses",
    "HasTraits",
    "Headline",
    "Introduces",
    "Keyword",
    "Label",
    "Line",
    "Lookup",
    "Model",
    "Modifier",
    "Name",
    "Narrator",
    "NoOrder",
    "Note",
    "Number",
    "OddsOf",
    "Part",
    "Pick",
    "Placing",
    "Polygon",
    "Position",
    "Recovery",
    "RefersTo",
    "Roll",
    "RuleSet",
    "ScenarioModel",
    "Shape",
    "Sheet",
    "Sketch",
    "Stake",
    "Stakes",
    "State",
    "Successes",
    "SumRoll",
    "Supposing",
    "Table",
    "Tally",
    "Teller",
    "Token",
    "Topic",
    "Total",
    "Value",
    "Whole",
    "YesOrNo",
    "about",
    "as_written",
    "carried_over",
    "common",
    "counted",
    "fact_of",
    "foresee",
    "itemised",
    "narration",
    "narration_around",
    "only",
    "ordered",
    "possessive",
    "query",
    "remembered",
    "retold_to",
    "rule",
    "short_for",
    "shortcut",
    "step",
    "too_few_sides",
    "total_of",
    "words",
]
