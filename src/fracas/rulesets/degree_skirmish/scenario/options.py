"""The World rules (DS-45): the switches under `[options]`."""

from typing import Annotated

from pydantic import BeforeValidator, Field, WithJsonSchema

from fracas.engine import Count, Keyword, Model, Number
from fracas.engine.schema import MAX_ROUNDS


def _location_as_text(value: object) -> object:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, int | float) else value


#: `5`, `"3,4"` or `[3, 4]`. The map reads it.
Location = Annotated[str, BeforeValidator(_location_as_text), WithJsonSchema({"type": ["integer", "string"]})]


class DefenseMods(Keyword):
    BOTH = "both"
    INCOMING = "incoming"
    ROLLS = "rolls"


class Defend(Keyword):
    POINTS = "points"
    MOD = "mod"


class BackLine(Keyword):
    RANDOM = "random"
    HP_LAST = "hp-last"


class SystemHits(Keyword):
    RANDOM = "random"
    TARGET_PICKS = "target-picks"


class FailedPenetration(Keyword):
    ONE_POINT = "one-point"
    NOTHING = "nothing"


class Turns(Keyword):
    WHOLE = "whole"
    ONE_ACTION = "one-action"


class Invested(Keyword):
    NEXT_TURN = "next-turn"
    AT_ONCE = "at-once"


class AwarenessBy(Keyword):
    SIDE = "side"
    UNIT = "unit"


class AttackReveals(Keyword):
    STEP = "step"
    FULLY = "fully"
    NEVER = "never"


class Reading(Keyword):
    CORRECTED = "corrected"
    AS_PRINTED = "as-printed"


class TerrainSize(Keyword):
    TABLE = "table"
    DEGREE = "degree"


class Propulsion(Keyword):
    FULL = "full"
    DEGRADES = "degrades"


class Precision(Keyword):
    CAP = "cap"
    PENALTY = "penalty"


class Options(Model):
    one_always_hits: bool = False
    defense_mods: DefenseMods = DefenseMods.BOTH
    defend: Defend = Defend.POINTS
    back_line: BackLine = BackLine.RANDOM
    system_hits: SystemHits = SystemHits.RANDOM
    failed_penetration: FailedPenetration = FailedPenetration.ONE_POINT
    turns: Turns = Turns.WHOLE
    reroll_initiative: bool = False
    round_seconds: Annotated[Number, Field(gt=0)] = 10
    invested: Invested = Invested.NEXT_TURN
    wrap_distance: bool = False
    far: Annotated[Count, Field(ge=2, le=20, description="The greatest distance that is still Far")] = 3
    awareness_by: AwarenessBy = AwarenessBy.SIDE
    concealment: Annotated[Count, Field(le=10, description="Taken from attacks on an enemy not Revealed")] = 1
    attack_reveals: AttackReveals = AttackReveals.STEP
    axis: Reading = Reading.CORRECTED
    terrain_table: Reading = Reading.CORRECTED
    terrain_size: TerrainSize = TerrainSize.TABLE
    propulsion: Propulsion = Propulsion.FULL
    precision: Precision = Precision.CAP
    withdrawal: bool = Field(False, description="Units may leave by the edge of the map")
    surrender: bool = Field(False, description="Units may give themselves up")
    hold_location: Location | None = Field(None, description="Holding this location wins the battle")
    hold_rounds: Annotated[Count, Field(ge=1, le=MAX_ROUNDS, description="For how many rounds running")] = 3
