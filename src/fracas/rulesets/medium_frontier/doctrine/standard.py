"""Doctrine's answer to each decision."""

from functools import partial

from fracas.engine import Doctrine, Position
from fracas.rulesets.medium_frontier.doctrine import attacks, gunnery, missiles
from fracas.rulesets.medium_frontier.doctrine.appraisal import Prices
from fracas.rulesets.medium_frontier.rules.arranging import Arrange, MoveFuel, MoveInto, MovePiece
from fracas.rulesets.medium_frontier.rules.beams import DeclareBeam
from fracas.rulesets.medium_frontier.rules.forming import Join, Shed
from fracas.rulesets.medium_frontier.rules.ground import Capture, ChooseAssault, Evade
from fracas.rulesets.medium_frontier.rules.manoeuvres import ChooseTanker, ChooseThruster, Jettison, Lighten
from fracas.rulesets.medium_frontier.rules.ramming import ChooseRam, Miss
from fracas.rulesets.medium_frontier.rules.results import PayOff
from fracas.rulesets.medium_frontier.rules.state import NO_FUEL
from fracas.rulesets.medium_frontier.rules.turn import AddAttack, DeclareAction, DeclareCombat

_plain = Doctrine()

# It adds no combat, and throws nothing away that it could keep.
_plain.always(AddAttack, None)
_plain.always(Shed, None)
_plain.always(ChooseTanker, None)
_plain.always(Jettison, NO_FUEL)
_plain.takes_first(Lighten, MovePiece, MoveFuel, ChooseThruster, Capture, PayOff)

_plain.answers(Evade)(attacks.evades)
_plain.answers(MoveInto)(lambda p, ask: ask.targets[-1])


# What is written is its player's secret until it is declared. Odds for another seat clear `under_orders`, and then
# these two must not give it away.


@_plain.answers(DeclareCombat)
def _fights_as_written(p: Position, ask: DeclareCombat) -> bool:
    return bool(ask.combat.name) and p[ask.combat.turn.players[ask.player].under_orders]


@_plain.answers(DeclareAction)
def _acts_as_written(p: Position, ask: DeclareAction) -> bool:
    return p[ask.player.under_orders]


def pricing(prices: Prices) -> Doctrine:
    doctrine = Doctrine(like=_plain)
    doctrine.answers(Arrange)(partial(missiles.arrangement, prices))
    doctrine.suggests(Arrange)(partial(missiles.sensible_splits, prices))
    doctrine.answers(Join)(partial(missiles.joins, prices))
    doctrine.answers(ChooseRam)(partial(attacks.ram_target, prices))
    doctrine.answers(Miss)(partial(attacks.misses, prices))
    doctrine.answers(ChooseAssault)(partial(attacks.assault_target, prices))
    doctrine.answers(DeclareBeam)(partial(gunnery.beam, prices))
    return doctrine


standard = pricing(Prices())

#: Much as `advantage` prices things, with an enemy's loss counted in full.
_EXPERT_PRICES = Prices(mass=0, working=0, armed=0, tank=0.01, reserve=0, factory=10, prize=6, infamy=2, spite=1)
expert = pricing(_EXPERT_PRICES)
expert.answers(Join)(partial(missiles.joins, _EXPERT_PRICES, is_wary=True))
