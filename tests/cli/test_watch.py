"""What is worked again after a save, and what is told while a check runs."""

import time
from pathlib import Path

import pytest

from pacsym.checker.decide import decide
from pacsym.checker.pool import Pool
from pacsym.checker.tasks import Glance
from pacsym.cli import console
from pacsym.notation.text import to_text
from pacsym.terms.term import var

DERIV = "theorem a\n  let x : real\n  show 0 <= x^2\n\ntheorem b\n  let x : real\n  show 0 <= x^4 + 1\n"
NOTES = "Let $x > 0$. Then\n\\[ 0 < 2x. \\]\nLet $y > 1$. Then\n\\[ y < y^2. \\]\n"


@pytest.fixture
def watch(pacsym, monkeypatch):
    """Saves in turn. Gives the run, the goals that workers got after each save, and when they started."""

    def run(name, text, saves, *options):
        rounds, starts, submit, start = [[]], [], Pool.submit, Pool._start

        def save(_):
            if not saves:
                raise KeyboardInterrupt
            rounds.append([])
            for file, content in saves.pop(0).items():
                Path(file).write_text(content)

        def noting(pool, job, seconds):
            rounds[-1] += [] if isinstance(job, Glance) else [to_text(getattr(job, "alone", job).claim.goal)]
            submit(pool, job, seconds)

        monkeypatch.setattr("pacsym.cli.watching.sleep", save)
        monkeypatch.setattr(Pool, "submit", noting)
        monkeypatch.setattr(Pool, "_start", lambda pool: starts.append(len(rounds)) or start(pool))
        Path(name).write_text(text)
        return pacsym("check", name, "--watch", "--no-cache", "--jobs", 1, *options), rounds, starts

    return run


def test_only_the_edited_step_is_worked_again_by_the_same_worker(watch):
    moved = "# A new first line.\n" + DERIV
    ran, rounds, starts = watch(
        "a.deriv", DERIV, [{"a.deriv": moved}, {"a.deriv": moved.replace("+ 1", "- 1")}]
    )
    assert rounds[1:] == [[], ["0 <= x^4 - 1"]] and starts == [1]
    assert "a.deriv:8:10: refuted" in ran.out


def test_a_display_that_only_moves_is_not_worked_again(watch):
    moved = "Note that \\[ 1 < 2. \\]\n\n" + NOTES
    ran, rounds, _ = watch("a.tex", NOTES, [{"a.tex": moved}, {"a.tex": moved.replace("y > 1", "y > 0.5")}])
    assert rounds[1] == ["1 < 2"] and set(rounds[2]) == {"y < y^2"}
    assert "a.tex:6:6: refuted" in ran.out


def test_a_step_that_timed_out_is_tried_again(watch, monkeypatch):
    monkeypatch.setattr("pacsym.checker.decide.decide", lambda *_: time.sleep(60))
    text = "theorem a\n  show 1 < 2\n"
    _, rounds, _ = watch("a.deriv", text, [{"a.deriv": text + "\n"}], "--timeout", 0.2)
    assert rounds == [["1 < 2"], ["1 < 2"]]


def test_a_file_that_was_missing_is_noticed(watch):
    ran, _, _ = watch("a.deriv", 'use "b.deriv"\n' + DERIV, [{"b.deriv": "define one = 1\n"}])
    assert "there is no file" in ran.err and "2 proved" in ran.out


def test_a_save_ends_the_check_that_is_running(watch, monkeypatch):
    def stuck(claim, *_):
        Path("a.deriv").write_text("theorem a\n  show 1 < 2\n")
        time.sleep(600)

    monkeypatch.setattr(
        "pacsym.checker.decide.decide", lambda c, *more: (stuck if c.variables else decide)(c, *more)
    )
    ran, _, _ = watch("a.deriv", DERIV, [], "--timeout", 600)
    assert "1 step: 1 proved" in ran.out and "2 steps" not in ran.out


@pytest.mark.parametrize(
    ("name", "text", "news"),
    [
        ("a.deriv", DERIV.replace("+ 1", "- 1"), "a.deriv:7:10: refuted: 0 <= x^4 - 1, at x = 0"),
        ("a.tex", NOTES.replace("y < y^2", "y > y^2"), "a.tex:4:6: refuted: y > y^{2}, at y = 2"),
    ],
)
def test_a_mistake_is_told_before_the_steps_above_it_are_searched(pacsym, monkeypatch, name, text, news):
    events, submit = [], Pool.submit
    monkeypatch.setattr(console.ProgressLine, "say", lambda _, line: events.append(line))
    monkeypatch.setattr(
        Pool, "submit", lambda pool, job, seconds: events.append(job) or submit(pool, job, seconds)
    )
    Path(name).write_text(text)
    assert pacsym("check", name, "--no-cache", "--jobs", 1).code == 1
    first_step = next(
        e
        for e in events
        if not isinstance(e, str | Glance) and var("x") in getattr(e, "alone", e).claim.variables
    )
    assert events.count(news) == 1 and events.index(news) < events.index(first_step)


def test_news_waits_until_the_check_has_lasted(capsys, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(console.time, "monotonic", lambda: clock[0])
    with console.ProgressLine("steps") as line:
        line.say("a mistake")
        assert not capsys.readouterr().err
        clock[0] = 3
        line(1, 2, "1 refuted")
    assert capsys.readouterr().err == "a mistake\n1/2 steps  1 refuted\n"
