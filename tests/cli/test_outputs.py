"""No command loses a user's file, leaves half of its own, or mistakes a failure to write for a verdict."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from pacsym.errors import WriteError
from pacsym.outputs.kinds import REPORT, plot_kind
from pacsym.outputs.whole import write_whole

CHECK = ["check", "a.deriv", "--jobs", "1"]
SIMULATE = ["simulate", "threshold", "--sizes", "1", "--plot"]
RENEWED = {
    "index.html": [*CHECK, "--html"],
    "proofs.json": [*CHECK, "--certificates"],
    "proof.json": ["prove", "x <= x + 1", "--jobs", "1", "--certificate"],
    "simulation.svg": SIMULATE,
    "sweep.svg": ["bound", "thresholds", "--set", "delta=0.5", "--sweep", "eps=0.5", "--plot"],
    "slack.svg": ["slack", "t", "a.deriv", "--set", "x=2", "--plot"],
}


@pytest.fixture(autouse=True)
def source(pacsym):
    Path("a.deriv").write_text("theorem t\n let x : real\n assume x >= 1\n calc x <= 2*x <= 3*x\n")


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", RENEWED)
def test_a_users_file_is_kept_and_pacsyms_own_is_renewed(pacsym, name):
    command, path = [*RENEWED[name], name], Path(name)
    path.write_text("<html>my page on pacsym</html>")
    before, ran = files(), pacsym(*command)
    assert (ran.code, ran.out) == (2, "") and f"{name}: the file exists" in ran.err and files() == before
    assert pacsym(*command, "--force").code == 0 and b"my page" not in path.read_bytes()
    # As earlier versions wrote it.
    earlier = re.sub(rb'<!-- written by pacsym.*\n|<meta name="generator".*\n', b"", path.read_bytes())
    if path.suffix == ".svg":  # a plot is slow to draw again
        assert all(map(plot_kind(path).is_as_written, (earlier, path.read_bytes())))
        assert ElementTree.parse(path).getroot().tag.endswith("svg")
    else:
        assert pacsym(*command).code == 0
        path.write_bytes(earlier)
        assert pacsym(*command).code == 0


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_a_sealed_plot_is_known_again(pacsym, name):
    path = Path(name)
    assert pacsym(*SIMULATE, name).code == 0 and plot_kind(path).is_as_written(path.read_bytes())
    assert not plot_kind(path).is_as_written(path.read_bytes() + b"a note")
    assert path.suffix != ".png" or imread(path).any()


def test_a_report_that_was_edited_is_kept_but_line_ends_are_no_edit(pacsym):
    path, command = Path("r.html"), [*CHECK, "--html", "r.html"]
    pacsym(*command)
    assert REPORT.is_as_written(path.read_bytes().replace(b"\n", b"\r\n"))
    path.write_bytes(path.read_bytes().replace(b"</header>", b"<p>Dear colleague</p></header>"))
    assert "changed after pacsym wrote it" in pacsym(*command).err and b"Dear" in path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*CHECK, "--html", "link.html", "--force"], "this is an input"),
        (["convert", "a.deriv", "-o", "a.deriv", "--force"], "this is an input"),
        ([*CHECK, "--html", "b.deriv", "--force"], "this names a source"),
        ([*CHECK, "--html", "x", "--certificates", "./x"], "two outputs would go to this one file"),
        ([*CHECK, "--html", ".", "--force"], "this is a folder"),
        ([*CHECK, "--html", "a.deriv/r.html"], "the output needs a folder"),
        (["derive", "m", "m >= 2", "-o", "a.deriv"], "the file exists"),
    ],
    ids=range(7),
)
def test_what_cannot_be_written_is_refused_before_the_work(pacsym, arguments, message):
    os.link("a.deriv", "link.html")
    before, ran = files(), pacsym(*arguments)
    assert (ran.code, ran.out) == (2, "") and message in ran.err and files() == before


def test_scripts_of_an_earlier_replay_go_and_a_users_stay(pacsym):
    pacsym(*CHECK, "--certificates", "long.json")
    pacsym(*RENEWED["proof.json"], "short.json")
    pacsym("replay", "short.json", "--smtlib", "fresh")
    pacsym("replay", "long.json", "--smtlib", "used")
    assert len(os.listdir("used")) > len(os.listdir("fresh"))
    Path("used/mine.smt2").write_text("(check-sat)")
    assert pacsym("replay", "short.json", "--smtlib", "used").code == 0
    assert set(os.listdir("used")) == {*os.listdir("fresh"), "mine.smt2"}


@pytest.mark.parametrize("failing", range(5))
def test_a_failure_at_any_rename_changes_nothing(monkeypatch, failing):
    for name in ("old", "first", "last"):
        Path(name).write_text(name)
    before, replace, turns = files(), Path.replace, iter(range(99))

    def faulty(path, target):
        if next(turns) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", faulty)
    with pytest.raises(WriteError, match="No space left"):
        write_whole({Path(name): b"new" for name in ("first", "folder/new", "last")}, [Path("old")])
    assert files() == before and not Path("folder").exists()


@pytest.mark.skipif(os.name != "posix", reason="these are POSIX links and modes")
def test_a_link_and_a_private_mode_survive():
    Path("key").write_text("old")
    Path("key").chmod(0o600)
    Path("link").symlink_to("key")
    write_whole({Path("link"): b"new"})
    assert Path("link").is_symlink() and Path("key").read_text() == "new"
    assert Path("key").stat().st_mode & 0o777 == 0o600


def apart(*arguments, **options):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "pacsym", *arguments]
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_full_disk_gives_a_message_and_keeps_the_earlier_file():
    import resource

    with open("/dev/full", "w") as full:
        ran = apart("convert", "a.deriv", stdout=full)
    assert (ran.returncode, ran.stderr) == (
        2,
        "error: standard output: cannot write it: No space left on device\n",
    )
    Path("a.tex").write_text("earlier")
    before, small = files(), lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
    ran = apart("convert", "a.deriv", "-o", "a.tex", "--force", preexec_fn=small)
    assert (
        ran.returncode == 2 and ran.stderr.startswith("error: a.tex: cannot write it") and files() == before
    )


@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is another error elsewhere")
def test_a_closed_pipe_is_no_refutation_and_the_report_is_still_written():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        ran = apart(*CHECK, "--html", "r.html", stdout=pipe)
    assert ran.returncode == 141 and "rror" not in ran.stderr and Path("r.html").exists()
