"""VIPs hurt, killed or taken (FC-121)."""

from fracas.engine import counted
from fracas.fan_council_campaign.rules.turn import Turn, choice
from fracas.fan_council_campaign.world.pieces import Vip
from fracas.fan_council_campaign.world.terms import Fate


def whereabouts(t: Turn, vip: Vip) -> str:
    return t.world.units[vip.unit].hex if vip.unit and t.is_own(vip.unit, vip.faction) else vip.hex


def vips_at(t: Turn, where: str) -> dict[str, Vip]:
    return {name: vip for name, vip in t.world.vips.items() if vip.fate == Fate.FREE and whereabouts(t, vip) == where}


def lose_vips(t: Turn, scope: str, where: str, faction: str, enemy: str, lost: int, captured: int) -> None:
    """A fight's casualties, which their own side chooses. With no VIP there, a nameless officer falls (FC-11)."""
    for number in range(lost):
        if present := {name: name for name, vip in vips_at(t, where).items() if vip.faction == faction}:
            decision = choice("FC-121", faction, "Which of your VIPs is lost?", present)
            name = t.put(f"{scope}/vip/{faction}/{number}", decision, where) if len(present) > 1 else min(present)
            remove(t, name, enemy if number < captured else None)
            t.inform(enemy, "FC-121", f"{name} is {'captured' if number < captured else 'killed'}")


def remove(t: Turn, name: str, captor: str | None) -> None:
    vip = t.world.vips[name]
    vip.hex, vip.unit = whereabouts(t, vip), None
    vip.fate, vip.held_by = (Fate.CAPTIVE, captor) if captor in t.world.factions else (Fate.DEAD, None)
    t.confide(vip.faction, "FC-121", f"{name} is {'taken captive' if vip.held_by else 'killed'} at {vip.hex}")


def injure(t: Turn, name: str, turns: int) -> None:
    vip = t.world.vips[name]
    vip.out_until = max(vip.out_until, t.number + turns)
    t.inform(vip.faction, "FC-121", f"{name} is injured, and out of action for {counted(turns, 'turn')}")
