"""The `pacsym` command."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from pacsym.cli import options
from pacsym.cli.commands import program
from pacsym.errors import InputError, InternalError, WriteError

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_PLEASE_REPORT = "This is a fault in pacsym. Please report it."


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command in this process, and return its exit code."""
    try:
        code = _run_command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        return options.CLOSED_PIPE
    except OSError as error:
        # Files report their own failures, so one with no name is a standard stream's.
        is_stream = error.filename is None and error.errno in _CANNOT_WRITE
        _complain(f"error: {WriteError.of(error, 'standard output') if is_stream else error}")
        return options.BAD_INPUT
    return code


def _run_command(arguments: Sequence[str] | None) -> int:
    try:
        program.main(arguments, prog_name="pacsym")
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else int(done.code is not None)
    except InputError as error:
        _complain(f"error: {error}")
        return options.BAD_INPUT
    except InternalError as error:
        _complain(f"INTERNAL ERROR: {error}\n{_PLEASE_REPORT}")
        return options.INTERNAL_ERROR
    return options.PASSED


def _complain(message: str) -> None:
    with suppress(OSError):  # the exit code still tells
        print(message, file=sys.stderr)


def _drop_unwritten(stream: TextIO) -> None:
    """Python would try again on its way out, and fail with an exit code of its own."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> None:
    # The arrays are small, and the workers fill the cores. BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A stream that was closed from the start, as by `>&-`, is None.
    sys.stdout, sys.stderr = (stream or io.TextIOWrapper(io.BytesIO()) for stream in (sys.stdout, sys.stderr))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name such as ε must not end the run on a terminal that cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Most objects are modules and terms, which stay. Looking them over costs a short run a fifth of its time.
    gc.set_threshold(300_000)
    try:
        code = run()
    except Exception:  # Python's own exit code would be 1, which is "refuted"
        _complain(f"{traceback.format_exc()}INTERNAL ERROR. {_PLEASE_REPORT}")
        code = options.INTERNAL_ERROR
    _drop_unwritten(sys.stdout)
    _drop_unwritten(sys.stderr)
    os._exit(code)  # All is written, and the workers have ended. Unloading the modules would only take time.
