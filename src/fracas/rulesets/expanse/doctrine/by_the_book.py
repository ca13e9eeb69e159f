"""A captain who fires everything at the first enemy and otherwise does as little as the rules allow."""

from fracas.engine import Doctrine, Position
from fracas.rulesets.expanse.rules.ambush import StayHidden
from fracas.rulesets.expanse.rules.attacks import AimForLoss, AimForWeapon, Fire
from fracas.rulesets.expanse.rules.buy_off import BuyDamageOff, BuyOff, Finish, SeriousAt
from fracas.rulesets.expanse.rules.command import Face
from fracas.rulesets.expanse.rules.courses import BurnToManeuver, Flee, Release, SeekRange
from fracas.rulesets.expanse.rules.damage import RollOver
from fracas.rulesets.expanse.rules.damage_control import Repair
from fracas.rulesets.expanse.rules.defenses import BurnToEvade, Defend
from fracas.rulesets.expanse.rules.electronic_warfare import DivideBonus, JoinWarfare
from fracas.rulesets.expanse.rules.fortune import SpendFortune
from fracas.rulesets.expanse.rules.harm import StrikeCompartment
from fracas.rulesets.expanse.rules.losses import LoseSystem, OverruleWeapon, TakeLoss
from fracas.rulesets.expanse.rules.standing import least_stacked
from fracas.rulesets.expanse.rules.state import Shot
from fracas.rulesets.expanse.rules.stunts import DONE, BuyStunt, PayForStunt
from fracas.rulesets.expanse.rules.terms import Fate, Loss, Lurk, WeaponType, Wish
from fracas.rulesets.expanse.rules.torpedoes import Outrun

by_the_book = Doctrine()
by_the_book.always(BuyStunt, DONE)
by_the_book.always(SpendFortune, None)
by_the_book.always(Release, False)
by_the_book.always(Flee, False)
by_the_book.always(SeekRange, Wish.ANY)
by_the_book.always(BurnToManeuver, 0)
by_the_book.always(JoinWarfare, True)
by_the_book.always(AimForLoss, Loss.HULL)
by_the_book.always(AimForWeapon, None)
by_the_book.always(Outrun, False)
by_the_book.always(BurnToEvade, 0)
by_the_book.always(RollOver, False)
by_the_book.always(SeriousAt, None)
by_the_book.always(StrikeCompartment, None)
by_the_book.always(OverruleWeapon, None)
by_the_book.always(StayHidden, Lurk.STRIKE)
by_the_book.always(Finish, Fate.CRIPPLED)
by_the_book.takes_first(Face, Defend, LoseSystem, Repair)


@by_the_book.answers(PayForStunt)
def price(p: Position, asked: PayForStunt) -> int:
    return asked.options(p)[-1]


@by_the_book.answers(DivideBonus)
def bonus_to_defense(p: Position, asked: DivideBonus) -> int:
    return asked.bonus


@by_the_book.answers(Fire)
def shot(p: Position, asked: Fire) -> Shot | None:
    ship = asked.ship
    target = ship.fleet.ships[p[ship.target] or ship.enemies[0].name]
    guns = (weapon for weapon in asked.ready if weapon.type is not WeaponType.GRAPPLER)
    return next((Shot(weapon, target) for weapon in guns if asked.can_fire(p, weapon, target)), None)


@by_the_book.answers(BuyDamageOff)
def buy_off(p: Position, asked: BuyDamageOff) -> BuyOff:
    return asked.by_threshold(p, asked.reserves.serious_at)


@by_the_book.answers(TakeLoss)
def loss(p: Position, asked: TakeLoss) -> Loss:
    return least_stacked(p, asked.ship, asked.takeable)
