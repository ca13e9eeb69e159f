"""Doctrine's answer to each decision."""

from fracas.engine import Doctrine, Position
from fracas.rulesets.medium_frontier.doctrine import attacks, gunnery, missiles
from fracas.rulesets.medium_frontier.rules.arranging import Arrange, MoveFuel, MoveInto, MovePiece
from fracas.rulesets.medium_frontier.rules.beams import DeclareBeam
from fracas.rulesets.medium_frontier.rules.forming import Join, Shed
from fracas.rulesets.medium_frontier.rules.ground import Capture, ChooseAssault, Evade
from fracas.rulesets.medium_frontier.rules.manoeuvres import ChooseTanker, ChooseThruster, Jettison, Lighten
from fracas.rulesets.medium_frontier.rules.ramming import ChooseRam, Miss
from fracas.rulesets.medium_frontier.rules.results import PayOff
from fracas.rulesets.medium_frontier.rules.state import NO_FUEL
from fracas.rulesets.medium_frontier.rules.turn import AddAttack, DeclareAction, DeclareCombat

standard = Doctrine()

# It adds no combat, and throws nothing away that it could keep.
standard.always(AddAttack, None)
standard.always(Shed, None)
standard.always(ChooseTanker, None)
standard.always(Jettison, NO_FUEL)
standard.takes_first(Lighten, MovePiece, MoveFuel, ChooseThruster, Capture, PayOff)

standard.answers(Arrange)(missiles.arrangement)
standard.suggests(Arrange)(missiles.sensible_splits)
standard.answers(Join)(missiles.joins)
standard.answers(ChooseRam)(attacks.ram_target)
standard.answers(Miss)(attacks.misses)
standard.answers(ChooseAssault)(attacks.assault_target)
standard.answers(Evade)(attacks.evades)
standard.answers(DeclareBeam)(gunnery.beam)


@standard.answers(MoveInto)
def _newest_stack(p: Position, ask: MoveInto) -> str:
    return ask.options(p)[-1]


# What is written is its player's secret until it is declared. Odds for another seat clear `under_orders`, and then
# these two must not give it away.


@standard.answers(DeclareCombat)
def _fights_as_written(p: Position, ask: DeclareCombat) -> bool:
    return bool(ask.combat.name) and p[ask.combat.turn.players[ask.player].under_orders]


@standard.answers(DeclareAction)
def _acts_as_written(p: Position, ask: DeclareAction) -> bool:
    return p[ask.player.under_orders]
