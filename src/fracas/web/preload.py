"""Imported by the process that workers are forked from. What it prepares here, they all share.

A worker that had to do this itself would spend half a second and 40 MB on it.
"""

import gc

import fracas.web.app  # noqa: F401
from fracas.engine import registry
from fracas.games.game import Game
from fracas.web.pages.rendering import compile_templates

compile_templates()
for name in registry.ruleset_ids():
    if registry.is_bundled(name):  # Another package's might start threads, which a fork would break.
        game = Game.create(registry.examples_of(name)[registry.ruleset(name).catalogue.starter], seed=0)
        for seat in game.seats:
            game.pending(seat)
            game.story(seat)
registry.look_again()  # A worker gets the server's `sys.path`, which may hold more rule sets than this one.
gc.collect()
