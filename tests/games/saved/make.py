"""Adds saved games in today's format, where they are missing: `python -m tests.games.saved.make`.

Those already here are never made again. They stand for the files on players' disks, which every version must open.
"""

import json
from pathlib import Path
from random import Random

from fracas import Game
from fracas.games.store import GAME
from tests.games.playing import move

FOLDER = Path(__file__).parent
EXAMPLES = {
    "medium-frontier": "trouble-at-vesta",
    "expanse": "frigates-at-vesta",
    "infinite-frontiers": "salvage-run",
    "degree-skirmish": "ridge-patrol",
    "fan-council": "fan-council-naval",
}


def stories_in(game):
    return {str(seat): game.story(seat).to_dict() for seat in (None, *game.seats)}


def make(example, path, finished):
    with Game.create(example, path, seed=None if finished else 1) as game:
        random = Random(1)
        for _ in range(5):
            move(game)
        game.undo(None)
        move(game, random)
        while finished and not game.over:
            game.delegate(seat := game.waiting_for[0], game.revision(seat), "battle")
        path.with_suffix(".json").write_text(json.dumps(stories_in(game)) + "\n")


if __name__ == "__main__":
    for ruleset, example in EXAMPLES.items():
        for stage in "finished", "unfinished":
            if not (path := FOLDER / f"{ruleset}-{stage}-v{GAME.version}.fracas").exists():
                make(example, path, stage == "finished")
