"""Where messages may go. The server's keeper writes each address, and a player fills in one blank.

A player never gives an address, since Apprise reads far more than a host from one: `?smtp=` names another server,
`?template=` and `?pgppub=` read files, `?attach=` fetches, and `ntfy://NAME` is a host or a topic by what follows it.
"""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from fracas.errors import BadInput, Fault, unknown
from fracas.files.documents import parse_document
from fracas.files.text import MAX_FILE_BYTES, read_bytes

if TYPE_CHECKING:
    from apprise import Apprise


class Blank(NamedTuple):
    #: Its first group goes into the address.
    pattern: str
    wanted: str


_BLANKS = {
    "topic": Blank(r"([\w-]{1,64})", "a topic: up to 64 letters, digits, - and _"),
    # Apprise would read what stands before an apostrophe as a name, and write to the rest.
    "email": Blank(r"(\w[\w.+-]{0,63}@(?:[a-zA-Z0-9-]{1,63}\.){1,8}[a-zA-Z]{2,24})", "an e-mail address"),
    "webhook": Blank(
        r"(?:https://(?:\w+\.)?discord(?:app)?\.com/api/webhooks/)?(\d{1,30}/[\w-]{1,120})/?", "a Discord webhook's URL"
    ),
}
#: The blank ends the path, after a host. Discord's addresses have no host: Apprise knows it.
_TEMPLATE = re.compile(
    r"(?:\w+://[^/\\?#{}\s]+/(?:[^?#{}\s]*/)?\{(topic|email)\}|discord://\{(webhook)\})(?:\?[^{}]*)?"
)


@dataclass(frozen=True)
class Channels:
    #: By the name that players see. They may hold passwords.
    templates: Mapping[str, str] = field(default_factory=dict, repr=False)
    #: Seconds for which news must stand before it is sent, so that those who are at the table get no messages.
    wait: float = 60

    @classmethod
    def read(cls, path: Path) -> "Channels":
        """With no file, there are none."""
        if not path.exists():
            return cls()
        data = dict(parse_document(read_bytes(path), str(path), MAX_FILE_BYTES).data)
        templates, wait = data.pop("channels", {}), data.pop("wait", cls.wait)
        faults = [Fault(unknown("key", key, ("channels", "wait"))) for key in data]
        if type(wait) not in (int, float) or not 0 <= wait <= 86_400:
            faults.append(Fault("should be a number of seconds, from 0 to 86400", ("wait",)))
        if not isinstance(templates, dict):
            faults.append(Fault("should be a table of names and addresses", ("channels",)))
        else:
            faults += [Fault(flaw, ("channels", name)) for name in templates if (flaw := _flaw(templates[name]))]
        if faults:
            raise BadInput(*(fault._replace(file=str(path)) for fault in faults))
        return cls(templates, wait)

    def wanted(self) -> dict[str, str]:
        """What each asks of a player."""
        return {name: _BLANKS[_blank_in(template)].wanted for name, template in self.templates.items()}

    def address(self, channel: str, recipient: str) -> str:
        if not self.templates:
            raise BadInput("this server sends no messages; its keeper can allow some")
        if channel not in self.templates:
            raise BadInput(Fault(unknown("channel", channel, self.templates), ("channel",)))
        blank = _blank_in(template := self.templates[channel])
        if not (filled := re.fullmatch(_BLANKS[blank].pattern, recipient.strip(), re.ASCII)):
            raise BadInput(Fault(f"should be {_BLANKS[blank].wanted}", ("to",)))
        return template.replace(f"{{{blank}}}", quote(filled[1]))


def _blank_in(template: object) -> str:
    found = _TEMPLATE.fullmatch(str(template))
    return found[1] or found[2] if found else ""


def _flaw(template: object) -> str:
    """It never quotes the address."""
    if not _blank_in(template):
        return (
            "should be discord://{webhook}, or an Apprise address with a host whose path ends in /{topic} or /{email}"
        )
    samples = {"topic": "topic", "email": "player@example.org", "webhook": "1/token"}
    return "" if _sender(str(template).format(**samples)) else "is not an address that Apprise can use"


def _sender(address: str) -> "Apprise":
    from apprise import Apprise, AppriseAsset  # It is large, and most servers never need it.

    logging.getLogger("apprise").disabled = True  # It would log addresses, and what their servers answer.
    return Apprise(address, asset=AppriseAsset(http_redirects=False, async_mode=False))


def send(address: str, title: str, text: str) -> None:
    if not _sender(address).notify(text, title, body_format="text"):
        raise BadInput("the message was not taken")
