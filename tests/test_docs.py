"""The examples in the README and the docs run as written.

Each page gets one temporary folder. A block marked `LANGUAGE file=NAME` is written there. In a `console`
block each `$ pacsym` line is run, and the lines below it must appear in its output, in order; `...` elides. A
`pycon` block is a doctest. An `sh` block is not run.
"""

import contextlib
import doctest
import io
import re
import shlex
from pathlib import Path

import pytest

from pacsym.cli import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(`{3,})([^`\n]*)\n(.*?)^\1 *$", re.MULTILINE | re.DOTALL)


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    return [
        (match[2].split(), match[3], text.count("\n", 0, match.start(3))) for match in FENCE.finditer(text)
    ]


def has_examples(page):
    return any(info[:1] in (["console"], ["pycon"]) for info, _, _ in blocks_of(page))


def first_missing(expected, output):
    """The first expected line that the output lacks after those before it. Runs of spaces count as one."""
    remaining = iter(" ".join(line.split()) for line in output.splitlines())
    for line in expected:
        wanted = " ".join(line.split())
        pattern = re.compile(".*".join(re.escape(part.strip()) for part in wanted.split("...")))
        if wanted not in ("", "...") and not any(pattern.search(real) for real in remaining):
            return line
    return None


def run_console(body, where):
    before, *commands = re.split(r"^\$ ", body.replace("\\\n", " "), flags=re.MULTILINE)
    assert commands and not before.strip(), f"{where}: a console block starts with '$ '"
    for command in commands:
        line, *expected = command.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        assert program == "pacsym", f"{where}: only pacsym is run; put '{line}' in an sh block"
        destination = arguments.pop() if arguments[-2:-1] == [">"] else None
        output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
        errors = io.StringIO() if destination else output
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            code = run(arguments[:-1] if destination else arguments)
        text = output.buffer.getvalue().decode()
        if destination:
            Path(destination).write_text(text, encoding="utf-8")
            text = errors.getvalue()
        report = f"{where}: $ {line}\nexited {code} and printed:\n{text}"
        assert first_missing(expected, text) is None, report
        # An example that shows no failure must have none.
        shows_a_failure = re.search(
            r"refuted|undefined|vacuous|open|suspect|unread|rejected|[Ee]rror", "".join(expected)
        )
        assert code == 0 or shows_a_failure, report


def run_pycon(body, names, page, line):
    test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page)


def run_page(page):
    blocks = blocks_of(page)
    files = [
        (word[5:], body, line) for info, body, line in blocks for word in info if word.startswith("file=")
    ]
    names = {}
    for info, body, line in blocks:
        # A file exists from the start. If a page gives it again, the new text counts from there on.
        for name, content, _ in [*reversed(files), *(file for file in files if file[2] <= line)]:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")
        if info[:1] == ["console"]:
            run_console(body, f"{page.name}:{line}")
        elif info[:1] == ["pycon"]:
            run_pycon(body, names, page, line)


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def test_an_example_with_wrong_output_fails():
    output = "refuted\n  counterexample:  x = 1/2\n"
    assert first_missing(["refuted", "...", "counterexample: x = ..."], output) is None
    assert first_missing(["proved"], output) == "proved"
    assert first_missing(["counterexample", "refuted"], output) == "refuted"
    with pytest.raises(AssertionError):
        run_console("$ pacsym prove '2x > 0'\n", "here")
