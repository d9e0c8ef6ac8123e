"""Changes a set of files all together, or leaves everything as it was."""

from __future__ import annotations

import os
import secrets
import signal
import stat
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pacsym.errors import WriteError

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def write_whole(
    files: Mapping[Path, bytes], remove: Sequence[Path] = (), last_check: Callable[[], None] = lambda: None
) -> None:
    """Each file is drafted beside its place, and only renames follow. A symbolic link is written through."""
    with _stops_put_off() as stops, ExitStack() as undo:
        moves = []
        for path, content in files.items():
            with _blaming(path):
                target = Path(os.path.realpath(path))
                moves.append((path, _draft(target, content, undo), target))
                if stops:
                    raise InterruptedError(0, "the run was stopped")
        last_check()
        earlier = []
        for path in remove:
            with _blaming(path):
                earlier.append(_set_aside(path, undo))
        for path, draft, target in moves[:-1]:
            with _blaming(path):
                if target.exists():
                    earlier.append(_set_aside(target, undo))
                draft.replace(target)
                undo.callback(_quietly, target.unlink)
        # Nothing can fail after the last one, so a file on its own is never absent for a moment.
        for path, draft, target in moves[-1:]:
            with _blaming(path):
                draft.replace(target)
        undo.pop_all()
        for path in earlier:
            _quietly(path.unlink)


def _draft(target: Path, content: bytes, undo: ExitStack) -> Path:
    for folder in reversed([folder for folder in target.parents if not folder.exists()]):
        folder.mkdir(exist_ok=True)
        undo.callback(_quietly, folder.rmdir)
    draft = _hidden_beside(target)
    undo.callback(_quietly, draft.unlink)
    earlier = target.stat() if target.exists() else None
    with draft.open("xb") as file:
        if earlier:  # before the content, which may be a key that others must not read
            if hasattr(os, "chown"):
                _quietly(lambda: os.chown(draft, -1, earlier.st_gid))
                _quietly(lambda: os.chown(draft, earlier.st_uid, -1))
            _quietly(lambda: draft.chmod(stat.S_IMODE(earlier.st_mode)))
        file.write(content)
        if earlier:  # some file systems admit only now that they are full
            file.flush()
            os.fsync(file.fileno())
    return draft


def _set_aside(path: Path, undo: ExitStack) -> Path:
    aside = path.replace(_hidden_beside(path))
    undo.callback(_quietly, lambda: aside.replace(path))
    return aside


def _hidden_beside(path: Path) -> Path:
    return path.parent / f".{secrets.token_hex(8)}.part"


def _quietly(action: Callable[[], object]) -> None:
    with suppress(OSError):
        action()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError.of(error, str(path)) from error


@contextmanager
def _stops_put_off() -> Iterator[list[int]]:
    """Notes Ctrl-C and requests to terminate, and lets them act once the files are in order."""
    stops: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    caught = [stop for stop in _STOPS if is_main and signal.getsignal(stop) not in (None, signal.SIG_IGN)]
    handlers = {stop: signal.signal(stop, lambda number, _: stops.append(number)) for stop in caught}
    try:
        yield stops
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in stops:
            signal.raise_signal(number)
