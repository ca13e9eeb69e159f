"""Who is asking. A route learns its seat from the token alone, never from a parameter."""

import secrets
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from fracas.campaign.campaign import Campaign
from fracas.games.game import Game
from fracas.web.guard import address_of
from fracas.web.links import Chair, Kind, Room
from fracas.web.site import Site

_Credentials = HTTPAuthorizationCredentials | None
_token = HTTPBearer(scheme_name="token", description="What follows # in a seat's link", auto_error=False)
_key = HTTPBearer(scheme_name="key", description="What `fracas serve --host` prints", auto_error=False)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


@dataclass(frozen=True)
class Guest:
    site: Site
    room: Room
    token: str
    chair: Chair

    @property
    def seat(self) -> str | None:
        """As the library names it."""
        onlooker = Game.SPECTATOR if self.room.kind == "games" else Campaign.PUBLIC
        return {"gm": None, "spectator": onlooker, "seat": self.chair.name}[self.chair.role]

    @property
    def game(self) -> Game:
        return self.site.game(self.room)

    @property
    def campaign(self) -> Campaign:
        return self.site.campaign(self.room)

    def check_still_welcome(self) -> None:
        """A link may be revoked while its request is waiting for news."""
        _admit(self.site, self.room, self.token)


def _admit(site: Site, room: Room, token: str) -> Guest:
    if not (chair := site.links.chair_of(room, token)):
        cause = "this link is incomplete, or has been revoked; the game master can give you a new one"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, _CHALLENGE)
    return Guest(site, room, token, chair)


class Door:
    """Admits those with a link to a room of this kind, in one of these roles."""

    def __init__(self, kind: Kind, *roles: str, refusal: str = "") -> None:
        self._kind, self._roles, self._refusal = kind, roles, refusal

    def __call__(
        self, id: Annotated[str, Path()], site: TheSite, credentials: Annotated[_Credentials, Depends(_token)]
    ) -> Guest:
        guest = _admit(site, Room(self._kind, id), credentials.credentials if credentials else "")
        if self._roles and guest.chair.role not in self._roles:
            raise HTTPException(HTTPStatus.FORBIDDEN, self._refusal)
        return guest


def for_players(kind: Kind) -> Door:
    return Door(kind, "seat", "gm", refusal="spectators can only watch")


def for_the_gm(kind: Kind) -> Door:
    return Door(kind, "gm", refusal="only the game master can do that")


async def _host(request: Request, site: TheSite, credentials: Annotated[_Credentials, Depends(_key)]) -> Site:
    given = credentials.credentials if credentials else ""
    if site.key and not secrets.compare_digest(given.encode(), site.key.encode()):
        cause = "starting a game here takes the key that `fracas serve` printed"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, _CHALLENGE)
    site.openings.spend(address_of(request.scope))
    return site


#: The site, for somebody who may start a game in it.
AsHost = Annotated[Site, Depends(_host)]
AtGame = Annotated[Guest, Depends(Door("games"))]
Playing = Annotated[Guest, Depends(for_players("games"))]
RunningGame = Annotated[Guest, Depends(for_the_gm("games"))]
AtCampaign = Annotated[Guest, Depends(Door("campaigns"))]
Commanding = Annotated[Guest, Depends(for_players("campaigns"))]
RunningCampaign = Annotated[Guest, Depends(for_the_gm("campaigns"))]
