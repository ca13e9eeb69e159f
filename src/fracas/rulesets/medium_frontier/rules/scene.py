"""A combat as it stands, in one value. It holds only what is on the table, and nobody's combat orders."""

from collections.abc import Iterable
from typing import NamedTuple

from fracas.rulesets.medium_frontier.rules.burns import Demand, acceleration_needed
from fracas.rulesets.medium_frontier.rules.forecast import Forecast
from fracas.rulesets.medium_frontier.rules.state import (
    FACTORY,
    Attack,
    Beam,
    Card,
    Course,
    Factory,
    PlayerTurn,
    Sides,
    Stack,
)
from fracas.rulesets.medium_frontier.scenario.fields import Place


class Scene(NamedTuple):
    turn: PlayerTurn
    sides: Sides
    #: All the two players' stacks, involved or not.
    stacks: tuple[Stack, ...]
    factory: Factory
    involved: tuple[str, ...]
    rams: tuple[Attack, ...]
    assaults: tuple[Attack, ...]
    evaders: tuple[str, ...]
    beams: tuple[Beam, ...]
    blame: str
    #: What effects forbid, and add to acceleration.
    limits: Forecast

    def stack(self, name: str) -> Stack:
        slot = self.turn.slots[name]
        for stack in self.stacks:
            if stack.slot is slot:
                return stack
        return Stack(slot)

    def holder(self, card: Card) -> Stack | None:
        return next((stack for stack in self.stacks if card in stack.cards), None)

    def owner(self, name: str) -> str:
        """Of a card, a stack or the factory."""
        return self.factory.owner if name == FACTORY else (self.turn.cards.get(name) or self.turn.slots[name]).owner

    def places(self, player: str) -> tuple[Place, ...]:
        """MF-10: only the attacker joins a site combat from the adjacent space."""
        overhead = player == self.sides.attacker and self.sides.at is Place.SITE
        return (Place.SITE, Place.SPACE) if overhead else (self.sides.at,)

    def in_reach(self, player: str) -> list[str]:
        """The player's units that can take part: his factory, and his stacks with cards."""
        places = self.places(player)
        factory = [FACTORY] if self.factory.owner == player and self.sides.at is Place.SITE else []
        return factory + [s.name for s in self.stacks if s.owner == player and s.cards and s.at in places]

    def fighting(self, player: str) -> list[Stack]:
        """The player's involved stacks that are left."""
        return [s for s in self.stacks if s.owner == player and s.cards and s.name in self.involved]

    def has_factory(self, player: str) -> bool:
        return self.factory.owner == player and FACTORY in self.involved

    def units(self, player: str) -> list[str]:
        return [FACTORY] * self.has_factory(player) + [stack.name for stack in self.fighting(player)]

    def ram_by(self, name: str) -> Attack | None:
        return attack_by(name, self.rams)

    def course(self, stack: Stack, target: str) -> Course:
        """MF-24: to reach a stack in space that is not coming down, a landed rammer must lift off."""
        if not stack.landed or target == FACTORY or self.stack(target).at is not Place.SPACE:
            return Course.DIRECT
        return Course.INTERCEPT if self.ram_by(target) else Course.LIFT_OFF

    def demand(self, stack: Stack, target: str | None = None, thruster: str | None = None) -> Demand:
        """What it takes to ram a target or, with none, to evade."""
        lift_off = target is not None and self.course(stack, target) is Course.LIFT_OFF
        needed = acceleration_needed(self.turn, stack, self.sides.at)
        return Demand(needed, lift_off, thruster, self.limits.boosts(stack))

    def destination(self, ram: Attack) -> Place | None:
        """MF-45, MF-46, MF-R11: where a rammer ends the combat. None is in a crater."""
        link: Attack | None = ram
        for _ in range(len(self.rams) + 1):
            if self.sides.at is Place.SPACE or (link and link.course is Course.LIFT_OFF):
                return Place.SPACE
            link = link and self.ram_by(link.at)
        return Place.SITE if ram.course is Course.INTERCEPT and self.turn.options.interceptor_survives else None


def attack_by(name: str, attacks: Iterable[Attack]) -> Attack | None:
    return next((attack for attack in attacks if attack.by == name), None)


def next_attack(attacks: Iterable[Attack]) -> Attack | None:
    """MF-39, MF-40, MF-48, MF-R10: those on stacks first, then those by stacks not under attack, then as declared."""
    pending = [attack for attack in attacks if attack.pending]
    targets = {attack.at for attack in pending}
    return min(pending, key=lambda attack: (attack.at == FACTORY, attack.by in targets), default=None)


def settled(attacks: tuple[Attack, ...], name: str) -> tuple[Attack, ...]:
    """These attacks, with that of one stack over."""
    return tuple(attack._replace(pending=False) if attack.by == name else attack for attack in attacks)
