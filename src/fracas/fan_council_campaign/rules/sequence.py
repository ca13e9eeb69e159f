"""The turn, in the order that FC-R107 gives it."""

from collections.abc import Mapping

from fracas.errors import Fault
from fracas.fan_council_campaign.orders.computer import computer_orders
from fracas.fan_council_campaign.orders.order import MISSIONS, RESERVES, TAKE_NO_TIME, Operation
from fracas.fan_council_campaign.orders.review import review_sheet
from fracas.fan_council_campaign.orders.sheets import Rows, rows_of
from fracas.fan_council_campaign.rules import communications, diplomacy, regrouping, timers
from fracas.fan_council_campaign.rules.covert import intelligence, secrecy, special_operations
from fracas.fan_council_campaign.rules.economy import construction, income, infections, laboratories, research
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.rules.war import combat, havoc, movement, pirates
from fracas.fan_council_campaign.world.pieces import Unit


def play(t: Turn, sheets: Mapping[str, Rows]) -> None:
    """Changes the turn's world into the next turn's. Raises `Waiting` where a person must first decide."""
    old_map = timers.survey(t.world)
    t.section("Orders")
    validate(t, sheets)
    regrouping.regroup(t)
    copies = timers.keep_copies(t)
    diplomacy.spend(t)

    t.section("Diplomacy")
    communications.interdict(t)
    diplomacy.deal(t)

    t.section("Intelligence")
    intelligence.gather(t)

    t.section("Movement")
    movement.move(t)

    t.section("Special operations")
    special_operations.operate(t)

    t.section("Combat")
    combat.fight_everywhere(t)
    secrecy.take_off(t)

    t.section("Infections and the Horrors of War")
    infections.run_their_course(t)
    havoc.face_the_horrors(t)

    t.section("Construction and research")
    construction.construct(t)
    research.research(t)
    laboratories.experiment(t)

    t.section("Pirates")
    pirates.plunder(t)

    t.section("Income and timers")
    income.collect(t)
    timers.close(t)

    t.section("The map")
    timers.publish(t, old_map, copies)


def validate(t: Turn, sheets: Mapping[str, Rows]) -> None:
    """Sheets are taken by the faction's name, so the order in which they came changes nothing.

    Each was legal when it came, but the game master may since have corrected the campaign.
    """
    world = t.world
    forces: dict[str, dict[str, Unit]] = {name: {} for name in world.factions}
    for name, unit in world.units.items():
        if unit.exists:
            forces[unit.faction][name] = unit
    for name in sorted(world.factions):
        rows = sheets.get(name)
        if rows is None and world.factions[name].computer:
            rows, _ = rows_of(computer_orders(world, name, forces[name]), "")
            t.inform(name, "FC-R107", f"{name} has sent no sheet, so the computer writes its orders")
        elif rows is None and world.has_a_player(name):
            t.inform(name, "FC-R107", f"{name} has sent no sheet, so it stands and defends")
        review = review_sheet(world, name, rows or [], forces[name], rehearse=False)
        t.take(review.orders)
        with t.among(name):
            for fault in review.faults:
                t.skip(fault.rule or "FC-R107", text := f"{name}, row {fault.line} can no longer stand: {fault.cause}")
                t.passed_over.append(Fault(text, rule=fault.rule))
    for order in t.orders:
        on_the_side = order.kind in (Operation.TOKEN_STRIKE, *MISSIONS) and order.unit in t.order_of
        if order.unit and order.kind not in TAKE_NO_TIME and (order.path or not on_the_side):
            t.order_of[order.unit] = order
        if order.path and order.kind not in RESERVES:
            t.bound_for.setdefault(order.path[-1], []).append(order)
