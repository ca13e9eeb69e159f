"""What a rule set is written with. The engine knows no game; docs/architecture.md explains it."""

from fracas.engine.blocks import Block, Circle, Drawing, Label, Line, Note, Polygon, Shape, Sheet
from fracas.engine.decisions import NO_ORDER, Decision, NoOrder
from fracas.engine.dice import Check, Dice, Lookup, Modifier, Pick, Roll, Successes, SumRoll, Total, itemised
from fracas.engine.events import EVERYONE, Audience, only, retold_to
from fracas.engine.ruleset import Battle, Fact, Headline, OddsOf, RuleSet, Value
from fracas.engine.schema import Context, Count, Exact, Keyword, Model, Name, Number, ScenarioModel, Whole
from fracas.engine.state import Part, Position, State, Tally
from fracas.engine.table import Board, Table, query, rule, step
from fracas.engine.wording import counted, words

__all__ = [
    "EVERYONE", "NO_ORDER", "Audience", "Battle", "Block", "Board", "Check", "Circle", "Context", "Count",
    "Decision", "Dice", "Drawing", "Exact", "Fact", "Headline", "Keyword", "Label", "Line", "Lookup", "Model",
    "Modifier", "Name", "NoOrder", "Note", "Number", "OddsOf", "Part", "Pick", "Polygon", "Position", "Roll",
    "RuleSet", "ScenarioModel", "Shape", "Sheet", "State", "Successes", "SumRoll", "Table", "Tally", "Total",
    "Value", "Whole", "counted", "itemised", "only", "query", "retold_to", "rule", "step", "words",
]  # fmt: skip
