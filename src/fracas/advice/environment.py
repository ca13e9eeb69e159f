"""Any scenario as a PettingZoo environment, for people who train agents."""

import zlib
from random import Random
from typing import Any, ClassVar

import numpy as np

from fracas.engine import Value, registry
from fracas.engine.seeds import MAX_SEED
from fracas.errors import BadInput, IllegalAnswer
from fracas.games.game import Game
from fracas.games.questions import Question
from fracas.scenarios import Source, load

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError:
    raise ImportError('fracas.Environment needs PettingZoo: install Fracas with its "agents" extra') from None

_WORD_CODES = 1_000
_LARGEST = 1e9


class Environment(AECEnv):  # type: ignore[misc]
    """Each seat is an agent, and takes the decisions that the scenario's orders leave open.

    An action is a place in the pending question's options; `infos[agent]` holds the question and doctrine's action.
    An observation has, for each of the scenario's facts, its value and then whether the seat knows it, followed by the
    question's rule as one hot. The winner is rewarded with 1 and the others with -1; nobody, if there is no winner.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "fracas_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, scenario: Source, *, actions: int = 64, render_mode: str | None = None) -> None:
        super().__init__()
        self.render_mode = render_mode
        self._scenario, self._actions = load(scenario), actions
        self._facts = self._scenario.fact_names
        self._rules = list(registry.ruleset(self._scenario.ruleset).catalogue.entries)
        self._seeds = Random()
        self.possible_agents = list(self._scenario.seats)
        size = 2 * len(self._facts) + len(self._rules)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        # A battle can be over before anybody has chosen anything, which is no episode.
        games = (self._new_game() for _ in range(100))
        if not (game := next((game for game in games if not game.over), None)):
            raise BadInput("this scenario leaves no decision open for an agent to take")
        self.game = game
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._look()

    def _new_game(self) -> Game:
        game = Game.create(self._scenario, seed=self._seeds.randrange(MAX_SEED))
        game.assign(None, "computer")  # The game master is no agent.
        return game

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        question = self._questions[agent]
        answers = self._answers(question)
        if action is None or not 0 <= action < len(answers):
            raise IllegalAnswer(f"action {action} is masked: there are {len(answers)} options", question.rule)
        self.game.act(agent, question.id, answers[action])
        self._cumulative_rewards[agent] = 0.0
        self._look()
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        facts, question = self.game.view(agent).facts, self._questions.get(agent)
        values = [self._number(facts[name]) if name in facts else 0 for name in self._facts]
        known = [name in facts for name in self._facts]
        rule = [question is not None and question.rule == each for each in self._rules]
        mask = np.arange(self._actions) < (len(self._answers(question)) if question else 0)
        return {"observation": np.array([*values, *known, *rule], np.float32), "action_mask": mask.astype(np.int8)}

    def render(self) -> str:
        return self.game.view(self.agent_selection).report()

    def close(self) -> None:
        """A game in memory holds nothing to release."""

    def _look(self) -> None:
        self._questions = {agent: question for agent in self.agents if (question := self.game.pending(agent))}
        self.agent_selection: str = next(iter(self._questions), self.agents[0])
        self.terminations = dict.fromkeys(self.agents, self.game.over)
        winner = self.game.view(None).facts["winner"] if self.game.over else "none"
        self.rewards = {agent: 0.0 if winner == "none" else 1.0 if agent == winner else -1.0 for agent in self.agents}
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        for agent, question in self._questions.items():
            answers = self._answers(question)
            self.infos[agent] = {
                "prompt": question.prompt,
                "answers": answers,
                "doctrine": answers.index(question.default),
            }

    def _answers(self, question: Question) -> list[str]:
        """As many of the options as there are actions, doctrine's always among them."""
        answers = [option.answer for option in question.options[: self._actions]]
        return answers if question.default in answers else [*answers[:-1], question.default]

    def _number(self, value: Value) -> float:
        """A seat's name is its place from 1, `none` is 0, and any other word has a fixed negative code."""
        if not isinstance(value, str):
            return float(value)
        names = ["none", *self.possible_agents]
        return names.index(value) if value in names else -1 - zlib.crc32(value.encode()) % _WORD_CODES
