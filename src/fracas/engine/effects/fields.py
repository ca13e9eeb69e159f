"""Effects as a scenario writes them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fracas.engine.catalogue import ROLL_CHANGES
from fracas.engine.help import about
from fracas.engine.schema import IN_TEXT, ONE_OR_MORE, Defines, Exact, Model, Name, RefersTo, Rounds, Whole, short_for
from fracas.engine.wording import words
from fracas.names import folded

MAX_EFFECTS = 200
MAX_DICE = 20
MAX_SIDES = 100

TRIGGER_RESULTS = ("status", "removes", "inflicts")
_LIMITS = ("uses", "per", "cost", "optional")
#: What each kind of effect must have one of, and what else it may have.
_KEYS = {
    "roll": (ROLL_CHANGES, ("only", "against", *_LIMITS)),
    "stat": (("add", "set"), ("against",)),
    "forbid": ((), ("against",)),
    "on": (TRIGGER_RESULTS, ("to", "rounds", "chance", "against", *_LIMITS)),
    "wins": (("when",), ()),
}

_Dice = Annotated[Whole, Field(ge=1, le=MAX_DICE)]
_Face = Annotated[Whole, Field(ge=1, le=MAX_SIDES)]
_Amounts = dict[Name, Annotated[Whole, Field(ge=1, le=1000)]]
_Status = Annotated[Name, RefersTo("status")]
Names = Annotated[tuple[Annotated[Name, RefersTo("trait")], ...], ONE_OR_MORE, Field(max_length=MAX_EFFECTS)]


class Effect(Model):
    """It changes a `roll` or a `stat`, or `forbid`s an action, or is set off `on` an event."""

    roll: Name | None = Field(default=None, description="The rule that the roll cites, with its label if it has one")
    stat: Name | None = Field(default=None, description="The statistic that it changes")
    forbid: Name | None = Field(default=None, description="The action that it forbids")
    on: Name | None = Field(default=None, description="The event that sets it off")

    when: Annotated[str, IN_TEXT] | None = Field(
        default=None, description='A condition, such as: round % 3 == 0 and other.side == "red"'
    )
    seat: Annotated[Name, IN_TEXT] | None = Field(default=None, description="The only side that it applies to")
    against: bool = Field(
        default=False, description="It applies to what others do to the piece, not to what the piece does"
    )
    uses: Annotated[Whole, Field(ge=1, le=1000)] | None = Field(default=None, description="How often it can apply")
    per: Literal["battle", "round"] = Field(default="battle", description="What its uses are counted over")
    cost: _Amounts = Field(default={}, description="What its owner may choose to pay, each time, for it to apply")
    optional: bool = Field(default=False, description="Its owner chooses each time whether it applies")

    add: Annotated[Whole, Field(ge=-1000, le=1000)] = Field(default=0, description="Added to the roll or the statistic")
    set: Annotated[Whole, Field(ge=-1000, le=1000)] | None = Field(
        default=None, description="The statistic's value, or the face that the dice show"
    )
    dice: Annotated[Whole, Field(ge=-MAX_DICE, le=MAX_DICE)] = Field(
        default=0, description="So many more dice, or fewer"
    )
    sides: Annotated[_Face, Field(ge=2)] | None = Field(default=None, description="The dice have this many sides")
    only: _Dice | None = Field(default=None, description="How many of the dice `sides` or `set` changes")
    reroll: Annotated[tuple[_Face, ...], ONE_OR_MORE, Field(max_length=MAX_SIDES)] = Field(
        default=(), description="Dice that show these faces are rolled again, once"
    )
    keep: _Dice | None = Field(default=None, description="Only so many of the best dice count")
    keep_worst: _Dice | None = Field(default=None, description="Only so many of the worst dice count")

    status: _Status | None = Field(default=None, description="The status that it gives")
    removes: _Status | None = Field(default=None, description="The status that it takes away")
    inflicts: _Amounts = Field(default={}, description="What it does there and then, such as { damage = 2 }")
    to: Literal["me", "other"] = Field(default="me", description="Whom it does that to")
    rounds: Rounds | None = Field(
        default=None, description="How long the status lasts, counting this round; by default to the battle's end"
    )
    chance: Exact | None = Field(default=None, description='How often it goes off, such as "1/6"')

    def __hash__(self) -> int:
        return hash((self.roll, self.on))

    def is_for(self, side: str | None) -> bool:
        return self.seat in (None, side) or (side is not None and folded(str(self.seat)) == folded(side))

    @property
    def kind(self) -> str:
        return next(key for key in _KEYS if getattr(self, key))

    @property
    def given(self) -> list[str]:
        """Its keys that are not at their defaults."""
        return [key for key, field in type(self).model_fields.items() if getattr(self, key) != field.default]

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = [key for key in self.given if key != "name"]
        if len(kinds := [key for key in _KEYS if key in given]) != 1:
            raise ValueError(
                f"should have just one of {', '.join(key for key in _KEYS if key in type(self).model_fields)}"
            )
        needed, allowed = _KEYS[kind := kinds[0]]
        if idle := [key for key in given if key not in (kind, "when", *needed, *allowed, *["seat"] * (kind != "wins"))]:
            raise ValueError(f"{words(idle)} would do nothing beside {kind}")
        if needed and not any(key in given for key in needed):
            raise ValueError(f"does nothing: beside {kind} it needs {' or '.join(needed)}")
        for key, companions in ("only", ("sides", "set")), ("per", ("uses",)), ("rounds", ("status",)):
            if key in given and not any(companion in given for companion in companions):
                raise ValueError(f"{key} would do nothing without {' or '.join(companions)}")
        if self.keep and self.keep_worst:
            raise ValueError("should have keep or keep_worst, not both")
        if self.chance is not None and not (0 < self.chance < 1 and self.chance.denominator <= MAX_SIDES):
            raise ValueError(
                f'chance should be a fraction that one die of up to {MAX_SIDES} sides can show, such as "1/6"'
            )
        return self


class HouseRule(Effect):
    """An effect that applies to everybody, or a way to win."""

    name: Name = Field(default="House rule", description="What the report calls it")
    wins: Annotated[Name, IN_TEXT] | None = Field(
        default=None, description="The side that wins if `when` holds at the end of a round"
    )


class Trait(Model):
    """A named set of effects. A status is written in the same way."""

    text: Annotated[str, Field(max_length=500)] = Field(default="", description="What it is, in a line")
    effects: Annotated[tuple[Effect, ...], ONE_OR_MORE, Field(max_length=MAX_EFFECTS)] = ()


Traits = Annotated[dict[Annotated[Name, Defines("trait")], Trait], Field(max_length=MAX_EFFECTS)]
Statuses = Annotated[dict[Annotated[Name, Defines("status")], Trait], Field(max_length=MAX_EFFECTS)]


class Definitions(Model):
    """What a scenario adds to its rule set. A rule set's own `traits.toml` has the same form."""

    house_rules: Annotated[tuple[HouseRule, ...], ONE_OR_MORE, Field(max_length=MAX_EFFECTS)] = Field(
        default=(), description="Effects that apply to everybody"
    )
    traits: Traits = Field(default={}, description="Named sets of effects, for pieces to carry")
    statuses: Statuses = Field(default={}, description="Named sets of effects, which a piece holds for a time")


class HasTraits(Model):
    """The table of a weapon or of terrain that can carry traits."""

    traits: Names = about("Named sets of effects that it carries", ())


class HeldStatus(Model):
    name: _Status
    rounds: Rounds | None = Field(default=None, description="How long it lasts; by default to the battle's end")


class HasStatuses(HasTraits):
    """The table of a piece, which can hold statuses too."""

    statuses: Annotated[tuple[Annotated[HeldStatus, short_for("name")], ...], ONE_OR_MORE] = Field(
        default=(), description="The statuses that it starts with", max_length=MAX_EFFECTS
    )
