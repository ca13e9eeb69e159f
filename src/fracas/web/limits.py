"""How much one server will take. docs/server.md states these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    request_bytes: int = 12_000_000
    #: For each address: how many requests may come at once, and how many a second after that.
    request_burst: int = 600
    requests_a_second: float = 100
    #: New games and campaigns, for each address.
    openings_an_hour: int = 120
    #: Games and campaigns in the data folder.
    rooms: int = 2_000
    #: For reading a scenario or a sheet.
    reading_seconds: float = 20
    #: For anything else: a move, a page, odds, advice, a campaign's turn.
    working_seconds: float = 90
    #: For delivering one message.
    sending_seconds: float = 30
    #: Odds, advice or files to read that may wait for a worker.
    queue: int = 32
    #: Requests that may wait for one busy game or campaign.
    room_queue: int = 500
    #: Games and campaigns that can be busy at once before another has to wait.
    busy_rooms: int = 32
    worker_bytes: int = 4_000_000_000
    #: How long a request for news is held open before it is told that there is none.
    waiting_seconds: float = 20
    #: How long a deleted game or campaign can be brought back.
    days_in_the_bin: int = 7
