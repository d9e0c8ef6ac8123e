"""Tagged lemmas teach the prover, and the lemmas that tactics name exist."""

import ast
import re
from pathlib import Path

import pytest

import pacsym.prover
from pacsym.checker.proving import Context, try_to_prove
from pacsym.errors import InputError, InternalError
from pacsym.language.document import as_lemma
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas, parse_document
from pacsym.prover.state.registry import PREDICATE
from pacsym.terms.claim import LIBRARY_PREFIX, Claim

# The axioms alone know next to nothing of erf, so what is proved of it comes from the lemma under test.
AXIOMS = dict(list(library_lemmas().items())[: list(library_lemmas()).index("library.nonneg_trans") + 1])


def lemma(lines):
    (block,) = parse_document(f"theorem mine\n{lines}", Path("t.deriv")).blocks
    return as_lemma(block)


@pytest.mark.parametrize(
    ("tag", "statement", "goal"),
    [
        ("fact", "x*erf(x) >= 0", "(a + b)*erf(a + b) + 1 > 0"),
        ("extra_fact", "x*erf(x) >= 0", "(a + b)*erf(a + b) + 1 > 0"),
        ("monotone", "erf(x) <= erf(y)\n assume x <= y", "erf(a) <= erf(a + b^2) + b^2"),
        ("auto", "erf(x) + erf(y) <= 2*erf(max(x, y))", "erf(a) + erf(b) < 2*erf(max(a, b)) + 1"),
        ("identity", "erf(x) = -erf(-x)", "erf(a) + erf(-a) = 0"),
    ],
)
def test_a_tag_makes_a_library_lemma_automatic(tag, statement, goal):
    show, _, assume = statement.partition("\n")
    tagged = lemma(f" tag {tag}\n let x, y : real\n{assume}\n show {show}")
    for stated, verdict in ((tagged, "proved"), (Claim(tagged.assumptions, tagged.goal), "open")):
        context = Context(AXIOMS | {LIBRARY_PREFIX + "mine": stated}, effort=0.015)
        assert try_to_prove(parse_claim(goal), context).verdict == verdict


def test_a_users_tagged_theorem_teaches_the_prover_however_early_it_stands(pacsym, tmp_path, monkeypatch):
    monkeypatch.setattr("pacsym.checker.plan.MAX_UNHINTED_LEMMAS", 1)
    path = tmp_path / "mine.deriv"
    path.write_text(
        'cited gap\n source "a book"\n tag fact\n let n : int\n assume n >= 4\n show 2^n < factorial(n)\n'
        "theorem filler\n show 0 < 1\n"
        "theorem user\n let tag : int\n assume\n  tag >= 4\n show 2^tag < factorial(tag) + 1\n"
    )
    ran = pacsym("check", str(path))
    assert ran.code == 0 and "rests on gap" in ran.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tag atuo", "there is no tag 'atuo'.*auto"),
        ("tag zzz", "the tags are at_points, auto, bound"),
        ("tag auto, monotone", "mine cannot be tagged 'monotone'.*f\\(x\\) <= f\\(y\\)"),
        ("tag fact", "no other variable"),
        ("tag auto(Pr)", "cannot be tagged 'auto' on 'Pr'"),
        ("tag", "write 'tag auto'"),
    ],
)
def test_a_bad_tag_is_refused_at_its_line(line, message):
    with pytest.raises(InputError, match=f"(?s){message}") as caught:
        lemma(f" let x, y : real\n show erf(x) <= 1 + y^2\n {line}\n")
    assert caught.value.place.line == 4


@pytest.mark.parametrize(("name", "message"), [("no_such_lemma", "library lacks"), ("exp_pos", "no value")])
def test_a_tactic_that_misnames_a_lemma_or_a_variable_is_an_error(monkeypatch, name, message):
    monkeypatch.setattr(PREDICATE, "tactics", [])
    PREDICATE.register("<")(lambda scope, goal, depth: scope.search.lemma(name, wrong=0))
    with pytest.raises(InternalError, match=message):
        try_to_prove(parse_claim("0 < x^2 + 1"), Context(library_lemmas()))


def named_lemmas():
    """The calls in the prover's source that spell out a lemma's name, or a pattern for it."""
    for path in sorted(Path(pacsym.prover.__file__).parent.rglob("*.py")):
        for call in (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)):
            called = getattr(call.func, "attr", getattr(call.func, "id", ""))
            position = {"use": 1, "apply_lemma": 1, "by_law": 2, "lemma": 0, "has": 0}.get(
                called, len(call.args)
            )
            for name in call.args[position : position + 1]:
                if isinstance(name, ast.Constant | ast.JoinedStr):
                    parts = getattr(name, "values", [name])
                    pattern = "".join(p.value if isinstance(p, ast.Constant) else r"\w+" for p in parts)
                    keywords = {None} if called == "has" else {keyword.arg for keyword in call.keywords}
                    yield f"{path.name}:{call.lineno}", pattern, keywords


def test_each_lemma_that_a_tactic_names_is_in_the_library_with_those_variables():
    calls = list(named_lemmas())
    assert len(calls) > 50
    for place, pattern, keywords in calls:
        found = [found for key, found in library_lemmas().items() if re.fullmatch(f"library.{pattern}", key)]
        variables = [{variable.name for variable in each.variables} for each in found]
        # None stands for `**values`, which may give the other variables.
        assert any(keywords - {None} <= v if None in keywords else keywords == v for v in variables), place
