"""Every rule set can be played through `Game`."""

import json
from contextlib import suppress
from random import Random

import pytest

import fracas
from fracas import BadInput, Game
from fracas.advice.game_odds import rest_of_game
from fracas.advice.situation import Situation
from fracas.analysis.budget import Budget, OverBudget
from fracas.analysis.exact import exact_weights
from fracas.engine import NO_ORDER
from fracas.engine.referee import Referee
from fracas.games.entries import Answer
from fracas.games.game import recorded_run
from fracas.scenarios.loading import battle_of
from tests.conformance.specimens import RULESETS, random_scenarios, specimens_of
from tests.games.playing import move

pytestmark = pytest.mark.parametrize("ruleset", RULESETS)

MOST_MOVES = 40


def test_a_saved_run_reports_as_it_ran(ruleset, tmp_path):
    for seed, scenario in enumerate(random_scenarios(ruleset)[:5]):
        with recorded_run(scenario, seed, None) as game:
            game.save(path := tmp_path / f"{seed}.fracas")
        with Game.open(path) as game:
            for seat in None, scenario.seats[0]:
                assert game.story(seat) == fracas.run(scenario, seed=seed, seat=seat)
        assert Game.verify(path).problems == ()


class PlainReferee(Referee):
    """Fights a game again from its answers, with none of the machinery of games."""

    def __init__(self, battle, game):
        super().__init__(battle, self)
        answers = [entry for entry in game._session.journal.live.values() if isinstance(entry, Answer)]
        self.answers = iter(sorted(answers, key=lambda answer: [*map(int, answer.key.split("."))]))
        battle.fight(self)

    def faces(self, throw):
        return next(self.answers).faces

    def decide(self, decision):
        if decision.order is not NO_ORDER:
            return decision.order
        options = list(decision.options())
        is_forced = len(options) == 1 and not decision.parse
        return options[0] if is_forced else decision.understand(next(self.answers).answer)


def test_after_random_play_and_undos_each_seat_has_heard_just_what_a_referee_would_tell_it(ruleset, tmp_path):
    for seed, scenario in enumerate(random_scenarios(ruleset)[:5]):
        game, random = Game.create(scenario, seed=seed, typed_dice=scenario.seats[:1]), Random(seed)
        for _ in range(MOST_MOVES):
            with suppress(BadInput):
                if random.random() < 0.1 and not game.undo(random.choice(game.seats)):
                    game.consent(None)
            if not game.over:
                move(game, random)
        while not game.over:
            game.delegate(seat := game.waiting_for[0], game.revision(seat), "battle")
        referee = PlainReferee(battle := battle_of(scenario), game)
        for seat in *game.seats, Game.SPECTATOR:
            export = json.loads(json.dumps(game.export(seat)))
            told = [event["text"] for event in export["events"] if event["rule"] != "GM"]
            assert told == [event.text for event in referee.events if event.audience.includes(seat)]
            assert set(export["facts"]) == set(battle.known_facts(referee, seat))
            assert {decision["seat"] for decision in export["decisions"]} <= {seat}
            assert game.view(seat).blocks == tuple(battle.view(referee, seat))
        with game:
            game.save(path := tmp_path / f"{seed}.fracas")
        assert Game.verify(path).problems == ()


def test_games_that_differ_only_in_what_a_seat_cannot_know_look_alike_to_it(ruleset):
    def shown(seat, data):
        others = {other: "computer" for other in fracas.load(data).seats if other != seat}
        game = Game.create(data, players=others, seed=1)
        return game.pending(seat), game.view(seat), game.luck(seat), game.export(seat) | {"commitment": None}

    for seat, one, other in specimens_of(ruleset).SECRETS:
        assert shown(seat, one) == shown(seat, other)


def games_in_play(ruleset, how_many):
    for seed, scenario in enumerate(random_scenarios(ruleset)):
        game, random = Game.create(scenario, seed=seed), Random(seed)
        for _ in range(4 * (seed % 4)):
            if not game.over:
                move(game, random)
        if not game.over:
            yield game
            if not (how_many := how_many - 1):
                return
    raise AssertionError("too few random scenarios have decisions")


def test_every_part_reads_back_as_it_is_listed(ruleset):
    for game in games_in_play(ruleset, 2):
        for path, value in game.parts().items():
            with pytest.raises(BadInput, match="has that value already"):
                game.override(path, value)


def test_odds_of_one_fact_go_on_from_a_game_that_has_kept_every_tally(ruleset):
    for game in games_in_play(ruleset, 3):
        rest = battle_of(rest_of_game(Situation.of(game, None)))
        with suppress(OverBudget):
            weights, _ = exact_weights(rest, {"winner": rest.facts()["winner"]}, Budget(3_000))
            assert sum(weights["winner"].values()) == pytest.approx(1)
        assert fracas.odds(game, ["winner"], seat=game.seats[0], trials=2).trials == 2
