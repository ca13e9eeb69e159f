"""Combat, hex by hex: which operations there are, and who is in each (FC-107 to FC-109, FC-113, FC-114)."""

from collections.abc import Iterator

from fracas.engine import EVERYONE
from fracas.fan_council_campaign.orders.checks.marches import crossed
from fracas.fan_council_campaign.orders.order import ATTACKS, RESERVES, SUPPORT, Command, Operation, Order
from fracas.fan_council_campaign.rules.covert import special_operations
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war import guerillas, reserves, wrecks
from fracas.fan_council_campaign.rules.war.attacks import Attack, give_up, launch
from fracas.fan_council_campaign.rules.war.forces import is_exposed, lapse_blockade, standing_order, strength
from fracas.fan_council_campaign.rules.war.movement import Convoy, comes_to_fight_the_blockade, notice_of
from fracas.fan_council_campaign.rules.war.spoils import claim_wrecks, end_the_fighting
from fracas.fan_council_campaign.rules.war.withdrawals import fall_back
from fracas.fan_council_campaign.world.pieces import Invasion
from fracas.fan_council_campaign.world.terms import Stance
from fracas.rulesets.fan_council.rules.terms import GROUND_TYPES, MISSIONS_IN_FIGHTS, RAIDS, UnitOrder, UnitType

#: The stages of a hex's fighting, each with its operations in the order that one attacker makes them (FC-R120).
_STAGES = (
    tuple(kind for kind in RAIDS if kind != Operation.PLANNED_NAVAL_ENGAGEMENT),
    (Operation.PLANNED_NAVAL_ENGAGEMENT,),
    (Operation.NAVAL_ENGAGEMENT, Operation.BLOCKADE, Operation.BREAK_INTERDICTION, Operation.COMMERCE_DISRUPTION),
    (Operation.BATTLE, Operation.TRIAL, Operation.INVASION),
    (Operation.CASTLE_ASSAULT, Operation.GUERILLA_HUNT),
    (Operation.TOKEN_STRIKE,),
)
_PLACES = {kind: (stage, place) for stage, kinds in enumerate(_STAGES) for place, kind in enumerate(kinds)}
#: The orders under which an invader that stays where it is fights on.
_FIGHTS_ON = (Operation.TOKEN_STRIKE, Command.SCATTER, UnitOrder.DEFENSE)


def fight_everywhere(t: Turn) -> None:
    _come_down_from_orbit(t)
    guerillas.go_to_ground(t)
    for order in t.given(*RESERVES, *SUPPORT, *MISSIONS_IN_FIGHTS, Operation.TOKEN_STRIKE, Operation.NAVAL_ENGAGEMENT):
        t.at_hand.setdefault(order.hex, []).append(order)
    by_hex: dict[str, list[Attack]] = {}
    for attack in (*_ordered(t), *_hunts(t)):
        by_hex.setdefault(attack.hex, []).append(attack)
    invasions, t.world.invasions = t.world.invasions, []
    for invasion in invasions:
        _resume(t, invasion, by_hex.setdefault(invasion.hex, []))
    sequences = [_in_sequence(t, _coordinated(t, attacks)) for _, attacks in sorted(by_hex.items())]
    t.at_once(sequences, _fight_in_hex)
    with t.heard_by(lambda: EVERYONE):
        t.subheading("FC-113", "After the fighting")
    claim_wrecks(t)
    for order in t.given(Operation.SCUTTLE_WRECK):
        wrecks.scuttle(t, order)
    special_operations.stand_down(t)
    _send_visitors_home(t, [attack for attacks in sequences for attack in attacks])
    reserves.stand_down(t)
    end_the_fighting(t)
    for name in t.world.hexes:
        lapse_blockade(t, name)
    _seize_stockpiles(t)


def _come_down_from_orbit(t: Turn) -> None:
    """Over a friendly world there is nobody to keep it up there."""
    for unit in t.world.units.values():
        if unit.stance == Stance.ORBIT and t.world.are_friends(unit.faction, t.world.at(unit.hex).owner):
            unit.stance = Stance.OPEN


def _send_visitors_home(t: Turn, attacks: list[Attack]) -> None:
    """Only an invasion, a blockade or a breakthrough lets a force that came to fight stay in another's hex."""
    invading = {name for invasion in t.world.invasions for name in invasion.units}
    visitors = [(a.hex, name) for a in attacks if a.kind == Operation.NAVAL_ENGAGEMENT for name in a.units]
    for name, order in t.order_of.items():
        on_an_errand = order.kind in (*SUPPORT, Operation.SCUTTLE_WRECK, Operation.TOKEN_STRIKE)
        if order.path and (on_an_errand or comes_to_fight_the_blockade(t, order)):
            visitors.append((order.hex, name))
    for order in t.given(*SUPPORT):
        if order.unit not in t.unit_rounds and t.routes.hostile_space_on(order.faction, [order.hex]):
            t.cancel(order, "FC-R120", "its side makes no attack there for it to support")
    for where, name in visitors:
        if name not in invading and t.world.units[name].stance == Stance.OPEN:
            fall_back(t, where, [name])


def _ordered(t: Turn) -> list[Attack]:
    """Each attacking order is one operation, however many rows give it (FC-R111)."""
    attacks: dict[tuple[str, str, Operation], Attack] = {}
    for order in t.given(*(kind for kind in ATTACKS if kind != Operation.SCUTTLE_WRECK)):
        key = order.hex, order.faction, Operation(order.kind)
        attack = attacks.setdefault(key, Attack(key[2], order.hex, order.faction))
        attack.orders.append(order)
        attack.units += [order.unit] * (order.unit not in attack.units)
    return list(attacks.values())


def _hunts(t: Turn) -> Iterator[Attack]:
    """Hunters who find their quarry force a fight on it (FC-109)."""
    packs: dict[tuple[str, str], list[Order]] = {}
    for order in t.given(Command.HUNTING):
        packs.setdefault((order.faction, order.quarry), []).append(order)
    for (faction, name), orders in packs.items():
        quarry = t.world.units.get(name)
        there = [order for order in orders if quarry and t.world.units[order.unit].hex == quarry.hex]
        if not quarry or not quarry.exists or quarry.is_hiding or quarry.is_hulk:
            there = []
        for order in orders:
            if order not in there:
                _miss_the_quarry(t, order)
        if quarry and there:
            on_the_ground = quarry.type in (*GROUND_TYPES, UnitType.STOCKPILE, UnitType.MARINES)
            kind = Operation.BATTLE if on_the_ground else Operation.NAVAL_ENGAGEMENT
            yield Attack(kind, quarry.hex, faction, there, [order.unit for order in there], quarry=name)


def _miss_the_quarry(t: Turn, order: Order) -> None:
    """Hunters who come to another's hex and start no fight are seen there, as any other movers are (FC-110)."""
    where = t.world.units[order.unit].hex
    is_undeclared = order.path and where not in crossed(t.routes, order, t.origins[order.unit])[1:]
    if is_undeclared and not order.unseen and (owner := t.routes.foreign_owner(order.faction, where)):
        t.post((owner, order.faction), "FC-110", notice_of(t, Convoy([order], t.origins[order.unit]), where))
    t.cancel(order, "FC-109", "the quarry is not there")


def _resume(t: Turn, invasion: Invasion, attacks: list[Attack]) -> None:
    """It goes on by itself, with those who have no other orders (FC-114)."""
    here = t.units_at(invasion.hex)
    names = invasion.units or [n for n, unit in here.items() if unit.faction == invasion.attacker and not unit.is_team]
    orders = {name: standing_order(t, name) for name in names if name in here and is_exposed(t, name, here[name])}
    staying = {name: order for name, order in orders.items() if not order or order.kind in _FIGHTS_ON}
    same = (attack for attack in attacks if (attack.kind, attack.faction) == (Operation.INVASION, invasion.attacker))
    owner = t.world.at(invasion.hex).owner
    if owner != invasion.defender and owner != invasion.attacker and t.world.are_friends(invasion.attacker, owner):
        return give_up(t, invasion)
    if (attack := next(same, None)) is None:
        if not strength((here[name] for name in staying), GROUND_TYPES):
            return give_up(t, invasion)
        attacks.append(attack := Attack(Operation.INVASION, invasion.hex, invasion.attacker))
    attack.units, attack.resumed = [*attack.units, *staying], invasion
    attack.orders += [order for order in staying.values() if order and order.kind != Operation.TOKEN_STRIKE]
    return None


def _coordinated(t: Turn, attacks: list[Attack]) -> list[Attack]:
    """Allies who both ask to act jointly are one side. The largest force commands, unless they agree otherwise."""
    merged: list[list[Attack]] = []
    for attack in attacks:
        if group := next((group for group in merged if all(_act_together(t, attack, other) for other in group)), None):
            group.append(attack)
        else:
            merged.append([attack])
    return [_under_one_command(t, group) if group[1:] else group[0] for group in merged]


def _act_together(t: Turn, one: Attack, other: Attack) -> bool:
    willing = one.is_joint and other.is_joint and t.world.are_friends(one.faction, other.faction)
    return willing and one.kind == other.kind and one.kind not in RAIDS


def _under_one_command(t: Turn, group: list[Attack]) -> Attack:
    """FC-114."""
    named = {attack.option("commander") for attack in group} - {None}
    agreed = [attack for attack in group if named == {attack.faction}]
    largest = max(agreed or group, key=lambda attack: strength(t.world.units[name] for name in attack.units))
    leader = next((attack for attack in group if attack.resumed), largest)
    for attack in group:
        if attack is not leader:
            leader.orders += attack.orders
            leader.units += attack.units
    return leader


def _in_sequence(t: Turn, attacks: list[Attack]) -> list[Attack]:
    """Stage by stage, an invasion that is under way first, and then by the attacker's name (FC-R120)."""

    def precedence(attack: Attack) -> tuple[int, bool, str, int, str]:
        stage, place = _PLACES[attack.kind]
        return stage, not attack.resumed, attack.side(t), place, attack.scope(t)

    return sorted(attacks, key=precedence)


def _fight_in_hex(t: Turn, attacks: list[Attack]) -> None:
    for attack in attacks:
        launch(t, attack)


def _seize_stockpiles(t: Turn) -> None:
    """One with no friend in its hex surrenders to an enemy who is there (FC-48, FC-115)."""
    for name, pile in list(t.world.units.items()):
        if pile.type == UnitType.STOCKPILE and pile.exists:
            forces = [u for u in t.units_at(pile.hex).values() if u.fp and not u.is_team and not u.is_hulk]
            if forces and not any(t.world.are_friends(pile.faction, unit.faction) for unit in forces):
                captor = max(forces, key=lambda unit: unit.fp).faction
                t.post((pile.faction, captor), "FC-115", f"{name} {pile.marks} is alone, and surrenders to {captor}")
                t.books.hand_over(name, captor, "FC-115", "surrendered")
