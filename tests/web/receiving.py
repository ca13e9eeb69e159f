"""Somewhere on this machine for a server's messages to go."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.web.serving import eventually, ok


class Receiver(ThreadingHTTPServer):
    #: What it answers. It keeps only the messages that it takes.
    status = 200

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.paths, self.messages, self.unread = [], [], []
        self.gate = threading.Event()
        self.gate.set()

    def allow_in(self, folder, wait=0):
        folder.mkdir(exist_ok=True)
        address = f"json://127.0.0.1:{self.server_port}/club-password/{{topic}}"
        (folder / "notify.toml").write_text(f'wait = {wait}\nchannels.hook = "{address}"')

    def next(self, topic=None, holding=""):
        """The first unread message of that kind, once there is one."""

        def find():
            return next((m for m in self.unread if topic in (None, m["topic"]) and holding in m["message"]), None)

        self.unread.remove(message := eventually(find))
        return message


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        self.server.gate.wait()
        if (status := self.server.status) == 200:
            message["topic"] = self.path.rpartition("/")[2]
            self.server.messages.append(message)
            self.server.unread.append(message)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *what):
        pass


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.05,)).start()
        try:
            yield receiver
        finally:
            receiver.gate.set()
            receiver.shutdown()


def subscribe(table, *seats):
    for seat in seats:
        ok(table[seat].post("/notifications", channel="hook", to=seat))
