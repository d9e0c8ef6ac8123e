"""Sets, maps and distributions as text, which reads back, and as LaTeX, MathML and Typst."""

from random import Random
from xml.etree import ElementTree

import pytest

from pacsym.language.formulas import parse_formula, parse_types
from pacsym.language.shadowing import unmistakable
from pacsym.notation.latex import lay_out, to_latex
from pacsym.notation.spellings import MATRIX_OPERATORS, OBJECT_OPERATORS, word_for
from pacsym.notation.text import to_text
from pacsym.notation.typst import to_typst
from pacsym.report.mathml import to_mathml
from pacsym.report.wording import declarations
from pacsym.terms.core import core
from pacsym.terms.term import free_variables, subterms
from tests.object_terms import TYPES, VARIABLES, Grower

FORMULAS = [Grower(Random(seed)).formula(3 + seed % 2) for seed in range(300)]
WORDS = sorted({*filter(str.isidentifier, map(word_for, OBJECT_OPERATORS)), "iff", "type", "real", "sample"})


def test_each_formula_reads_back():
    assert OBJECT_OPERATORS - MATRIX_OPERATORS - {part.op for part in subterms(*FORMULAS)} == {"set"}
    for formula in FORMULAS:
        assert parse_formula(to_text(formula), VARIABLES) is formula, to_text(formula)


def test_each_core_formula_reads_back_to_the_same_core():
    for formula in (core(formula) for formula in FORMULAS[:120] if core(formula).size < 500):
        assert to_text(core(parse_formula(to_text(formula), VARIABLES))) == to_text(formula)


def test_variables_may_be_named_like_the_new_words():
    for seed in range(200):
        random = Random(seed)
        T, *names = random.sample([word for word in WORDS if word not in ("type", "real")], len(TYPES) + 2)
        names[random.randrange(len(names))] = random.choice(["type", "real"])
        types = [type.replace("T", T) for type in TYPES.values()]
        variables = parse_types(dict(zip([T, *names], types, strict=False)))
        formula = Grower(random, variables, names[-2:]).formula(3)
        shown = unmistakable([formula])[formula]
        declared = dict(line.split(" : ") for line in declarations(free_variables(shown)))
        assert parse_formula(to_text(shown), parse_types(declared)) is shown, to_text(shown)


def test_each_typesetter_takes_each_formula():
    for formula in (*FORMULAS[:60], *map(core, FORMULAS[:60:2])):
        assert to_typst(lay_out(formula))
        page = ElementTree.fromstring(f"<p>{to_mathml(formula)}</p>".replace("<wbr>", ""))
        assert page.find("code") is None and "\\" not in "".join(page.itertext())


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("sup(f(h), h, H)*y <= card(H)", r"(\sup_{h \in H} f(h)) y \le \lvert H \rvert"),
        ("E(f(S(1)), S, iid(D, n)) > 0", r"\mathbb{E}_{S \sim D^{n}}[f(S_{1})] > 0"),
        ("Pr(z in H | z != a, z, D) = 0", r"\Pr_{z \sim D}(z \in H \mid z \ne a) = 0"),
        ("a not in set(f(h) > 0, h, H)", r"a \notin \{h \in H : f(h) > 0\}"),
        ("R = insert(y, singleton(1, real))", r"R = \{y, 1\}"),
        ("subset(union(H, i, 1, n), T)", r"\bigcup_{i = 1}^{n} H \subseteq T"),
        ("H = minus(H, inter(H, empty(T)))", r"H = H \setminus (H \cap \emptyset)"),
        (
            "forall B : set(T), finite(B) iff A",
            r"\forall B \in \mathcal{P}(T) : \lvert B \rvert < \infty \iff A",
        ),
        ("exists h in H: KL(D, D) = 0", r"\exists h \in H : \operatorname{KL}(D \parallel D) = 0"),
        ("E(X | y) = Var(X)", r"\mathbb{E}[X \mid y] = \operatorname{Var}(X)"),
    ],
)
def test_usual_formulas_print_as_typed_and_as_in_a_lecture(text, latex):
    formula = parse_formula(text, VARIABLES)
    assert (to_text(formula), to_latex(formula)) == (text, latex)
