"""Research points (FC-R113), and the teams that spoil or steal them (FC-121)."""

from fracas.fan_council_campaign.orders.checks.industry import barrier_to_research
from fracas.fan_council_campaign.orders.order import Command, Order
from fracas.fan_council_campaign.rules.turn import Turn
from fracas.fan_council_campaign.world.pieces import Project
from fracas.fan_council_campaign.world.terms import Facility
from fracas.rulesets.fan_council.rules.attempts import STOLEN_RESEARCH_ROW
from fracas.rulesets.fan_council.rules.state import Report

TAPPED_ROW = 13


def disrupt_research(t: Turn, order: Order, report: Report) -> None:
    place, thief = t.world.hexes[order.hex], t.world.factions[order.faction]
    if report.row < STOLEN_RESEARCH_ROW:
        place.research_spoilt, place.research_tapped_by = True, order.faction if report.row == TAPPED_ROW else None
        return
    if not (owner := t.world.factions.get(place.owner or "")):
        return
    name = next((o.item for o in t.given(Command.RESEARCH) if o.facility == order.hex), place.project) or ""
    project = owner.research.get(name, Project())
    unknown = [technology for technology in owner.technologies if technology not in thief.technologies]
    if report.technology_stolen and unknown:
        thief.technologies.append(stolen := t.pick(unknown, "FC-121", "The technology"))
        t.inform(order.faction, "FC-121", f"{order.unit} brings home {stolen}")
    else:
        thief.sp += project.sp
        t.inform(order.faction, "FC-121", f"{order.unit} brings home {project.sp} SP")
    if project.sp:
        project.sp //= 2
        t.inform(place.owner, "FC-121", f"Half of the work on {name} is lost; {project.sp} SP are left")


def research(t: Turn) -> None:
    industry = t.world.options.industry
    at_work: dict[tuple[str, str], list[str]] = {}
    # Where only one PF can go on, it is one that had the project already.
    for order in sorted(t.given(Command.RESEARCH), key=lambda order: t.world.at(order.facility).project != order.item):
        partners = at_work.setdefault((order.faction, order.item), [])
        faction, place = t.world.factions[order.faction], t.world.at(order.facility)
        if order.item in faction.technologies:
            t.cancel(order, "FC-R113", "the project is finished", refund=True)
        elif t.still_works(order, order.facility, Facility.PF):
            if t.is_barred(order, barrier_to_research(t.routes, order, partners)):
                continue
            partners.append(order.facility)
            place.project = order.item
            project = faction.research.setdefault(order.item, Project())
            project.sp, faction.sp = project.sp + faction.sp + _output(t, order), 0
            needs = project.needs or industry.project_sp
            progress = f"{order.item}: {min(needs, project.sp)} of {needs} SP"
            t.inform(order.faction, "FC-R113", progress + ", and finished" * (project.sp >= needs))
            if project.sp >= needs:
                faction.technologies.append(order.item)
                del faction.research[order.item]


def _output(t: Turn, order: Order) -> int:
    place, sp = t.world.at(order.facility), t.world.options.industry.sp
    if not place.research_spoilt:
        return sp
    t.inform(order.faction, "FC-121", f"The PF at {order.facility} has been tampered with, and makes no SP")
    if place.research_tapped_by:
        t.world.factions[place.research_tapped_by].sp += sp
        t.inform(place.research_tapped_by, "FC-121", f"{sp} SP come in from the PF at {order.facility}")
    place.research_spoilt, place.research_tapped_by = False, None
    return 0
