"""Combat, hex by hex: which operations there are, and who is in each (FC-107 to FC-109, FC-113, FC-114)."""

from collections.abc import Iterator

from fracas.campaign.orders import ATTACKS, RAIDS, RESERVES, SUPPORT, Command, Order
from fracas.campaign.pieces import Invasion
from fracas.campaign.rules import guerillas, wrecks
from fracas.campaign.rules.aftermath import fall_back
from fracas.campaign.rules.attacks import Attack, launch
from fracas.campaign.rules.forces import is_exposed, land_withdrawals, standing_order, strength
from fracas.campaign.rules.movement import lapse_blockades
from fracas.campaign.rules.special_operations import stand_down
from fracas.campaign.terms import Stance
from fracas.campaign.turn import Turn
from fracas.engine import EVERYONE
from fracas.rulesets.fan_council.terms import GROUND_TYPES, MISSIONS_IN_FIGHTS, UnitType
from fracas.rulesets.fan_council.terms import Order as Operation


def fight_everywhere(t: Turn) -> None:
    guerillas.go_to_ground(t)
    for order in t.given(*RESERVES, *SUPPORT, *MISSIONS_IN_FIGHTS, Operation.TOKEN_STRIKE):
        t.at_hand.setdefault(order.hex, []).append(order)
    by_hex: dict[str, list[Attack]] = {}
    for attack in (*_ordered(t), *_hunts(t)):
        by_hex.setdefault(attack.hex, []).append(attack)
    invasions, t.world.invasions = t.world.invasions, []
    for invasion in invasions:
        _resume(t, invasion, by_hex.setdefault(invasion.hex, []))
    t.at_once((_in_sequence(_coordinated(t, attacks)) for _, attacks in sorted(by_hex.items())), _fight_in_hex)
    with t.heard_by(lambda: EVERYONE):
        t.subheading("FC-113", "After the fighting")
    for order in t.given(Operation.SCUTTLE_WRECK):
        wrecks.scuttle(t, order)
    stand_down(t)
    invading = {name for invasion in t.world.invasions for name in invasion.units}
    for order in t.given(*SUPPORT):
        if order.path and order.unit not in invading and t.world.units[order.unit].stance == Stance.OPEN:
            fall_back(t, order.hex, [order.unit])
    land_withdrawals(t)
    lapse_blockades(t)
    _seize_stockpiles(t)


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
        packs.setdefault((order.faction, order.target), []).append(order)
    for (faction, name), orders in packs.items():
        quarry = t.world.units.get(name)
        there = [order for order in orders if quarry and t.world.units[order.unit].hex == quarry.hex]
        if not quarry or not quarry.exists or quarry.stance in (Stance.GUERILLA, Stance.CASTLE) or quarry.is_hulk:
            there = []
        for order in orders:
            if order not in there:
                t.cancel(order, "FC-109", "the quarry is not there")
        if quarry and there:
            on_the_ground = quarry.type in (*GROUND_TYPES, UnitType.STOCKPILE, UnitType.MARINES)
            kind = Operation.BATTLE if on_the_ground else Operation.NAVAL_ENGAGEMENT
            yield Attack(kind, quarry.hex, faction, there, [order.unit for order in there], quarry=name)


def _resume(t: Turn, invasion: Invasion, attacks: list[Attack]) -> None:
    """It goes on by itself, with those who have no other orders (FC-114)."""
    here = t.units_at(invasion.hex)
    names = invasion.units or [
        name for name, unit in here.items() if unit.faction == invasion.attacker and not unit.is_team
    ]
    staying = [n for n in names if n in here and standing_order(t, n) is None and is_exposed(t, n, here[n])]
    same = (attack for attack in attacks if (attack.kind, attack.faction) == (Operation.INVASION, invasion.attacker))
    if (attack := next(same, None)) is None:
        if not strength((here[name] for name in staying), GROUND_TYPES):
            where = t.world.label(invasion.hex)
            return t.post((invasion.attacker, invasion.defender), "FC-114", f"The invasion of {where} is given up")
        attacks.append(attack := Attack(Operation.INVASION, invasion.hex, invasion.attacker))
    attack.units, attack.resumed = [*attack.units, *staying], invasion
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
    leader = next((attack for attack in group if attack.resumed), None) or max(
        agreed or group, key=lambda attack: strength(t.world.units[name] for name in attack.units)
    )
    for attack in group:
        if attack is not leader:
            leader.orders += attack.orders
            leader.units += attack.units
    return leader


def _in_sequence(attacks: list[Attack]) -> list[Attack]:
    """Raids go first, then by the attacker's name (FC-R111). A planned engagement must follow its recon (FC-113)."""
    late = (Operation.PLANNED_NAVAL_ENGAGEMENT, Operation.TOKEN_STRIKE)
    return sorted(attacks, key=lambda a: (a.kind not in RAIDS, a.kind in late, a.faction, a.kind, a.quarry))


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
