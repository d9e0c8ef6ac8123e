import re
from pathlib import Path

import pytest

from pacsym.errors import InputError, Place
from pacsym.language.document import as_lemma
from pacsym.language.reader import library_files, library_lemmas, parse_document, read_document
from pacsym.notation.text import to_text
from pacsym.terms.claim import Cases, Induction, UseLemma
from pacsym.terms.core import core
from pacsym.terms.term import var
from pacsym.terms.types import INT

SAMPLE = Path(__file__).with_name("sample.deriv")


def blocks(text):
    return parse_document(text, Path("t.deriv")).blocks


def steps(lines, before=""):
    return blocks(f"{before}theorem t\n  let x, y : real\n  let i, n : int\n{lines}\n")[-1].steps


def meaning(document):
    return [
        (
            b.name,
            b.source,
            [a.formula for a in b.assumptions],
            [(s.formula, s.place.line, s.hints) for s in b.steps],
        )
        for b in document.blocks
    ]


def test_a_calc_has_a_step_at_each_sign():
    block = read_document(SAMPLE).blocks[0]
    links = block.steps[:4]
    assert [(step.place.line, step.place.column) for step in links] == [(9, 5), (10, 5), (11, 6), (12, 5)]
    assert all(a.formula.args[1] is b.formula.args[0] for a, b in zip(links, links[1:], strict=False))
    assert [step.hints for step in links] == [(), (), (UseLemma("binomial_theorem"),), ()]
    assert [step.chain for step in block.steps] == [1, 1, 1, 1, 0]
    assert block.place == Place(str(SAMPLE), 4, 1)
    assert (block.source, to_text(block.assumptions[0].formula)) == ("Cours n° 2, “Sauer” # 1", "1 <= d <= m")


def test_each_kind_of_block():
    _, phase, either, cited, checked, erratum = read_document(SAMPLE).blocks
    assert phase.steps[0].hints == (Induction(var("k", INT)),)
    assert to_text(core(phase.steps[0].formula.args[0])) == "iterate(y -> 3*y^2 - 2*y^3, k, a)"
    assert [repr(v.type) for v in either.variables] == ["event", "event", "random"]
    assert (cited.statement, as_lemma(cited)) == ("One line, and the next.", None)
    assert [run.check for run in checked.runs] == ["sauer", "sauer_tight"]
    assert (erratum.repairs, erratum.assumptions[0].modelled_on) == (("either",), ("folklore", "small_cases"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n").rstrip(),
        lambda text: text.replace("\n  ", "\n\t"),
        lambda text: text.replace("\n", "\n    "),
        lambda text: text.replace("\n  ", "\n\u00a0\u00a0").replace(" : ", "\u202f: "),
        lambda text: text.replace("-", "\u2212").replace("<=", "≤").replace(">=", "⩾"),
        lambda text: text.replace("-", "\u2013").replace(" * ", " × ").replace("*", "·"),
    ],
)
def test_a_file_as_people_save_it(saved, tmp_path):
    text = saved(SAMPLE.read_text(encoding="utf-8"))
    (tmp_path / "a.deriv").write_bytes(text.encode())
    assert meaning(read_document(tmp_path / "a.deriv")) == meaning(read_document(SAMPLE))
    assert meaning(parse_document(text, SAMPLE)) == meaning(read_document(SAMPLE))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named(encoding, tmp_path):
    (tmp_path / "a.deriv").write_bytes(SAMPLE.read_text(encoding="utf-8").encode(encoding))
    with pytest.raises(InputError, match="not UTF-8"):
        read_document(tmp_path / "a.deriv")


def test_how_a_line_goes_on():
    (step,) = steps("  show max(x,\n\n # why\n y) +\n 1\n * n\n >= x\n by one,\n library.two")
    assert to_text(step.formula) == "max(x, y) + 1*n >= x"
    assert (step.place.line, step.hints) == (10, (UseLemma("one"), UseLemma("library.two")))


def test_a_cases_hint_ends_at_the_next_link():
    first, second, third = steps("  calc\n x <= abs(x) by cases x < 0\n <= y < n by a")
    assert [to_text(hint.condition) for hint in first.hints if isinstance(hint, Cases)] == ["x < 0"]
    assert (to_text(second.formula), second.hints, third.hints) == ("abs(x) <= y", (), (UseLemma("a"),))


@pytest.mark.parametrize(
    "name",
    re.findall(r"\S+", "source show let calc use by in from cases theorem E e pi max sum lambda N ε eps' x₁"),
)
def test_keywords_and_built_ins_are_free_as_names(name):
    (block,) = blocks(
        f"theorem {name}\n let {name} : real\n assume {name} > 0\n show {name} <= 2 *\n {name} by a"
    )
    assert block.steps[0].formula.args == (var(name), 2 * var(name))


def test_a_function_in_a_hint_takes_the_sorts_of_the_lemma():
    lemma = 'cited c\n source "s"\n let f : real -> real\n let a : int, real -> real\n show f(0) = a(0, 0)\n'
    (step,) = steps(
        "  show x = x by c(f = t -> t^2, a = (i, t) -> i*t, z = 1/2), c(f = g)", lemma + "define g(x) = x\n"
    )
    values = dict(step.hints[0].values)
    assert values["f"].args == (var("t"), var("t") ** 2)
    assert values["a"].args[:2] == (var("i", INT), var("t"))
    assert (to_text(values["z"]), to_text(step.hints[1].values[0][1])) == ("1/2", "x' -> g(x')")


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        ("  define g(t) = t + i\n  show sum(g(i), i, 1, n) = 0", "sum(i' + i, i', 1, n) = 0"),
        ("  define g(t) = t + y\n  define h(y) = g(y)\n  show h(0) = 0", "0 + y = 0"),
        ("  define g(t) = sum(t*i, i, 1, n)\n  show g(i) = 0", "sum(i*i', i', 1, n) = 0"),
        ("  define g(t) = t + y\n  show iterate(g, n, 0) = 0", "iterate(y' -> y' + y, n, 0) = 0"),
        (
            "  define c = i\n  show forall i, i' in 1..n: c = i - i'",
            "forall i'' in 1..n: forall i' in 1..n: i = i'' - i'",
        ),
        ("  show forall i in 1..i: i = 0", "forall i' in 1..i: i' = 0"),
    ],
)
def test_no_variable_is_captured(lines, meant):
    assert to_text(core(steps(lines)[0].formula)) == meant


def test_a_local_definition_ends_with_its_block():
    with pytest.raises(InputError, match="5:7: 'c' is not declared"):
        blocks("theorem a\n define c = 1\n show c = 1\ntheorem b\n show c = 1")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("theorem t\n let x : real", "1:1: theorem t is not complete; add a 'show'"),
        ("erratum t\n show 1 < 0", "1:1: erratum t is not complete; add a 'repair'"),
        ("cited t\n show 1 < 2", "add a 'source'"),
        ('checked t\n statement "s"', "add a 'run'"),
        ("checked t\n run sauer\n show 1 < 0", "3:2: 'show' cannot stand in 'checked'"),
        ("axiom t\n show 1 < 0", "1:1: only pacsym's own axioms.deriv"),
        ("theorem t\n show 1 < 2\n assume 1 < 0", "3:2: 'assume' comes after a step"),
        ("theorem t\n show 1 < 2\n let x : real", "3:2: 'let' comes after a step"),
        ("theorem t\n show 1 < 2\ntheorem t\n show 1 < 2", "3:9: there is already a result named 't'"),
        ("theorem t\n have a: 1 < 2\n have a: 1 < 3", "3:7: this block already has a step named 'a'"),
        ("theorem t\n let x : real\n let x : int", "3:6: 'x' is declared twice"),
        ("theorem t\n assume e > 2\n let e : real", "3:6: 'e' has already been used"),
        ("define g(x) = x\ndefine g(x) = x", "2:8: 'g' is already defined"),
        ("define g(x) = g(x)", "1:15: 'g' is not declared"),
        ("define g(x) = x\ntheorem t\n show g(1, 2) = 1", "3:7: 'g' takes 1 argument, not 2; write g(x)"),
        ("define m(x) = E(x)\ntheorem t\n let X : random\n show m(X) = 0", "the type random"),
        (
            "theorem t\n let delta : real\n show detla > 0",
            "3:7: 'detla' is not declared; did you mean 'delta'?",
        ),
        (
            "theorem t\n let ε : real\n show ϵ > 0",
            "did you mean 'ε'? U+03F5 GREEK LUNATE EPSILON SYMBOL is not",
        ),
        (
            "define p(A : event) = Pr(A)\ntheorem t\n show 0 = 0 by iterate_succ(f = p)",
            "3:33: 'p' takes something random",
        ),
        ("theorem t\n let n : nat", "2:10: 'nat' is not a type; write int, and assume"),
        ("theorem t\n let n : int, x : real", "one type to a line"),
        ("theorem t\n let f : event -> real", "2:10: the type event is not allowed here"),
        ("theorem t\n let x : real\n show x = x by induction x", "induction needs an int variable"),
        ("theorem t\n let x, y : real\n assume x < 0,5 < y", "3:14: this comma between digits"),
        ("theorem t\n show 1 < 0,5", "2:12: unexpected ','; a number takes a decimal point"),
        ("theorem t\n shwo 1 < 2", "2:2: a line cannot start with 'shwo'; did you mean 'show'?"),
        ("theorem my-bound", "1:11: unexpected '-'; write 'theorem NAME'"),
        ("theorem t\n have 1 < 2", "write 'have NAME: FORMULA"),
        ("theorem t\n show (1 < 2\ntheorem u\n show 1 < 2", "2:7: this '(' is never closed"),
        ("theorem t\n have a: 1 <\n show 1 < 2", "2:12: something is missing after '<'"),
        ("theorem t\n calc 1 + 1", "2:2: this 'calc' has no link"),
        ("theorem t\n calc 1 < 2 and 2 < 3", "2:13: 'and' cannot stand in a 'calc'"),
        ("theorem t\n source “Cours”", "2:9: cannot read '“'; write straight quotes"),
        ('theorem t\n source "Cours', "2:9: cannot read '\"'; the text has no closing"),
        ("show 1 < 2", "1:1: this 'show' is outside any block"),
        ('use "none.deriv"', "1:5: there is no file none.deriv"),
    ],
)
def test_a_fault_is_placed_and_explained(text, said):
    with pytest.raises(InputError, match=re.escape(said)) as caught:
        blocks(text)
    assert caught.value.place.file == "t.deriv"


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.deriv").write_text(text)


def test_use_brings_in_definitions_through_a_diamond(tmp_path):
    base = 'use "base.deriv"\n'
    top = 'use "left.deriv"\nuse "right.deriv"\ntheorem t\n show g(1) = 2'
    write(tmp_path, base="define g(x) = 2*x\ntheorem b\n show 0 < 1", left=base, right=base, top=top)
    document = read_document(tmp_path / "top.deriv")
    assert to_text(core(document.blocks[0].steps[0].formula)) == "2*1 = 2"
    assert document.uses[0].uses[0] is document.uses[1].uses[0]


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (
            'use "top.deriv"',
            "other.deriv:1:5: files use each other in a cycle: top.deriv -> other.deriv -> top",
        ),
        ("define g = 2x", "other.deriv:1:13: an operator is missing"),
        ("define g = 2", "top.deriv:2:8: 'g' is already defined"),
        ("theorem t\n show 0 < 1", "top.deriv:3:9: there is already a result named 't'"),
    ],
)
def test_faults_of_use(other, said, tmp_path):
    write(tmp_path, top='use "other.deriv"\ndefine g = 1\ntheorem t\n show 0 < 1', other=other)
    with pytest.raises(InputError, match=re.escape(said)):
        read_document(tmp_path / "top.deriv")


@pytest.mark.parametrize(
    ("lines", "goal"),
    [
        ("have a: 0 < 1\n calc 1 < 2\n show 2 < 3\n show 3 < 4 < 5", "2 < 3 < 4 < 5"),
        ("have a: 5 < 6\n calc 1 <= 2 = 2 < 3\n calc 9 >= 8 = 8", "5 < 6 and 1 < 3 and 9 >= 8"),
        ("calc 1 < 3 > 2", "1 < 3 > 2"),
    ],
)
def test_what_a_theorem_states(lines, goal):
    assert to_text(as_lemma(blocks(f"theorem t\n {lines}")[0]).goal) == goal


def test_a_lemma_needs_the_means_that_its_steps_took_for_granted():
    text = "theorem t\n let X, Y, Z : random\n assume E(Z) = 0\n have a: E(Y^2) >= E(Z)\n show E(X) <= E(X)"
    assert list(map(to_text, as_lemma(blocks(text)[0]).assumptions)) == ["E(Z) = 0", "has_mean(Y^2)"]


def test_the_library_starts_with_the_axioms():
    assert library_files()[0].name == "axioms.deriv"
    names = [block.name for path in library_files() for block in read_document(path).blocks]
    assert list(library_lemmas()) == [f"library.{name}" for name in names]
