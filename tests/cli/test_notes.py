"""What the commands make of notes."""

import json
from pathlib import Path

import pytest

import pacsym as api
from pacsym.checker.certificates import dump_certificates
from pacsym.checker.documents import check_documents, check_with_used
from pacsym.checker.listener import Listener
from pacsym.checker.replay import replay
from pacsym.checker.sources import read_documents
from pacsym.checker.workers import Workers
from pacsym.notation.text import to_text
from pacsym.report.json import check_json
from pacsym.report.notes_terminal import check_lines
from pacsym.report.tally import outcomes_found
from pacsym.report.terminal import Style
from tests.cli.lecture import PAGE, QUICK

CLEAN = "Let $x > 1$ be a real number. Then\n\n$$x \\le x^2 \\le x^3.$$\n"
WRONG = "Let $x > 1$ be a real number. Then\n\n$$x^2 \\le x.$$\n"
GIVEN = "Put\n\n$$s := x + 1.$$\n"


def checked(path, text):
    path.write_text(text)
    documents = read_documents([path])
    return check_documents(documents, QUICK), documents


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return checked(tmp_path_factory.mktemp("notes") / "page.tex", PAGE)


@pytest.fixture(scope="module")
def fields(lecture):
    return json.loads(json.dumps(check_json(*lecture)))


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def test_the_summary_counts_steps_givens_and_displays(fields):
    summary = fields["summary"]
    assert summary["steps"] == {
        **{"proved": 2, "follows": 2, "suspect": 1, "open": 0, "unread": 1},
        **{"refuted": 1, "undefined": 0, "vacuous": 2},
    }
    assert summary["givens"] == 2
    assert summary["displays"] == {"printed": 10, "skipped": 0, "without_relation": 0}
    assert [warning["line"] for warning in fields["warnings"]] == [42]


def test_a_gap_is_traced_through_the_lines_that_only_follow(fields):
    theorems = [(t["name"], t["state"], t["gap"] and t["gap"]["line"]) for t in fields["summary"]["theorems"]]
    assert theorems == [
        ("lem:erf", "quoted", None),
        ("thm:twice", "follows", 8),
        ("thm:square", "proved", 27),
    ]


def test_givens_premises_and_suspects_in_json(fields):
    results = {result["line"]: result for result in fields["results"]}
    [given] = results[20]["given"]
    assert (given["line"], given["text"], given["role"]) == (20, r"s := \varepsilon + 1", "definition")
    assert (results[20]["theorem"], results[16]["theorem"]) == (None, "thm:twice")
    [step] = results[16]["steps"]
    assert (step["verdict"], step["outcome"]) == ("proved", "follows")
    premises = {(premise["line"], premise["role"], premise["proved"]) for premise in step["premises"]}
    assert premises == {(11, "hypothesis", True), (8, "statement", False)}
    [step] = results[33]["steps"]
    assert (step["verdict"], step["witness"], set(step["suspect"]["witness"])) == ("open", None, {"a", "b"})
    assert ["much tamer" in doubt["text"] for doubt in step["suspect"]["doubts"]] == [True]


def test_mistakes_come_first_then_suspects_then_theorems(lecture):
    text = "\n".join(check_lines(*lecture, Style()))
    parts = [":27:6: refuted", r"\varepsilon = 1", "(line 19)", ":38:8: vacuous", "line 36: ", "line 37: "]
    parts += [
        ":33:10: suspect",
        "much tamer",
        "(lem:erf) is only quoted",
        "line 27 is refuted",
        "10 displays",
    ]
    assert sorted(parts, key=text.index) == parts
    assert ":41:" not in text and "follows from" not in text
    verbose = "\n".join(check_lines(*lecture, Style(verbose=True)))
    assert all(
        part in verbose for part in ("follows from (lem:erf)", "follows from line 16", "line 41: z^3 < z")
    )


def test_seventy_mistakes_fit_in_120_lines(lecture):
    results, documents = lecture
    [wrong] = [result for result in results if result.verdict == "refuted"]
    lines = list(check_lines([wrong] * 35, documents, Style()))
    assert len(lines) <= 120 and sum(":27:6: refuted" in line for line in lines) == 35


def test_the_end_of_a_proof_by_contradiction_fails_no_run(lecture):
    assert outcomes_found([result for result in lecture[0] if result.block.place.line == 41]) == set()


@pytest.mark.parametrize(
    ("text", "choices", "code"),
    [
        (CLEAN, [], 0),
        (WRONG, [], 1),
        (GIVEN, [], 3),
        (GIVEN, ["mistake"], 0),
        (WRONG, ["never"], 0),
        (WRONG, ["open,suspect"], 0),
        (WRONG, ["open", "mistake"], 1),
        (r"$$x \approx y$$", ["refuted, unread"], 1),
        (CLEAN, ["refutd"], 2),
        (CLEAN, ["never,open"], 2),
    ],
)
def test_exit_codes(pacsym, text, choices, code):
    assert (
        pacsym("check", write("a.md", text), "--jobs", 1, *[f"--fail-on={c}" for c in choices]).code == code
    )


def test_a_folder_takes_quarto_and_r_markdown(pacsym):
    for name in ("a.qmd", "b.Rmd", "README.md"):
        write(f"course/{name}", CLEAN)
    ran = pacsym("check", "course", "--jobs", 1)
    assert ran.out.splitlines() == ["2 displays, 0 givens", "4 steps: 4 proved"]


def test_a_missing_main_file_is_bad_input(pacsym):
    ran = pacsym("check", write("a.tex", CLEAN), "--main", "book.tex")
    assert ran.code == 2 and "book.tex: cannot find this main file" in ran.err


def test_a_stray_annotation_is_reported(pacsym):
    ran = pacsym("check", write("a.tex", "% pacsym: assume x > 0\n\\section{Next}\n" + CLEAN), "--jobs", 1)
    assert ran.code == 0 and "warning: a.tex:1:" in ran.err


def test_watch_sees_the_macros_of_the_main_file(pacsym, monkeypatch):
    write("book.tex", r"\input{macros}\begin{document}\input{a}\end{document}")
    write("macros.tex", r"\def\bound{1}")
    saves = [r"\def\bound{10}"]

    def save(_):
        if not saves:
            raise KeyboardInterrupt
        write("macros.tex", saves.pop())

    monkeypatch.setattr("pacsym.cli.watching.sleep", save)
    ran = pacsym("check", write("a.tex", r"\[ 2 \le \bound \]"), "--main", "book.tex", "--watch", "--jobs", 1)
    assert ran.out.index("1 refuted") < ran.out.index("1 proved")


def test_rests_on_goes_through_earlier_displays(pacsym, monkeypatch):
    monkeypatch.setattr("pacsym.cli.options.settings", lambda *_: QUICK)
    text = PAGE[: PAGE.index(r"\section{A slip}")]
    supports = json.loads(pacsym("rests-on", "thm:twice", write("a.tex", text), "--json").out)["supports"]
    own = {(support["kind"], support["line"]) for support in supports if support["file"] == "a.tex"}
    assert own == {("display", 16), ("cited", 8)}


def test_slack_and_convert_take_quarto(pacsym):
    write("a.qmd", GIVEN + "\n" + CLEAN)
    assert "assume x > 1" in pacsym("convert", "a.qmd").out
    [chain] = api.slack("display_7", {"x": 2}, "a.qmd")
    assert [line.value for line in chain] == [2, 4, 8]
    assert "no chain" in pacsym("slack", "display_3", "a.qmd").err


def test_an_exam_takes_no_step_that_only_follows(pacsym):
    text = "Let $a > 0$ be much tamer than $b > 0$. Then\n$$a \\le b.$$\nHence\n$$2a \\le a + b \\le 2b.$$\n"
    assert "2 follow from unproved lines" in pacsym("check", write("a.tex", text + GIVEN), "--jobs", 1).out
    ran = pacsym("exam", "a.tex", "--count", 1, "--format", "json", "--jobs", 1)
    assert ran.code == 2 and "none can be made" in ran.err


def test_the_python_api(tmp_path):
    (tmp_path / "a.Rmd").write_text(GIVEN + "\n" + CLEAN)
    report = api.check(tmp_path / "a.Rmd")
    given, chain = report.results
    assert report and [item["role"] for item in given.given] == ["definition"]
    assert {premise["line"] for premise in chain.steps[0].premises} == {5}
    assert r"\textbf{given}" in report._repr_latex_() and "2 steps: 2 proved" in repr(report)
    assert not api.check(tmp_path / "a.Rmd", prose=False)
    with pytest.raises(api.InputError, match="main file"):
        api.check(tmp_path / "a.Rmd", main=tmp_path / "book.qmd")


def test_a_suspect_in_python(lecture):
    report = api.Report(*lecture)
    [answer] = report.result("display_33").steps
    assert (answer.verdict, answer.outcome, answer.suspect["likely"]) == ("open", "suspect", True)
    assert "much tamer" in repr(answer) and "much tamer" in report._repr_latex_()


def test_certificates_show_what_a_step_took_without_proof(lecture, tmp_path):
    (tmp_path / "proofs.json").write_bytes(dump_certificates(lecture[0]))
    replayed = {result.block.name: result for result in replay(tmp_path / "proofs.json")}
    proved = [name for name, result in replayed.items() if result.finding == "proved"]
    assert proved == ["display_12:12", "display_16:16", "display_23:23", "display_26:28", "display_41:41"]
    assert (replayed["lem:erf"].finding, replayed["display_16:16"].rests_on) == ("cited", ("lem:erf",))
    assumed = [to_text(assumption.formula) for assumption in replayed["display_12:12"].block.assumptions]
    assert "erf(2*t) <= sqrt(1 - e^(-4*(2*t)^2/pi))" in assumed


def test_certificates_put_a_proof_before_its_statement(tmp_path):
    (tmp_path / "lemmas.deriv").write_text(
        'cited folklore\n  source "A book"\n  let u : real\n  assume u > 0\n  show erf(u) <= 2*u/sqrt(pi)\n'
    )
    text = r"""% pacsym: use "lemmas.deriv"
    \begin{theorem}
    Let $n \ge 4$ be an integer. Then
    \[ 2^n \le n! + 1. \]
    \end{theorem}
    \begin{proof}
    % pacsym: by induction n
    \[ 2^n \le n!. \]
    \end{proof}
    Let $t > 0$. Then
    % pacsym: by folklore
    \[ \operatorname{erf}(t) \le 2t/\sqrt{\pi}. \]
    """
    (tmp_path / "a.tex").write_text(text)
    with Workers(1) as workers:
        _, with_used = check_with_used(read_documents([tmp_path / "a.tex"]), QUICK, workers, Listener())
    (tmp_path / "proofs.json").write_bytes(dump_certificates(with_used))
    assert [(r.block.name, r.finding, r.rests_on) for r in replay(tmp_path / "proofs.json")] == [
        ("folklore", "cited", ()),
        ("display_8:8", "proved", ()),
        ("display_4:4", "proved", ()),
        ("display_12:12", "proved", ("folklore",)),
    ]
