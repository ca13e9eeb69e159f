"""A person at a real terminal."""

import os
import re
import select
import signal
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

# A shell's background job ignores Ctrl-C, and so would its children.
_HEEDING_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
FRACAS = [sys.executable, "-c", f"{_HEEDING_CTRL_C}; import sys; from fracas.cli import main; sys.exit(main())"]
CLEAR_SCREEN = "\x1b[2J"

_PROMPT = re.compile(r"(> |press Enter\. |Press Enter[^\n]*\. |\[y/N\] )$")


class Console:
    """`screen` is what has appeared since the last line was typed, and `transcript` all of it."""

    def __init__(self, *arguments, cwd):
        self._keyboard, terminal = pty.openpty()
        environment = os.environ | {"NO_COLOR": "1", "TERM": "dumb", "COLUMNS": "110"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        self.process = subprocess.Popen([*FRACAS, *arguments], cwd=cwd, env=environment, **streams)
        os.close(terminal)
        self.transcript, self.ended = "", False
        self.read()

    def read(self):
        """Up to the next prompt, or the end."""
        received, self.screen = b"", ""
        while not self.ended and not _PROMPT.search(self.screen):
            assert select.select([self._keyboard], [], [], 120)[0], f"no prompt after: {self.screen}"
            try:
                more = os.read(self._keyboard, 1 << 16)
            except OSError:
                more = b""
            received, self.ended = received + more, not more
            self.screen = received.decode(errors="replace").replace("\r", "")
        self.transcript += self.screen
        return self.screen

    def type(self, line=""):
        os.write(self._keyboard, f"{line}\n".encode())
        return self.read()

    def interrupt(self):
        # A signal that comes before Python has begun to wait for a key is not noticed until the next.
        while not select.select([self._keyboard], [], [], 0.5)[0]:
            self.process.send_signal(signal.SIGINT)
            select.select([self._keyboard], [], [], 2)
        return self.read()

    def skip_to_question(self):
        while not self.ended and not self.screen.endswith("> "):
            self.type()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if not self.ended:
            self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
