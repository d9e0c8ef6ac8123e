"""What the tests of every package share."""

import gc
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest


def pytest_configure(config):
    """One cache for the run, never the user's own. pytest-xdist's workers inherit it."""
    gc.set_threshold(300_000)  # as the command line does
    if not hasattr(config, "workerinput"):
        folder = os.environ["PACSYM_CACHE_DIR"] = tempfile.mkdtemp(prefix="pacsym-cache-")
        os.environ["PACSYM_DATA_DIR"] = folder
        Path(folder, "seed").write_text("0")  # so that an exam with no --seed is the same in each run
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_sessionfinish():
    gc.freeze()  # pytest's last collections would take so long that pytest-xdist interrupts its workers


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Replaying the shipped derivations is long, so one process of pytest-xdist does it."""
    for item in items:
        if "shipped_check" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("shipped"))


@pytest.fixture(scope="session")
def shipped_check(tmp_path_factory):
    """The results of the shipped derivations, and the records that searches left in an empty cache."""
    from pacsym.checker import store
    from pacsym.checker.documents import check_documents
    from pacsym.checker.settings import Settings
    from pacsym.checker.sources import read_documents

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(store.VARIABLE, str(tmp_path_factory.mktemp("shipped")))
        # The other tests load the machine, and the backstop is not what is being tested.
        results = check_documents(read_documents([]), Settings(timeout=600, jobs=2))
        gc.freeze()  # They stay to the end, and each collection would look them all over.
        return results, list(store.folder().glob("*/*"))


@pytest.fixture(scope="session")
def shipped_results(shipped_check):
    """A Result for each block, with the certificates that the kernel has checked."""
    return shipped_check[0]


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def pacsym(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    from pacsym.cli import run

    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run_command
