import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_every_listed_command_has_its_help(pacsym):
    names = [line.split()[0] for line in pacsym("--help").out.partition("Commands:\n")[2].splitlines()]
    assert names[:3] == ["check", "prove", "rests-on"]
    for name in names:
        ran = pacsym(name, "--help")
        assert ran.code == 0 and ran.out.startswith(f"Usage: pacsym {name} [OPTIONS]")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Commands:"),
        (["chek"], "Did you mean 'check'?"),
        (["least", "m"], "Missing argument 'CLAIM'"),
        (["prove", "--jobs", "0"], "Invalid value for '--jobs'"),
        (["prove", "--timeout", "abc"], "Invalid value for '--timeout'"),
    ],
)
def test_wrong_usage_is_bad_input(pacsym, arguments, message):
    ran = pacsym(*arguments)
    assert ran.code == 2 and message in ran.err


@pytest.mark.parametrize("arguments", [["--help"], ["prove", "--help"]])
def test_help_into_a_closed_pipe_is_not_a_refutation(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "pacsym", *arguments]
    ran = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_prove_imports_no_other_command_and_no_reader_of_notes():
    code = "import sys, pacsym.cli; pacsym.cli.run(['prove', '0 <= x^2']); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    modules = {name.removeprefix("pacsym.") for name in ran.stdout.split() if name.startswith("pacsym.")}
    needed = {"cli.commands", "cli.console", "cli.options", "cli.prove", "cli.usage"}
    needed.add("outputs.whole")  # writes the cache
    assert {name for name in modules if name.startswith(("cli.", "outputs.", "notes", "course"))} <= needed
