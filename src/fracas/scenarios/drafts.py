"""As much as can be made of a scenario that is still being written, and may have faults."""

import copy
from contextlib import suppress
from typing import Any, get_args

from fracas.engine import Context, RuleSet, Sketch
from fracas.engine.forces import Data
from fracas.engine.validation import validate
from fracas.errors import BadInput
from fracas.scenarios.assembly import FORCES, Assembly
from fracas.scenarios.copies import without_count
from fracas.scenarios.force_files import write_out_rosters


def best_model(data: Data, ruleset: RuleSet[Any]) -> Any:
    """With faulty fields guessed at, and without its forces or copies. None if even that fails."""
    if (form := ruleset.forces) and isinstance(pieces := data.get(form.pieces, {}), dict):
        data = {key: value for key, value in data.items() if key != FORCES}
        # A table that only adds to a copy, or to a force's piece, lacks what is required.
        fields = get_args(ruleset.model.model_fields[form.pieces].annotation)[1].model_fields
        stand_in = form.sparring_partner | {form.side: "?"}
        required = {key: value for key, value in stand_in.items() if key in fields and fields[key].is_required()}
        data[form.pieces] = {
            name: required | without_count(piece) if isinstance(piece, dict) else piece
            for name, piece in pieces.items()
        }
    return validate(ruleset.model, data)[0]


def assembled(data: Data, ruleset: RuleSet[Any], context: Context) -> Data:
    """With the pieces that its forces, rosters and counts give, as far as they can be read."""
    whole = copy.deepcopy(data)
    if ruleset.forces:
        assembly = Assembly(whole, "", context.fresh())
        with suppress(BadInput):
            assembly.include_forces(ruleset)
            write_out_rosters(whole, ruleset, context.fresh())
            assembly.finish(ruleset, ())
    return whole


def sketch_of(whole: Data, ruleset: RuleSet[Any], context: Context) -> Sketch | None:
    model = ruleset.sketch and best_model(whole, ruleset)
    return ruleset.sketch(model, context.fresh()) if model and ruleset.sketch else None
