import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from pacsym.checker.pool import GaveUp, Pool
from pacsym.errors import InternalError


def work(job):
    if job == "stuck in C":
        ctypes.PyDLL(None).sleep(100)  # holds the interpreter's lock
    if job == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if job == "hungry":
        return len(bytes(8 * 2**30))
    if job == "contradiction":
        raise InternalError("two evaluators disagree")
    if job.startswith("who"):
        return os.getpid()
    if job == "noisy":
        os.write(1, b"noise")
    return 1 / 0 if job == "bug" else job.upper()


def answers(jobs, seconds=30):
    waiting, found = list(jobs), {}
    with Pool(work, 1) as pool:
        while len(found) < len(jobs):
            if waiting and pool.has_room:
                job = waiting.pop(0)
                pool.submit(job, 0.3 if job == "stuck in C" else seconds)
            found.update(pool.collect())
    assert not multiprocessing.active_children()
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
@pytest.mark.parametrize(
    ("job", "reason"),
    [
        ("stuck in C", "stopped after 0.3 s"),
        ("crash", "died"),
        ("hungry", "memory"),
        ("bug", "ZeroDivisionError"),
    ],
)
def test_a_failed_job_costs_no_other(job, reason):
    found = answers(["before", job, "after"])
    assert isinstance(found[job], GaveUp) and reason in found[job].reason
    assert (found["before"], found["after"]) == ("BEFORE", "AFTER")


def test_a_worker_is_replaced_after_its_share_of_jobs(monkeypatch):
    monkeypatch.setattr("pacsym.checker.pool.MAX_JOBS_A_WORKER", 2)
    first, second, third = answers(["who 1", "who 2", "who 3"]).values()
    assert first == second != third


def test_an_internal_error_is_raised_again_and_ends_the_workers():
    with pytest.raises(InternalError, match="disagree"):
        answers(["contradiction"])
    assert not multiprocessing.active_children()


def test_a_worker_cannot_spoil_standard_output(capfd):
    assert answers(["noisy"]) == {"noisy": "NOISY"}
    assert capfd.readouterr().out == ""


def test_a_script_runs_once_where_workers_are_spawned(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from pacsym.checker import pool\n"
        "pool._START_METHOD = 'spawn'\n"
        "with pool.Pool(abs, 1) as workers:\n"
        "    workers.submit(-3, 60)\n"
        "    print(next(filter(None, iter(workers.collect, None))))\n"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("[(-3, 3)]\n", "")
