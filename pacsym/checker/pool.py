"""Worker processes that can be ended one at a time.

The standard pools cannot stop a single task, and a search may be stuck inside z3 or Arb, where no Python
signal handler runs.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from pacsym.checker.thread_lock import turn_passed
from pacsym.errors import InputError, InternalError, PacsymError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

MAX_EXTRA_MEMORY = 3 * 2**30
# A new worker starts with empty caches, so replacing one bounds the memory of a long run.
MAX_JOBS_A_WORKER = 1_000
MAX_GROWTH = 170 * 2**20
_LONGEST_WAIT = 0.25
# A forked worker inherits the imports and the parsed library. Elsewhere forking is unsafe or absent.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@dataclass(frozen=True)
class GaveUp:
    """Stands for the answer to a job that did not finish."""

    reason: str
    seconds: float = 0.0


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    function: object  # the one that it has
    job: Any = None
    seconds: float = 0.0
    deadline: float = 0.0


class Pool(Generic[Job, Answer]):
    """Applies one function to jobs. Use it in a `with`, which ends every worker.

    An `InputError` or `InternalError` in a worker is raised again here. Other failures cost only their job.
    """

    def __init__(self, function: Callable[[Job], Answer], size: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._function, self._size = function, size or min(cores, 8)
        self._busy: list[_Worker] = []
        self._idle: list[_Worker] = []

    def __enter__(self) -> Pool[Job, Answer]:
        return self

    def __exit__(self, *_: object) -> None:
        with _interrupts_held():
            for worker in self._busy + self._idle:
                _end(worker)
            self._busy, self._idle = [], []

    def use(self, function: Callable[[Job], Answer]) -> None:
        """For the jobs from now on. Those that are still running are stopped."""
        self.stop_jobs()
        self._function = function

    def stop_jobs(self) -> None:
        with _interrupts_held():
            while self._busy:
                _end(self._busy.pop())

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, job: Job, seconds: float) -> None:
        """Start a job, which may take this long. There must be room."""
        with _interrupts_held():
            worker = self._idle.pop() if self._idle else self._start()
            self._busy.append(worker)
        worker.job, worker.seconds, worker.deadline = job, seconds, time.monotonic() + seconds
        with suppress(OSError):  # `collect` finds out that the worker is gone
            worker.pipe.send((job, seconds, None if worker.function is self._function else self._function))
        worker.function = self._function

    def collect(self) -> list[tuple[Job, Answer | GaveUp]]:
        """The jobs that have ended, after a short wait if none has."""
        patience = min([_LONGEST_WAIT, *(worker.deadline - time.monotonic() for worker in self._busy)])
        with turn_passed():
            ready = wait([worker.pipe for worker in self._busy], max(patience, 0))
        ended = [w for w in self._busy if w.pipe in ready or time.monotonic() > w.deadline]
        return [(worker.job, self._answer_of(worker)) for worker in ended]

    def _answer_of(self, worker: _Worker) -> Answer | GaveUp:
        answer: Answer | GaveUp | PacsymError = GaveUp(f"stopped after {worker.seconds:g} s")
        is_spent = True
        try:
            if worker.pipe.poll():
                answer, is_spent = worker.pipe.recv()
        except (EOFError, OSError):
            if time.monotonic() < worker.deadline:
                answer = GaveUp("its worker died, perhaps for want of memory")
        with _interrupts_held():
            self._busy.remove(worker)
            if is_spent or isinstance(answer, GaveUp):
                _end(worker)
            else:
                self._idle.append(worker)
        if isinstance(answer, PacsymError):
            raise answer
        if isinstance(answer, GaveUp):
            return GaveUp(answer.reason, time.monotonic() - worker.deadline + worker.seconds)
        return answer

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context(_START_METHOD)
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._function, theirs), daemon=True)
        current, script = multiprocessing.current_process(), sys.modules["__main__"]
        # A daemon, such as a worker of `multiprocessing.Pool`, may start no process, lest it leave orphans.
        # Ours end with their parent, so the rule is lifted for them.
        is_daemon, current.daemon = current.daemon, False
        # A spawned process first runs the file of `__main__` again: the user's script, of no use to a worker.
        sys.modules["__main__"] = ModuleType("__main__") if _START_METHOD == "spawn" else script
        try:
            process.start()
        finally:
            current.daemon, sys.modules["__main__"] = is_daemon, script
        theirs.close()
        return _Worker(process, ours, self._function)


def in_order(
    function: Callable[[Job], Answer], jobs: Iterable[Job], seconds: float, size: int | None = None
) -> Generator[Answer | GaveUp, None, None]:
    """Like `map`, on a pool of its own. Each job may take this long."""
    waiting = enumerate(jobs)
    done: dict[int, Answer | GaveUp] = {}
    submitted = given = 0
    with Pool(partial(_ignoring_number, function), size) as pool:
        while True:
            while pool.has_room and (job := next(waiting, None)):
                pool.submit(job, seconds)
                submitted += 1
            while given in done:
                yield done.pop(given)
                given += 1
            if given == submitted:
                return
            done |= {number: answer for (number, _), answer in pool.collect()}


def _ignoring_number(function: Callable[[Job], Answer], numbered: tuple[int, Job]) -> Answer:
    return function(numbered[1])


def _end(worker: _Worker) -> None:
    worker.process.kill()
    worker.process.join()
    worker.process.close()
    worker.pipe.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C, so that it finds every worker on the books. A new worker keeps it held."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(function: Callable[[Any], object], pipe: Connection) -> None:
    _settle_in()
    at_first = _peak_memory()
    with suppress(EOFError, OSError):
        for done in count(1):
            job, seconds, new_function = pipe.recv()
            function = new_function or function
            _die_after(seconds + 5)
            try:
                answer = function(job)
                pipe.send((answer, done == MAX_JOBS_A_WORKER or _peak_memory() > at_first + MAX_GROWTH))
            except (InputError, InternalError) as error:
                pipe.send((error, False))
            except MemoryError:
                pipe.send((GaveUp("it ran out of memory"), True))
            except Exception as error:
                pipe.send((GaveUp(f"pacsym failed on it ({type(error).__name__}: {str(error)[:200]})"), True))
            _die_after(0)
            # What survives a job is cached for long. Later collections need not look it over again.
            gc.collect()
            gc.freeze()


def _peak_memory() -> int:
    """In bytes. Windows has no `resource`."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _settle_in() -> None:
    gc.freeze()
    gc.set_threshold(300_000)
    # z3 and SymPy pass integers as text. The deadline stands in for Python's limit on their length.
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # FLINT reports its failures on standard output
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        limit = pages * resource.getpagesize() + MAX_EXTRA_MEMORY
        current, most = resource.getrlimit(resource.RLIMIT_AS)
        if current == resource.RLIM_INFINITY or limit < current:
            resource.setrlimit(resource.RLIMIT_AS, (limit, most))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _die_after(seconds: float) -> None:
    """Have the system end this worker, should it be stuck in C with its parent killed. 0 calls that off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))
