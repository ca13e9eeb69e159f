"""A room in one line for each chair, with its news. Each is built from what that chair may know."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from fracas.engine import words
from fracas.fan_council_campaign.campaign import Campaign
from fracas.games.game import Game
from fracas.games.telling import waited_for
from fracas.web.jobs.playing import awaits_advisor
from fracas.web.links import Chair, Role, chairs_for

_SECONDS_OF_WARNING = 86_400


class Status(BaseModel):
    title: str
    role: Role
    seat: str | None
    status: str = Field(description="Whose turn it is, as far as you may know")
    your_turn: bool
    over: bool = False
    due: datetime | None = Field(default=None, description="When the turn resolves by itself")


@dataclass(frozen=True)
class Overview:
    statuses: dict[Chair, Status]
    #: Sentences, by keys that stay the same for as long as they tell of the same thing.
    news: dict[Chair, dict[str, str]]
    awaits_advisor: bool = False

    def news_for(self, chair: Chair, now: float) -> dict[str, str]:
        news, status = self.news.get(chair, {}), self.statuses.get(chair)
        due = status.due if status and status.your_turn and chair.name else None
        if due and due.timestamp() - now < _SECONDS_OF_WARNING:
            return news | {f"due {due}": f"The deadline is near: {due:%d %B, %H:%M} UTC."}
        return news


def overview_of(saved: Game | Campaign) -> Overview:
    if isinstance(saved, Game):
        with saved.held_still():
            told = {chair: _in_a_game(saved, chair) for chair in chairs_for(saved.seats)}
            is_awaited = awaits_advisor(saved)
    else:
        told, is_awaited = _in_a_campaign(saved), False
    return Overview({chair: told[chair][0] for chair in told}, {chair: told[chair][1] for chair in told}, is_awaited)


def _status(title: str, chair: Chair, text: str, your_turn: bool) -> Status:
    return Status(title=title, role=chair.role, seat=chair.name or None, status=text, your_turn=your_turn)


def _in_a_game(game: Game, chair: Chair) -> tuple[Status, dict[str, str]]:
    seat = chair.seat(Game.SPECTATOR)
    if game.over:
        status = _status(game.title, chair, f"Finished. {game.result(seat)}", False).model_copy(update={"over": True})
        return status, {"over": "The battle is over, and its report is out."}
    if game.outdated:
        return _status(game.title, chair, "It cannot be played on under today's rules", False), {}
    waiting, request, news = game.waiting_as_seen_by(seat), game.undo_request, {}
    if seat in waiting and game.players.get(chair.name, "person") != "advisor":
        news[f"question {game.revision(seat)}"] = "It is your turn."
    if request and seat in request.waiting_for:
        news[f"undo {request.seat}"] = "A player asks to take a move back."
    text = "Your turn" if news else f"Waiting for {waited_for(waiting)}"
    return _status(game.title, chair, text, bool(news)), news


def _in_a_campaign(campaign: Campaign) -> dict[Chair, tuple[Status, dict[str, str]]]:
    title, turn, begun, absent, due = campaign.title, campaign.turn, campaign.begun, campaign.absent, campaign.due
    report = {f"report {last}": f"The report of turn {last} is out." for last in campaign.resolved[-1:]}
    waiting, told = campaign.waiting_for, {}
    for chair in chairs_for(campaign.factions):
        seat = chair.seat(Campaign.PUBLIC)
        asked = campaign.pending(seat) if seat in waiting else []
        tasks = {f"question {question.id}": "You have a question to answer." for question in asked}
        if seat in absent and not begun:
            tasks[f"orders {turn}"] = f"Your orders for turn {turn} are wanted."
        if seat is None and not (waiting if begun else absent):
            tasks[f"resolve {turn} {begun}"] = f"Turn {turn} is ready for you to {'finish' if begun else 'resolve'}."
        late = [name for name in campaign.factions_known(seat) if name in absent]
        state = "being resolved" if begun else f"waiting for {words(late) if late else 'the game master'}"
        status = _status(title, chair, f"Turn {turn}: {'your turn' if tasks else state}", bool(tasks))
        status.due = due.time if due else None
        told[chair] = status, report | tasks
    return told
