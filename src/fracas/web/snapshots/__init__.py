"""A room as one guest sees it now. The API and the pages are both built from these, and from nothing else."""

from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.game import Game
from fracas.games.questions import Stale
from fracas.web.links import Chair
from fracas.web.snapshots.campaign import campaign_state
from fracas.web.snapshots.game import game_state


def check_tag(saved: Game | Campaign, chair: Chair, tag: str) -> None:
    """Refuse a request from a form that was filled in before the last change that its sender can see."""
    state = game_state(saved, chair) if isinstance(saved, Game) else campaign_state(saved, chair)
    if state.tag != tag:
        raise Stale("play has moved on since that was asked for, so nothing was done")
