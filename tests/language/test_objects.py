"""Reading types, sets, maps and distributions, and what is said when they are misused."""

import re
from pathlib import Path
from random import Random

import pytest

from pacsym.checker.plan import plan
from pacsym.errors import InputError, Place
from pacsym.language.formulas import parse_claim, parse_formula
from pacsym.language.reader import parse_document
from pacsym.notation.spellings import BUILT_IN, OVERLOADS
from pacsym.notation.text import to_text
from pacsym.terms.core import core, expanded
from pacsym.terms.term import subterms
from tests.object_terms import TYPES, VARIABLES

LETS = "".join(f"  let {name} : {type}\n" for name, type in TYPES.items())
PRELUDE = """
define size(U : type, B : set(U)) = card(B)
define only(U : type, u : U) = singleton(u)
define equals(U : type, u : U, v : U) = u = v
define risk(U : type, L : U -> real, P : distribution(U)) = E(L(u)*E(L(u), u, P), u, P)
cited lemma
  source "a book"
  let U : type
  let B : set(U)
  let F : U -> real
  let L : map(int, U)
  show sum(F(u), u, B) >= F(L(1))
"""
OTHER_WORDS = ["size", "only", "equals", "risk", "S", "f", "iterate", *sorted(BUILT_IN)[::8]] * 2
NEW_WORDS = sorted({word for word, _, _ in OVERLOADS} | {"iff", "type", "rademacher", "sample", "formula"})


def read(text):
    document = parse_document(text, Path("t.deriv"))
    plan([document])
    return document


def shown(step):
    return read(f"{PRELUDE}theorem t\n{LETS}  show {step}").blocks[-1].steps[0]


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("a not in H and a ∈ H or a∉H", "not a in H and a in H or not a in H"),
        ("forall h ∈ H: h not in\n H", "forall h in H: not h in H"),
        ("inter(singleton(i), i, 1, n) = range(1, 1)", "inter(singleton(i), i, range(1, n)) = range(1, 1)"),
        ("f = map(f(x), x, T, real)", "f = f"),
    ],
)
def test_short_forms(short, long):
    assert parse_formula(short, VARIABLES) is parse_formula(long, VARIABLES)


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("a in R", 1, "found type T where type real is wanted"),
        ("H = R", 5, "found type set(real) where type set(T) is wanted"),
        ("H <= H", 1, "found type set(T) where type real is wanted"),
        ("card(y) = 0", 6, "found type real where type set(any) is wanted"),
        ("E(f(z), z, H) = 0", 12, "found type set(T) where type distribution(any) is wanted"),
        ("finite(union(singleton(1), R))", 28, "singleton(1, real)"),
        ("y in singleton(1)", 1, "singleton(1, real)"),
        ("finite(singleton(y, int))", 18, "found type real where type int is wanted"),
        ("normal(0, 1) = bernoulli(y)", 16, "are on int"),
        ("finite(union(H, i, H, n))", 20, "found type set(T) where type real is wanted"),
        ("finite(union(H))", 8, "union(A, B) or union(body, h, H) or union(body, i, lo, hi)"),
        ("finite(empty(a))", 14, "a type should come here"),
        ("forall h not in H: A", 10, "forall h in H"),
        (f"forall B : {'set(' * 60}T{')' * 60}, A", 52, "more than 50 names"),
        (f"finite({'subsets(' * 60}H{')' * 60})", 96, "more than 50 names"),
    ],
)
def test_a_slip_gets_its_column_and_a_reason(text, column, said):
    with pytest.raises(InputError, match=re.escape(said)) as caught:
        parse_formula(text, VARIABLES, place=Place("f", 7, 1))
    assert caught.value.place == Place("f", 7, column)


def test_a_type_is_declared_before_its_use_and_hides_no_other():
    with pytest.raises(InputError, match="declare 'T : type' before it"):
        parse_claim("finite(H)", types={"H": "set(T)", "T": "type"})
    with pytest.raises(InputError, match="'real' is a type already"):
        parse_claim("0 < 1", types={"real": "type"})


def test_a_definition_takes_its_types_from_its_arguments():
    formula = shown("equals(n, y) and size(only(H)) = size(R)").formula
    assert to_text(expanded(formula)) == "n = y and card(singleton(H)) = card(R)"
    with pytest.raises(InputError, match=re.escape("found type set(T) where type T is wanted")):
        shown("equals(a, H)")


@pytest.mark.parametrize("body", ["d{0}(d{0}(u))", "first(1, d{0}(map(u, v, U)))"])
def test_types_cannot_blow_up(body):
    lines = ["define first(U : type, x, u : U) = x", "define d0(U : type, u : U) = map(u, v, U)"]
    lines += [f"define d{n + 1}(U : type, u : U) = {body.format(n)}" for n in range(60)]
    with pytest.raises(InputError, match="more than 50 names"):
        read("\n".join(lines))


def test_a_hint_gives_types_and_functions_on_them():
    (hint,) = shown("A by lemma(U = set(T), F = h -> card(h), L = i -> H)").hints
    assert [repr(value.type) for _, value in hint.values] == ["type", "set(T) -> int", "map(int, set(T))"]
    with pytest.raises(InputError, match=re.escape("found type set(T) where type set(int) is wanted")):
        shown("A by lemma(U = int, B = H)")


def test_no_new_word_is_reserved():
    for word in NEW_WORDS:
        text = f"theorem v\n let {word} : real\n show 2*{word} > {word}\n"
        text += f"theorem f\n let {word} : real, real -> real\n show {word}(1, 2) > 0\n"
        text += f"define {word}(x) = x\ntheorem d\n show {word}(1) > 0"
        formulas = [block.steps[0].formula for block in parse_document(text, Path("t.deriv")).blocks]
        formulas.append(parse_claim(f"not {word} > 0 or not in > 0", types={"inf": "real"}).goal)
        assert {part.op for part in subterms(*formulas)} == {
            *"*>",
            "var",
            "num",
            "call",
            "defined",
            "not",
            "or",
        }


def random_text(random, depth):
    if depth == 0 or random.random() < 0.3:
        return random.choice(
            [*TYPES, "h", "h", "1", "int", "real", "rademacher", "set(T)", "size", "only", "oo"]
        )
    word, count, bar = random.choice([*OVERLOADS, *[(w, random.randint(1, 4), False) for w in OTHER_WORDS]])
    parts = [random_text(random, depth - 1) for _ in range(max(count, 2))]
    form = random.randrange(10)
    if form == 0:
        return f"({parts[0]} {random.choice(['in', 'not in', '=', '!=', 'iff', '<', '+'])} {parts[1]})"
    if form == 1:
        return f"(forall h in {parts[0]}: {parts[1]})"
    parts[1] = "h" if count > 2 else parts[1]
    listed = [" | ".join(parts[:2]), *parts[2:]] if bar else parts[:count]
    return f"{word}({', '.join(listed)})"


def test_random_uses_of_the_new_words_are_read_or_refused_with_a_place():
    random, count = Random(0), 0
    for _ in range(700):
        text = random_text(random, random.randint(1, 2))
        hint = f"A by lemma({random.choice('UBFL')} = {random.choice(['', 'h -> '])}{text}, U = T)"
        try:
            core(shown(random.choice([text, f"{text} = {text}", f"{text} = {text}", hint])).formula)
            count += 1
        except InputError as error:
            assert error.place.line
    assert count > 30
