"""Writes output whole or not at all, and never over somebody's work unless they ask.

Everything is written under another name first, and takes its own only once it is on the disk.
"""

import errno
import hashlib
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fracas.errors import BadInput, Fault
from fracas.files.text import is_saved_game, read_bytes

_EXISTS = "already exists; choose another name, or replace it with --force"
_NEVER_REPLACED = "already exists, and is never replaced; choose another name"
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_PNG, _PNG_END_LENGTH = b"\x89PNG", 12
_SIGNATURE = re.compile(rb"<!-- fracas:[0-9a-f]{16} -->\n|\0\0\0\x17tEXtfracas\0[0-9a-f]{16}.{4}", re.DOTALL)


def write_file(path: Path, content: bytes, *, private: bool = False, replace: bool = False) -> None:
    """A `private` file can be read by its owner alone. Not even `replace` replaces a saved game."""
    with _explained(path):
        if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout, which holds nobody's work.
            path.write_bytes(content)
            return
        replace = replace or _held(path) == content
        check_replaceable(path, replace=replace)
    with drafted(path, private=private, replace=replace) as draft:
        _fill(draft, content)


def write_picture(path: Path, content: bytes, *, private: bool = False, replace: bool = False) -> None:
    """Write SVG, HTML or PNG, signed, so that the next picture may take its place if nobody has edited it."""
    write_file(path, _signed(content), private=private, replace=replace or is_unedited_picture(path))


def write_folder(folder: Path, files: Mapping[str, bytes], *, private: bool = False) -> None:
    """Write all of these files or none. The folder may exist, but may hold none of them."""
    with _explained(folder), ExitStack() as undo:
        if clash := next((name for name in files if os.path.lexists(folder / name)), None):
            raise _fault(folder / clash, "already exists, and is never replaced; choose another folder")
        is_new = not folder.is_dir()
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(folder.parent if is_new else folder)
        try:
            for name, content in files.items():
                _make_folders((draft / name).parent, private, undo)
                _create(draft / name, private)
                _fill(draft / name, content)
            if is_new:
                draft.rename(folder)
            else:
                for name in files:
                    _make_folders((folder / name).parent, private, undo)
                    _publish(draft / name, folder / name)
                    undo.callback((folder / name).unlink)
            _flush_folder(draft.parent)
            undo.pop_all()
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def drafted(path: Path, *, private: bool = False, replace: bool = False) -> Iterator[Path]:
    """An empty file to fill, flush and close. It becomes `path` if the block ends well, and is removed if not."""
    with _explained(path):
        target = path.resolve() if replace else path  # A link stays a link.
        draft = _draft_in(target.parent)
        try:
            _create(draft, private)
            yield draft
            if replace:
                if target.exists() and not private:
                    shutil.copymode(target, draft)
                draft.replace(target)
            else:
                _publish(draft, target)
            _flush_folder(target.parent)
        finally:
            with suppress(OSError):
                draft.unlink()


def check_replaceable(path: Path, *, replace: bool = False) -> None:
    """Refuse now, before long work, what `write_file` would refuse after it."""
    if not os.path.lexists(path):
        return
    if path.is_dir():
        raise _fault(path, "is a folder; give a file's name")
    if is_saved_game(str(path)):
        raise _fault(path, "is a saved game or campaign, and is never replaced; choose another name")
    if not replace:
        raise _fault(path, _EXISTS)


def is_unedited_picture(path: Path) -> bool:
    held = _held(path)
    return held is not None and held == _signed(_SIGNATURE.sub(b"", held))


def _signed(picture: bytes) -> bytes:
    digest = hashlib.sha256(picture).hexdigest()[:16].encode()
    if not picture.startswith(_PNG):
        return b"%b<!-- fracas:%b -->\n" % (picture, digest)
    text = b"fracas\0" + digest
    chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
    return picture[:-_PNG_END_LENGTH] + chunk + picture[-_PNG_END_LENGTH:]


def _held(path: Path) -> bytes | None:
    with suppress(BadInput, OSError):
        if path.is_file():
            return read_bytes(path)
    return None


def _draft_in(folder: Path) -> Path:
    return folder / f".fracas-{secrets.token_hex(8)}.tmp"


def _make_folders(folder: Path, private: bool, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folders(folder.parent, private, undo)
        folder.mkdir(0o700 if private else 0o777)
        undo.callback(shutil.rmtree, folder, ignore_errors=True)


def _create(path: Path, private: bool) -> None:
    path.touch(0o600 if private else 0o666, exist_ok=False)


def _fill(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _publish(draft: Path, path: Path) -> None:
    """Unlike a rename, a link fails if somebody has taken the name meanwhile."""
    try:
        path.hardlink_to(draft)
    except FileExistsError:
        raise
    except OSError:  # Memory sticks and some shared folders have no links.
        path.touch(exist_ok=False)
        draft.replace(path)


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and has no need to.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _fault(path: Path, cause: str) -> BadInput:
    return BadInput(Fault(cause, file=str(path)))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise _fault(path, _NEVER_REPLACED) from None
    except OSError as error:
        reason = "there is no room on the disk" if error.errno in _NO_ROOM else (error.strerror or str(error)).lower()
        raise _fault(path, f"cannot be written: {reason}; nothing was changed") from None
