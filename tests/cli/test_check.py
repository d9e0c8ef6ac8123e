import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pacsym.errors import InternalError
from tests.checker.test_documents import CITING

ROOT = Path(__file__).parents[2]
NOTES = """theorem square
  let s : int
  assume s >= 1
  calc s
    <= s + 2
    <= s^2
"""
MENDED = NOTES.replace(">= 1", ">= 2")


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def test_a_failure_names_its_place_step_counterexample_and_mend(pacsym):
    ran = pacsym("check", write("notes.deriv", NOTES))
    assert ran.code == 1
    for line in (
        "notes.deriv:6:5: refuted",
        "6 |     <= s^2\n    |     ^",
        "s = 1",
        "s + 2 is 3",
        "holds if s >= 2",
    ):
        assert line in ran.out


def test_json(pacsym):
    (result,) = json.loads(pacsym("check", write("notes.deriv", NOTES), "--json").out)["results"]
    expected = {"name": "square", "kind": "theorem", "file": "notes.deriv", "line": 1, "verdict": "refuted"}
    assert result.items() >= (expected | {"rests_on": []}).items()
    steps = [(step["line"], step["text"], step["verdict"], step["witness"]) for step in result["steps"]]
    assert steps == [(5, "s <= s + 2", "proved", None), (6, "s + 2 <= s^2", "refuted", {"s": "1"})]


def test_a_folder_and_the_summary(pacsym):
    write("course/a.deriv", CITING)
    write("course/b.deriv", "\ufeff" + MENDED.replace("\n", "\r\n"))
    write("course/._b.deriv", "\0 what macOS leaves beside a file")
    ran = pacsym("check", "course", "course/b.deriv")
    assert ran.code == 0
    assert "3 proved (2 of them from cited or checked results), 1 checked up to a size, 1 cited" in ran.out


def test_lemmas_are_listed_on_request(pacsym):
    assert "odd_bound" in pacsym("check", write("a.deriv", CITING), "--lemmas").out.split("line 14: by")[1]


def test_exit_codes(pacsym, monkeypatch):
    assert pacsym("check", write("bad.deriv", "theorem t\n  show 2x > 0")).code == 2
    assert pacsym("check", "missing.deriv").code == 2
    write("a.deriv", MENDED)
    with monkeypatch.context() as patch:
        patch.setattr("pacsym.checker.decide.decide", lambda *_, **__: time.sleep(100))
        assert pacsym("check", "a.deriv", "--timeout", "0.1", "--no-cache").code == 3

    def disagree(*_):
        raise InternalError("the evaluators disagree")

    monkeypatch.setattr("pacsym.checker.decide.cross_check", disagree)
    ran = pacsym("check", "a.deriv", "--no-cache", "--jobs", "1")
    assert ran.code == 4 and "INTERNAL ERROR" in ran.err and "a.deriv:5" in ran.err


def test_a_source_is_never_overwritten_by_an_output(pacsym):
    assert pacsym("check", "--html", write("a.deriv", NOTES), write("b.deriv", NOTES)).code == 2
    assert Path("a.deriv").read_text() == NOTES


def test_a_file_cannot_drive_the_terminal(pacsym):
    ran = pacsym("check", write("a.deriv", NOTES.replace("s^2", "s^2  # \x1b[2J")))
    assert "\x1b" not in ran.out + ran.err


def test_rests_on_goes_down_to_the_axioms(pacsym):
    text = CITING + "theorem third\n  let x : real\n  show 1 - x <= exp(-x)\n"
    supports = json.loads(pacsym("rests-on", "second", write("a.deriv", text), "--json").out)["supports"]
    kinds = {support["name"]: support["kind"] for support in supports}
    assert kinds.items() >= {"first": "theorem", "odd_bound": "cited", "small_cases": "checked"}.items()
    axioms = {axiom["name"] for axiom in json.loads(pacsym("axioms", "--json").out)["axioms"]}
    supports = json.loads(pacsym("rests-on", "third", "a.deriv", "--json").out)["supports"]
    assert {support["name"] for support in supports} & axioms
    assert "did you mean 'second'" in pacsym("rests-on", "secnod", "a.deriv").err


def start(*arguments):
    command = [sys.executable, "-m", "pacsym", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command,
        env=environment,
        stdout=pipe,
        stderr=pipe,
        text=True,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and the command would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_replay_prints_no_variable_as_something_else(pacsym):
    text = "define c = e\ntheorem hidden\n  let e, y : real\n  assume e > 3, y > 2\n  show c < 3\n"
    assert pacsym("check", write("a.deriv", text), "--certificates", "proofs.json").code == 0
    write("proofs.json", Path("proofs.json").read_text().replace('"y"', '"1"'))
    (result,) = json.loads(pacsym("replay", "proofs.json", "--json").out)["results"]
    assert (result["assume"], result["steps"][0]["text"]) == (["e' > 3", '"1" > 2'], "e < 3")


def test_replay_imports_no_search(pacsym):
    assert pacsym("check", write("a.deriv", CITING), "--certificates", "proofs.json").code == 0
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "pacsym",
        "replay",
        "proofs.json",
        "--smtlib",
        "leaves",
    ]
    ran = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert ran.returncode == 0 and "proved second" in ran.stdout and "rests on odd_bound" in ran.stdout
    assert "pacsym.kernel.theorem" in ran.stderr and "pacsym.prover" not in ran.stderr
    assert "(check-sat)" in next(Path("leaves").iterdir()).read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_no_worker_outlives_the_command(pacsym, how):
    links = "".join(f"    <= exp(x + {k})\n" for k in range(3000))
    with start(
        "check", write("a.deriv", f"theorem t\n  let x : real\n  calc x\n{links}"), "--jobs", "2"
    ) as command:
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        while len(children.read_text().split()) < 2:
            assert command.poll() is None
            time.sleep(0.02)
        if how == "Ctrl-C":
            os.killpg(command.pid, signal.SIGINT)
        else:
            command.kill()
        _, errors = command.communicate(timeout=30)  # a worker would hold standard error open
    assert "Traceback" not in errors
    assert command.returncode == (130 if how == "Ctrl-C" else -signal.SIGKILL)


def test_watch_checks_again_on_each_save(pacsym, monkeypatch):
    saves = [NOTES + "  show 2s > 0\n", MENDED + "\n"]

    def save(_):
        if not saves:
            raise KeyboardInterrupt
        write("a.deriv", saves.pop(0))

    monkeypatch.setattr("pacsym.cli.watching.sleep", save)
    ran = pacsym("check", write("a.deriv", NOTES), "--watch")
    assert ran.out.index("1 failed") < ran.out.index("1 proved")
    assert "write 2*s" in ran.err and ran.code == 130


def test_a_counterexample_names_each_function_once(pacsym):
    notes = "theorem slip\n  let f : int -> real\n  let n : int\n  assume n >= 1\n  show f(n) <= f(n + 1)\n"
    ran = pacsym("check", write("notes.deriv", notes))
    assert "counterexample: f(" in ran.out
    assert " elsewhere; n = " in ran.out


def test_a_file_with_nothing_to_check_does_not_pass(pacsym, tmp_path):
    (tmp_path / "empty.deriv").write_text("")
    ran = pacsym("check", "empty.deriv")
    assert ran.code == 3 and "nothing to check" in ran.err
