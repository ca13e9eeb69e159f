"""How much one server will take. docs/browser.md states these."""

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
    #: For odds, advice, a campaign's turn, or a battle that the computer fights out.
    working_seconds: float = 90
    #: Jobs of one kind that may wait for a worker.
    queue: int = 32
    worker_bytes: int = 4_000_000_000
    #: How long a request for news is held open before it is told that there is none.
    waiting_seconds: float = 20
