"""A captain who weighs the position. Its thresholds are in harm: damage expected past a hull in one round."""

from itertools import product
from math import prod, sqrt

from fracas.engine import Doctrine, Position, query, remembered
from fracas.rulesets.expanse.doctrine import spending
from fracas.rulesets.expanse.doctrine.by_the_book import by_the_book
from fracas.rulesets.expanse.doctrine.estimates import (
    Gun,
    chance_of_hit,
    chance_to_survive,
    enemy_profile,
    fire_this_round,
    gun_of,
    harm_by_band,
    incoming,
    outgoing,
    own_profile,
    punch,
    still_worth_shooting,
)
from fracas.rulesets.expanse.doctrine.outlook import advantage, exchange, is_beaten
from fracas.rulesets.expanse.doctrine.triage import FORTUNE_RESERVE, bearable_burn, cost_of_stack, cost_of_system
from fracas.rulesets.expanse.rules.ambush import StayHidden
from fracas.rulesets.expanse.rules.attacks import AimForLoss, AimForWeapon, Fire, bar_to, salvo_bar
from fracas.rulesets.expanse.rules.buy_off import SeriousAt
from fracas.rulesets.expanse.rules.command import Face
from fracas.rulesets.expanse.rules.courses import BurnToManeuver, Flee, Release, SeekRange
from fracas.rulesets.expanse.rules.damage import RollOver
from fracas.rulesets.expanse.rules.damage_control import Repair
from fracas.rulesets.expanse.rules.defenses import BurnToEvade
from fracas.rulesets.expanse.rules.electronic_warfare import DivideBonus
from fracas.rulesets.expanse.rules.fortune import SpendFortune, TurnedDie
from fracas.rulesets.expanse.rules.losses import LoseSystem, TakeLoss
from fracas.rulesets.expanse.rules.standing import (
    active_enemies,
    attacks_on,
    band_between,
    hits_on,
    is_active,
    lock_on,
    locked_to,
    room_for_losses,
    sensors_of,
    sp_on,
    working_pdcs,
    working_systems,
    working_weapons,
)
from fracas.rulesets.expanse.rules.state import Job, Purchase, Ship, Shot, Weapon
from fracas.rulesets.expanse.rules.stunts import BuyStunt, PayForStunt
from fracas.rulesets.expanse.rules.terms import (
    BANDS,
    DISTANCE,
    REACTOR,
    TORPEDOES,
    Band,
    Loss,
    Lurk,
    Stunt,
    WeaponType,
    Wish,
)
from fracas.rulesets.expanse.rules.torpedoes import Outrun

WORTH_MOVING = 0.15
WORTH_A_BURN = 1.5
#: Below this a hit is better aimed at one system.
FEEBLE_HIT = 0.7
#: It gives up rather than face hits that it is less likely than this to survive.
DOOMED = 0.15
#: With limited ammo, it waits for a better chance to hit than this.
LONG_SHOT = 0.08


competent = Doctrine(like=by_the_book)


@competent.answers(StayHidden)
def lurks(p: Position, asked: StayHidden) -> Lurk:
    """Alone, it creeps up to the range that favors it. It leaves no ally to fight without it."""
    ship, enemies = asked.ship, active_enemies(p, asked.ship)
    if not own_profile(p, ship).guns:
        return Lurk.WAIT
    if any(is_active(p, ally) for ally in ship.allies):
        return Lurk.STRIKE
    edges = [(advantage(p, ship, enemy), DISTANCE[band_between(p, ship, enemy)]) for enemy in enemies]
    gains = (edge[band] - edge[BANDS[here]] for edge, here in edges for band in BANDS[:here])
    return Lurk.CLOSE if max(gains, default=0) > 0 else Lurk.STRIKE


@competent.answers(Face)
def target(p: Position, asked: Face) -> Ship:
    """The side concentrates on the enemy that it can hurt most and has most to fear from."""
    ship, old = asked.ship, p[asked.ship.target]

    def priority(enemy: Ship) -> float:
        return _appeal(p, ship, enemy) * still_worth_shooting(p, enemy) * (1.25 if enemy.name == old else 1)

    return max(asked.enemies, key=priority)


@query
@remembered
def _appeal(p: Position, ship: Ship, enemy: Ship) -> float:
    them, dealt, taken = enemy_profile(p, enemy), 0.01, 0.0
    for each in ship, *ship.allies:
        if is_active(p, each):
            band, harm = band_between(p, each, enemy), harm_by_band(own_profile(p, each), them)
            dealt += harm[band] + 0.3 * max(harm.values())
            taken = max(taken, harm_by_band(them, own_profile(p, each))[band])
    # Torpedoes can go anywhere, so what most decides the facing is the fire that needs it.
    dealt += 2 * fire_this_round(own_profile(p, ship), them, band_between(p, ship, enemy)).harm
    return dealt * sqrt(1 + taken)


@competent.answers(BuyStunt)
def stunt(p: Position, asked: BuyStunt) -> Purchase:
    return spending.best_offer(p, asked.ship, asked.offers, asked.sp)


@competent.answers(PayForStunt)
def price(p: Position, asked: PayForStunt) -> int:
    return spending.useful_price(p, asked.ship, asked.offer, asked.sp)


@competent.answers(SpendFortune)
def fortune_to_spend(p: Position, asked: SpendFortune) -> TurnedDie | None:
    return asked.cheapest(min(asked.stake, asked.fortune - 2 * FORTUNE_RESERVE))


@competent.answers(Release)
def releases(p: Position, asked: Release) -> bool:
    held = locked_to(p, asked.ship)
    return held is not None and advantage(p, asked.ship, held)[Band.CLOSE] < 0


@competent.answers(Flee)
def flees(p: Position, asked: Flee) -> bool:
    return is_beaten(p, asked.ship)


@competent.answers(SeekRange)
def wish(p: Position, asked: SeekRange) -> Wish:
    return _best_range(p, asked.ship, enemy) if (enemy := asked.enemy()) else Wish.ANY


@query
@remembered
def _best_range(p: Position, ship: Ship, enemy: Ship) -> Wish:
    """The band that favors it most. It does not contest a range that makes no difference."""
    edge, band = advantage(p, ship, enemy), band_between(p, ship, enemy)
    best = max(BANDS, key=edge.__getitem__)
    if edge[best] - min(edge.values()) < WORTH_MOVING:
        return Wish.ANY
    return Wish(best if edge[best] - edge[band] >= WORTH_MOVING else band)


@competent.answers(BurnToManeuver)
def maneuver_g(p: Position, asked: BurnToManeuver) -> int:
    ship = asked.ship
    urgent = asked.flees or any(_is_urgent(p, ship, other, to) for other, to in asked.wishes if other in ship.enemies)
    return bearable_burn(p, ship) if urgent else 0


@query
@remembered
def _is_urgent(p: Position, ship: Ship, enemy: Ship, wish: Band) -> bool:
    """It burns to cross two bands at once, or to hold a range that matters if an enemy contests it."""
    edge, gap = advantage(p, ship, enemy), abs(DISTANCE[wish] - DISTANCE[band_between(p, ship, enemy)])
    otherwise = min(edge[other] for other in BANDS if abs(DISTANCE[other] - DISTANCE[wish]) == 1)
    return gap != 1 and edge[wish] - otherwise >= WORTH_A_BURN


@competent.answers(DivideBonus)
def ew_defense(p: Position, asked: DivideBonus) -> int:
    _, taken, dealt = exchange(p, asked.ship)
    return asked.bonus if taken.evadable + taken.torpedoes >= dealt.evadable else 0


@competent.answers(Fire)
def shot(p: Position, asked: Fire) -> Shot | None:
    """At the target, unless it is out of reach or as good as finished."""
    ship = asked.ship

    def priority(shot: Shot) -> float:
        return still_worth_shooting(p, shot.at) * (3 if shot.at.name == p[ship.target] else 1)

    for weapon, worthwhile in _worthwhile_shots(p, ship):
        if weapon in asked.ready:
            shots = [shot for shot in worthwhile if not salvo_bar(p, ship, weapon, shot.at, asked.salvo)]
            if shots and not (weapon.name in ship.pdcs and _needs_its_pdcs(p, ship)):
                return max(shots, key=priority) if len(shots) > 1 else shots[0]
    return None


@query
@remembered
def _worthwhile_shots(p: Position, ship: Ship) -> tuple[tuple[Weapon, tuple[Shot, ...]], ...]:
    """For each weapon that has any, whatever else the ship fires."""
    shots: dict[Weapon, tuple[Shot, ...]] = {}
    for weapon, enemy in product(ship.weapons.values(), active_enemies(p, ship)):
        if not bar_to(p, ship, weapon, enemy) and (shot := _weigh_shot(p, ship, weapon, enemy)):
            shots[weapon] = *shots.get(weapon, ()), shot
    return tuple(shots.items())


def _weigh_shot(p: Position, ship: Ship, weapon: Weapon, enemy: Ship) -> Shot | None:
    if weapon.type is WeaponType.GRAPPLER:
        worthwhile = not lock_on(p, ship) and not lock_on(p, enemy) and advantage(p, ship, enemy)[Band.CLOSE] > 0
        return Shot(weapon, enemy) if worthwhile else None
    gun = Gun(weapon.type, weapon.damage)
    if weapon.ammo and p[weapon.ammo] and _is_shooting_blind(p, ship, gun, enemy):
        return None
    them = enemy_profile(p, enemy)
    return Shot(weapon, enemy, targeted=punch(gun, p[ship.losses[Loss.WEAPONS]], them.armor) < FEEBLE_HIT)


def _is_shooting_blind(p: Position, ship: Ship, gun: Gun, enemy: Ship) -> bool:
    """Whether a shot that arrives this round would be thrown away, because the ship has been blinded."""
    band, blinded = band_between(p, ship, enemy), p[ship.posture].blinded
    if not blinded or (gun.type in TORPEDOES and band != Band.CLOSE):
        return False
    me = own_profile(p, ship)._replace(sensors=sensors_of(p, ship, blinded))
    return chance_of_hit(gun, me, enemy_profile(p, enemy), band) < LONG_SHOT


@query
def _needs_its_pdcs(p: Position, ship: Ship) -> bool:
    """For torpedoes of earlier rounds, or those that a Close enemy may be launching in this one."""
    if sp_on(p[ship.stunts], Stunt.MULTI_TARGETING):
        return False
    for enemy in ship.enemies:
        is_near = p[enemy.target] == ship.name and is_active(p, enemy) and band_between(p, ship, enemy) == Band.CLOSE
        if is_near and any(gun.type in TORPEDOES for gun in enemy_profile(p, enemy).guns):
            return True
    return any(attack.flown and (attack.arrives or attack.lead) for _, attack in attacks_on(p, ship))


@competent.answers(AimForLoss)
def loss_to_cause(p: Position, asked: AimForLoss) -> Loss:
    if enemy_profile(p, victim := asked.shot.at).guns:
        return Loss.WEAPON_OFFLINE
    return Loss.HULL if p[victim.reactor_offline] else Loss.REACTOR_OFFLINE


@competent.answers(AimForWeapon)
def weapon_to_hit(p: Position, asked: AimForWeapon) -> str | None:
    victim = asked.victim
    return max(working_weapons(p, victim), key=lambda name: victim.weapons[name].damage, default=None)


@competent.answers(Outrun)
def outruns(p: Position, asked: Outrun) -> bool:
    """Running buys time to repair a PDC. It is no use to a ship that means to escape, which torpedoes prevent."""
    ship = asked.ship
    return bool(ship.pdcs) and not working_pdcs(p, ship) and not is_beaten(p, ship)


@competent.answers(BurnToEvade)
def evasion_g(p: Position, asked: BurnToEvade) -> int:
    ship, least = asked.ship, WORTH_A_BURN * (1 if asked.ship.crew else 0.3)
    if not (burn := bearable_burn(p, ship)):
        return 0
    taken = sum([threat.evadable for enemy in ship.enemies for threat in incoming(p, enemy, ship)])
    return burn if taken >= least and taken - outgoing(p, ship).evadable >= least else 0


@competent.answers(RollOver)
def rolls_over(p: Position, asked: RollOver) -> bool:
    survives = chance_to_last(p, asked.ship)
    return survives < DOOMED or (survives < 0.5 and is_beaten(p, asked.ship))


@query
@remembered
def chance_to_last(p: Position, ship: Ship) -> float:
    """Through the hits that are about to land."""
    if not (hits := [(enemy, hit) for enemy, hit in hits_on(p, ship) if hit.damage.dice and not hit.loss]):
        return 1
    room = sum(room_for_losses(p, ship).values())
    me, dice = own_profile(p, ship), min(ship.options.buy_off_dice, room // 2 + 2 * len(working_systems(p, ship)))
    guns = [(gun_of(enemy, hit.weapon, hit.damage), hit.weapons_losses) for enemy, hit in hits]
    return prod([chance_to_survive(gun, worn, me.armor, dice) for gun, worn in guns])


@competent.answers(SeriousAt)
def serious_at(p: Position, asked: SeriousAt) -> int | None:
    return _serious_at(p, asked.ship)


@query
@remembered
def _serious_at(p: Position, ship: Ship) -> int | None:
    """One system is quicker to repair than four stacks, so it goes once two dice are likely to be needed."""
    cheapest = min([cost_of_system(p, ship, system) for system in working_systems(p, ship)], default=None)
    if cheapest is None:
        return None
    pair = 2 * min([cost_of_stack(p, ship, kind) for kind in room_for_losses(p, ship)], default=cheapest)
    # One die fails to buy off d damage in d - 1 throws of 6, and then a second pair of losses is needed.
    return next((damage for damage in range(1, 8) if pair * (1 + (damage - 1) / 6) > cheapest), None)


@competent.answers(TakeLoss)
def loss(p: Position, asked: TakeLoss) -> Loss:
    return min(asked.takeable, key=lambda kind: cost_of_stack(p, asked.ship, kind))


@competent.answers(LoseSystem)
def system(p: Position, asked: LoseSystem) -> str:
    return min(asked.systems, key=lambda system: cost_of_system(p, asked.ship, system))


@competent.answers(Repair)
def job(p: Position, asked: Repair) -> Job:
    ship = asked.ship

    def relief(job: Job) -> float:
        if job.loss in ship.losses:
            return cost_of_stack(p, ship, job.loss)
        return cost_of_system(p, ship, job.weapon or REACTOR) * 5 / ship.options.serious_repair

    return max(asked.jobs, key=relief)
