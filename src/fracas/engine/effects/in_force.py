"""One battle's traits, statuses and house rules: which of their effects apply, to whom and when."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from fracas.engine.catalogue import ROLL_CHANGES, Hooks
from fracas.engine.dice import Modifier, Roll
from fracas.engine.effects.carriers import Act, Carrier, EffectHooks, Effects, Used, Using
from fracas.engine.effects.conditions import Conditions, Roles
from fracas.engine.effects.fields import HouseRule
from fracas.engine.effects.rolls import Named, altered
from fracas.engine.events import EVERYONE, Audience
from fracas.engine.state import Part, Position
from fracas.errors import dotted

T = TypeVar("T")

ROUND = "round"

#: A kind of effect and its subject, such as `("roll", "IF-40")`.
Subject = tuple[str, str]
BySubject = Mapping[Subject, tuple[Named, ...]]


class Applying(NamedTuple):
    """An effect that applies, as the piece that it applies to sees it."""

    named: Named
    #: Whose uses it draws on.
    owner: Effects
    me: Carrier | None
    other: Carrier | None
    seat: str | None

    @property
    def is_limited(self) -> bool:
        effect = self.named.effect
        return bool(effect.uses or effect.cost or effect.optional)

    @property
    def waits_for_faces(self) -> bool:
        """A limited reroll is neither offered nor used up until a die shows one of its faces."""
        return self.is_limited and set(self.named.effect.given).intersection(ROLL_CHANGES) == {"reroll"}

    @property
    def key(self) -> str:
        """A house rule's uses are counted for each side."""
        return dotted(self.named.field) + ("" if self.owner.path else f" {self.seat}")


class InForce:
    """`Binder` fills it while the battle is set up. After that it never changes."""

    hooks: EffectHooks
    conditions: Conditions
    #: The side of each seat.
    sides: Mapping[str, str]
    #: The round, and the side and the house rule that have decided the battle.
    round: Part[int] | None = None
    decided: Part[tuple[str, str] | None] | None = None
    #: The states of the loops that are open, where rules run as steps.
    loops: Part[tuple[Any, ...]]

    def __init__(self, declared: Hooks, house: Effects) -> None:
        self.declared, self.house = declared, house
        self.house_rules: BySubject = {}
        self.traits: dict[str, BySubject] = {}
        self.statuses: dict[str, BySubject] = {}
        self.subjects: set[Subject] = set()
        #: The subjects of statuses' effects.
        self.held_subjects: set[Subject] = set()
        self.carriers: dict[Effects, Carrier] = {}
        #: The subjects of the effects that terrain and forces carry.
        self.placed_subjects: set[Subject] = set()
        #: The house rules that decide the battle, each with its side.
        self.wins: list[tuple[str, HouseRule]] = []
        #: The keys of the effects whose uses come back each round.
        self.each_round: tuple[str, ...] = ()
        #: The definitions of all this, as scenario data.
        self.written: dict[str, Any] = {}
        #: Whether which effects apply can depend on where the battle stands.
        self.reads_parts = False
        #: Whether some condition reads what changes in a battle.
        self.reads_facts = False

    def sided(self) -> list[Carrier]:
        """The pieces that can hold statuses."""
        return [carrier for effects, carrier in self.carriers.items() if effects.is_piece]

    def applying(self, p: Position, subject: Subject, act: Act, seat: str | None = None) -> tuple[Applying, ...]:
        """The effects on a roll or an event, or on the actor's statistic or action, whose conditions hold."""
        if not act.actor and seat:
            act = act._replace(actor=next((each for each in self.sided() if each.effects.name == seat), None))
        doer, sufferer = (act.actor, act.actors_gear), (act.target, act.targets_gear)
        found, in_groups = list[Applying](), self.hooks.acts_in_groups
        for against, (me, using), (other, _) in (False, doer, sufferer), (True, sufferer, doer):
            side = (me and me.effects.side_now(p)) or (None if against else seat)
            for owner, named in self._candidates(p, subject, me, using) if me or not against else ():
                member = self.carriers.get(owner) if in_groups and owner.is_piece else None
                applying = Applying(named, owner, member or me, other, side)
                if in_groups and any(each.named is named for each in found):
                    continue
                if named.effect.against is against and self._holds(p, applying, act):
                    found.append(applying)
        return tuple(found)

    def _candidates(
        self, p: Position, subject: Subject, me: Carrier | None, using: tuple[Carrier, ...]
    ) -> Iterator[tuple[Effects, Named]]:
        yield from ((self.house, named) for named in self.house_rules.get(subject, ()))
        if not me:
            return
        # Entering one place is no event for the others that the piece is in.
        is_placed = subject in self.placed_subjects and not any(each.effects.is_place for each in using)
        places = self.hooks.places_of(p, me) if is_placed else ()
        if subject == ("on", ROUND):  # A group that is a piece itself begins its round once, not once for each member.
            places = [place for place in places if not place.effects.is_piece]
        for each in dict.fromkeys((me, *using, *places)):
            effects = each.effects
            held = (self.statuses[status] for status, _ in effects.held(p)) if subject in self.held_subjects else ()
            for source in (*map(self.traits.__getitem__, effects.traits), *held):
                yield from ((effects, named) for named in source.get(subject, ()))

    def _holds(self, p: Position, applying: Applying, act: Act) -> bool:
        effect, me = applying.named.effect, applying.me
        if not effect.is_for(applying.seat) or dotted(applying.named.field) in act.chain:
            return False
        if effect.uses and applying.owner.used and dict(p[applying.owner.used]).get(applying.key, 0) >= effect.uses:
            return False
        if act.is_blind and not effect.against and (applying.is_limited or (effect.on and effect.to == "me")):
            return False
        if act.known_to and not self.is_known(p, applying, act, act.known_to):
            return False
        if effect.when and not self.conditions.holds(p, effect.when, Roles(me, applying.other, act)):
            return False
        return all(me and self.hooks.can_pay(p, me, cost, amount) for cost, amount in effect.cost.items())

    def audience(self, p: Position, applying: Applying) -> Audience:
        """Who may know whose effect it is. Anybody may know a house rule, but not that a hidden piece has used one."""
        holder = self.carriers.get(applying.owner) or (applying.me if applying.is_limited else None)
        return self.hooks.audience(p, holder) if holder else EVERYONE

    def is_known(self, p: Position, applying: Applying, act: Act, seat: str) -> bool:
        """Whether a seat could tell, from what it knows, that an effect applies."""
        effect = applying.named.effect
        # What a side can pay is its own affair, and a hidden piece may have used up a place's effect.
        if (effect.cost and self.sides.get(seat) != applying.seat) or (effect.uses and applying.owner.is_place):
            return False
        if not self.audience(p, applying).includes(seat):
            return False
        return not effect.when or self.conditions.is_known(
            p, effect.when, Roles(applying.me, applying.other, act), seat
        )

    def uses_by(self, p: Position, side: str) -> dict[str, dict[str, int]]:
        """How often a side has used each limited effect, under the name of the part that counts it."""
        counts = {each.used.name: dict(p[each.used]) for each in self.carriers if each.used and each.side == side}
        if house := self.house.used:
            counts[house.name] = {key: times for key, times in p[house] if key.partition(" ")[2] == side}
        return {name: used for name, used in counts.items() if used}

    def parts_with(self, uses: Mapping[str, Mapping[str, int]]) -> Iterator[tuple[Part[Used], Used]]:
        """The parts that count these uses, each with its value."""
        for each in self.house, *self.carriers:
            if each.used and each.used.name in uses:
                yield each.used, tuple(sorted(uses[each.used.name].items()))

    def foreseen(self, p: Position, roll: Roll[T], name: str, act: Act) -> Roll[T]:
        if ("roll", name) not in self.subjects or not self.carriers:
            return roll
        return altered(roll, [applying.named for applying in self.applying(p, ("roll", name), act)])

    def bearing_on(
        self,
        p: Position,
        effects: Effects,
        subject: Subject,
        on: Carrier | None,
        using: Using,
        readings: Mapping[str, object],
    ) -> Sequence[Named]:
        """The effects on a carrier's statistic, action or event, as they would apply now."""
        if subject not in self.subjects or effects not in self.carriers:
            return ()
        return [each.named for each in self.applying(p, subject, Act.of(self.carriers[effects], on, using, readings))]

    def fixed_changes(self, effects: Effects, stat: str, base: Any) -> tuple[Modifier, ...]:
        sources = self.house_rules, *map(self.traits.__getitem__, effects.traits)
        every = (named for source in sources for named in source.get(("stat", stat), ()))
        return self.changes([named for named in every if named.effect.is_for(effects.side)], base)

    @staticmethod
    def changes(effects: Sequence[Named], base: Any) -> tuple[Modifier, ...]:
        """The last value that is set stands, and all additions come on top of it."""
        settings = [Modifier(effect.set - base, name) for name, effect, _ in effects if effect.set is not None]
        return *settings[-1:], *(Modifier(effect.add, name) for name, effect, _ in effects if effect.add)
