"""Runs Fracas or its tests from this checkout, on any system, installing what they need into .venv first.

python scripts/run.py fracas ARGUMENTS...
python scripts/run.py test [ARGUMENTS FOR PYTEST...]
python scripts/run.py set-up [EXTRAS]
"""

# This may be started by a Python that is too old for Fracas, and has to get as far as finding a newer one.
from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))"


def succeeds(*command: str) -> bool:
    try:
        return subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def make_environment() -> None:
    if succeeds(PYTHON, "-c", IS_NEW_ENOUGH) and succeeds(PYTHON, "-m", "pip", "--version"):
        return
    for python in sys.executable, *(f"python3.{minor}" for minor in range(15, 10, -1)), "python3", "python":
        if succeeds(python, "-c", IS_NEW_ENOUGH) and succeeds(python, "-m", "venv", "--clear", str(VENV)):
            return
    sys.exit("Fracas needs Python 3.11 or later, with venv. Install it, or set PYTHON.")


def set_up(extras: str = "") -> None:
    stamp, wanted = VENV / f"installed-{extras or 'core'}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.is_file() and stamp.read_bytes() == wanted:
        return
    make_environment()
    print("Installing Fracas into .venv (first time only)...", file=sys.stderr)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--quiet", "--disable-pip-version-check", "--editable"]
    if status := subprocess.call([*install, f".[{extras}]" if extras else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit(status)
    succeeds(PYTHON, "-m", "compileall", "-q", str(ROOT / "src"))
    stamp.write_bytes(wanted)


def hand_over(*command: str) -> None:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process, so this one waits, and leaves Ctrl-C to the other.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(task: str = "", *arguments: str) -> None:
    if task == "set-up":
        set_up(*arguments)
    elif task == "fracas":
        set_up()
        hand_over(str(PROGRAMS / "fracas"), *arguments)
    elif task == "test":
        set_up("dev")
        os.chdir(ROOT)
        os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
        hand_over(PYTHON, "-m", "pytest", "--quiet", "--numprocesses", "auto", "--dist", "worksteal", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
