"""A captain who plays to win, by weights that self-play has found. What is not here, it does as `competent` does."""

from fracas.engine import Doctrine, Position
from fracas.engine.weights import Weights
from fracas.rulesets.expanse.doctrine.appraisal import Appraisal, Scale
from fracas.rulesets.expanse.doctrine.competent import chance_to_last, competent
from fracas.rulesets.expanse.doctrine.duels import best_purchase, duels_of
from fracas.rulesets.expanse.doctrine.estimates import own_profile
from fracas.rulesets.expanse.doctrine.gunnery import next_shot, weak_point, worth_of_lock
from fracas.rulesets.expanse.doctrine.outlook import is_beaten
from fracas.rulesets.expanse.doctrine.piloting import burn_costs, jockeying
from fracas.rulesets.expanse.doctrine.triage import cost_of_stack
from fracas.rulesets.expanse.rules.attacks import AimForLoss, AimForWeapon, Fire
from fracas.rulesets.expanse.rules.courses import BurnToManeuver, Flee, Release, SeekRange
from fracas.rulesets.expanse.rules.damage import RollOver
from fracas.rulesets.expanse.rules.damage_control import THRESHOLD, Repair
from fracas.rulesets.expanse.rules.defenses import BurnToEvade
from fracas.rulesets.expanse.rules.electronic_warfare import DivideBonus
from fracas.rulesets.expanse.rules.losses import LoseSystem, TakeLoss
from fracas.rulesets.expanse.rules.standing import locked_to
from fracas.rulesets.expanse.rules.state import Job, Purchase, Ship, Shot
from fracas.rulesets.expanse.rules.stunts import BuyStunt, PayForStunt
from fracas.rulesets.expanse.rules.terms import BANDS, REACTOR, Loss, Wish
from fracas.rulesets.expanse.rules.torpedoes import Outrun

#: It gives up rather than face hits that it is less likely than this to survive.
_DOOMED = 0.03
#: Hull losses cannot be repaired, so they count this many times over.
_FOR_GOOD = 1.5


class Expert:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def look(self, p: Position, ship: Ship) -> Appraisal:
        return Appraisal(p, ship.side, Scale(self.weights["wound"], ship.options.buy_off_dice), self.weights["caution"])

    def wish(self, p: Position, asked: SeekRange) -> Wish:
        ship = asked.ship
        if not (enemy := asked.enemy()):
            return Wish.ANY
        pair, costs = jockeying(self.look(p, ship), self.weights, ship, enemy), burn_costs(p, self.weights, ship)
        best = max((None, *BANDS), key=lambda wish: max([pair.worth(wish, g) - cost for g, cost in costs.items()]))
        return Wish(best) if best else Wish.ANY

    def releases(self, p: Position, asked: Release) -> bool:
        held = locked_to(p, asked.ship)
        return held is not None and worth_of_lock(self.look(p, asked.ship), asked.ship, held) < 0

    def maneuver_g(self, p: Position, asked: BurnToManeuver) -> int:
        ship, costs = asked.ship, burn_costs(p, self.weights, asked.ship)
        if asked.flees or len(costs) == 1:
            return competent.answer(p, asked)
        look, wishes = self.look(p, ship), asked.wishes
        pairs = [
            (jockeying(look, self.weights, ship, other), wish) for other, wish in wishes if other.side != ship.side
        ]
        return max(costs, key=lambda g: sum([pair.worth(wish, g) for pair, wish in pairs]) - costs[g])

    def evasion_g(self, p: Position, asked: BurnToEvade) -> int:
        """A burn helps the ship's targets as much as it helps the ship."""
        duels, costs = duels_of(self.look(p, asked.ship), asked.ship, 5), burn_costs(p, self.weights, asked.ship)
        return max(costs, key=lambda g: sum([duel.helped(evasion=g, accuracy=-g).balance for duel in duels]) - costs[g])

    def ew_defense(self, p: Position, asked: DivideBonus) -> int:
        duels, bonus = duels_of(self.look(p, asked.ship), asked.ship, 3), asked.bonus
        return max(range(bonus, -1, -1), key=lambda n: sum([duel.helped(n, n, bonus - n).balance for duel in duels]))

    def stunt(self, p: Position, asked: BuyStunt) -> Purchase:
        return best_purchase(self.look(p, asked.ship), asked.ship, asked.offers, asked.sp)._replace(sp=0)

    def price(self, p: Position, asked: PayForStunt) -> int:
        return best_purchase(self.look(p, asked.ship), asked.ship, (asked.offer,), asked.sp).sp

    def shot(self, p: Position, asked: Fire) -> Shot | None:
        return next_shot(self.look(p, asked.ship), self.weights, asked)

    def loss_to_cause(self, p: Position, asked: AimForLoss) -> Loss:
        _, system = weak_point(self.look(p, asked.ship), asked.shot.at)
        return Loss.HULL if not system else Loss.REACTOR_OFFLINE if system == REACTOR else Loss.WEAPON_OFFLINE

    def weapon_to_hit(self, p: Position, asked: AimForWeapon) -> str | None:
        _, system = weak_point(self.look(p, asked.ship), asked.victim)
        return None if system == REACTOR else system

    def loss(self, p: Position, asked: TakeLoss) -> Loss:
        ship, look = asked.ship, self.look(p, asked.ship)

        def cost(kind: Loss) -> float:
            if kind is Loss.COLLATERAL:
                return cost_of_stack(p, ship, kind) * self.weights["collateral"]
            stacks = ship.losses[kind]
            return -look.gain_from(ship, {stacks: p[stacks] + 1}) * (_FOR_GOOD if kind is Loss.HULL else 1)

        return min(asked.takeable, key=cost)

    def system(self, p: Position, asked: LoseSystem) -> str:
        ship, look = asked.ship, self.look(p, asked.ship)
        return max(asked.systems, key=lambda system: look.gain_from(ship, look.switching(ship, system)))

    def job(self, p: Position, asked: Repair) -> Job:
        ship, look = asked.ship, self.look(p, asked.ship)

        def relief(job: Job) -> float:
            if stacks := ship.losses.get(job.loss):
                return look.gain_from(ship, {stacks: p[stacks] - 1}) / THRESHOLD
            return look.gain_from(ship, look.switching(ship, job.weapon or REACTOR)) / ship.options.serious_repair

        return max(asked.jobs, key=relief)


def _flees(p: Position, asked: Flee) -> bool:
    """To run is to lose, so it fights for as long as it has a weapon or could repair one."""
    return not own_profile(p, asked.ship).guns and not p[asked.ship.weapons_offline] and is_beaten(p, asked.ship)


def _outruns(p: Position, asked: Outrun) -> bool:
    """Running costs nothing, and buys rounds in which to fire. But no ship escapes with a torpedo after it."""
    return not _flees(p, Flee(asked.ship))


def _rolls_over(p: Position, asked: RollOver) -> bool:
    return chance_to_last(p, asked.ship) < _DOOMED


def expert_with(weights: Weights) -> Doctrine:
    doctrine, expert = Doctrine(like=competent), Expert(weights)
    doctrine.answers(BuyStunt)(expert.stunt)
    doctrine.answers(PayForStunt)(expert.price)
    doctrine.answers(DivideBonus)(expert.ew_defense)
    doctrine.answers(Release)(expert.releases)
    doctrine.answers(Flee)(_flees)
    doctrine.answers(SeekRange)(expert.wish)
    doctrine.answers(BurnToManeuver)(expert.maneuver_g)
    doctrine.answers(Fire)(expert.shot)
    doctrine.answers(AimForLoss)(expert.loss_to_cause)
    doctrine.answers(AimForWeapon)(expert.weapon_to_hit)
    doctrine.answers(Outrun)(_outruns)
    doctrine.answers(BurnToEvade)(expert.evasion_g)
    doctrine.answers(RollOver)(_rolls_over)
    doctrine.answers(TakeLoss)(expert.loss)
    doctrine.answers(LoseSystem)(expert.system)
    doctrine.answers(Repair)(expert.job)
    return doctrine
