"""Each case builds a claim and its certificate twice: as it should be, and with one thing wrong."""

import pytest

from pacsym.kernel import Rejected, verify
from pacsym.kernel.calculus import differentiation
from pacsym.kernel.events import weights
from pacsym.kernel.rules import RULES
from pacsym.kernel.solver import METHODS
from pacsym.kernel.statements import obligation, statement
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import eq, forall_in, lt
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, num, type_term
from pacsym.terms.types import INT, REAL
from tests.kernel.building import VARIABLES, arithmetic, assume, formula, infer, lemma, number

x, y, k, A, B = (VARIABLES[name] for name in "xykAB")
CASES = []


def rejected_as(complaint):
    return lambda build: CASES.append(pytest.param(build, complaint, id=build.__name__))


def claim(goal, *assumptions):
    return Claim(tuple(map(formula, assumptions)), formula(goal))


def using(proof, *assumptions):
    """A certificate for `0 < 1` that is accepted just if the given inferences are."""
    return claim("0 < 1", *assumptions), arithmetic("0 < 1", proof)


@rejected_as("arithmetic does not give")
def a_part_is_taken_from_a_disjunction(bad):
    premise = "x > 0 or y > 0" if bad else "y > 0"
    return using(arithmetic("y > 0", assume(premise)), premise)


@rejected_as("arithmetic does not give")
def a_conjunction_gains_a_part(bad):
    return using(arithmetic(f"x > 0 and {'y' if bad else 'x'} > 0", assume("x > 0")), "x > 0")


@rejected_as("arithmetic does not give")
def changed_constant(bad):
    goal = f"{3 if bad else 2}*x*y <= x^2 + y^2"
    return claim(goal), arithmetic(goal)


@rejected_as("proves something else")
def changed_claim(bad):
    return claim(f"{3 if bad else 2}*x*y <= x^2 + y^2"), arithmetic("2*x*y <= x^2 + y^2")


@rejected_as("proves something else")
def definedness_left_out(bad):
    stated = claim("log(x) = log(x)", "x > 0")
    return stated, arithmetic(stated.goal if bad else obligation(stated), assume("x > 0"))


@rejected_as("arithmetic does not give")
def division_that_may_be_by_zero(bad):
    return using(arithmetic("x/x = 1", assume("x >= 0" if bad else "x > 0")), "x >= 0", "x > 0")


@rejected_as("arithmetic does not give")
def gap_between_reals(bad):
    name = "x" if bad else "n"
    return using(arithmetic(f"{name} <= 0 or {name} >= 1"))


@rejected_as("arithmetic does not give")
def gap_between_powers_that_may_be_fractions(bad):
    power = "2^n" if bad else "n^2"
    return using(arithmetic(f"{power} <= 0 or {power} >= 1"))


@rejected_as("no such method")
def unknown_method(bad):
    return using(arithmetic("x < x + 1", method='(echo "unsat")' if bad else "linear"))


@rejected_as("no such rule")
def unknown_rule(bad):
    return using(infer("trust" if bad else "evaluate", "1 < 2"))


@rejected_as("not a core term")
def term_that_unfolds(bad):
    side = app("ceil" if bad else "floor", x)
    return using(arithmetic(eq(side, side)))


@rejected_as("not the one needed")
def missing_side_condition(bad):
    return using(lemma("exp_log", ("" if bad else "y > 0 implies ") + "y > 0 and exp(log(y)) = y", x="y"))


@rejected_as("not the one needed")
def wrong_instance(bad):
    return using(lemma("add_one_le_exp", "1 + y <= exp(y)", x="z" if bad else "y"))


@rejected_as("not available")
def unknown_lemma(bad):
    return using(lemma("wishful" if bad else "add_one_le_exp", "1 + x <= exp(x)"))


@rejected_as("not of type int")
def real_for_an_integer(bad):
    n = "y" if bad else "k"
    instance = substitute(statement(library_lemmas()["library.factorial_def"]), {VARIABLES["n"]: k})
    return using(lemma("factorial_def", instance, n=n))


@rejected_as("cannot be random")
def random_value_for_a_constant(bad):
    value = "X" if bad else "x"
    return using(lemma("mean_of_constant", f"has_mean({value})", c=value))


@rejected_as("not the one needed")
def instance_that_captures(bad):
    index = "k" if bad else "j"
    a, b = sorted(
        (v for v in library_lemmas()["library.sum_empty"].variables if v.type.result is INT), key=repr
    )
    value = function((VARIABLES["n"],), k)
    conclusion = f"0 < 1 implies sum(k, {index}, 1, 0) = 0"
    return using(infer("lemma", conclusion, terms=("f", value, a, ONE, b, ZERO), name="library.sum_empty"))


@rejected_as("hypothesis that the claim does not make")
def assume_what_is_not_given(bad):
    return claim("x > 0", "x >= 0" if bad else "x > 0"), assume("x > 0")


@rejected_as("hypothesis that the claim does not make")
def assume_a_mean_that_is_not_written(bad):
    stated = claim("0 < 1", "E(Y) = 0" if bad else "E(X) = 0")
    return stated, arithmetic("0 < 1", assume("has_mean(X)"))


@rejected_as("hypothesis that the claim does not make")
def discharge_another_hypothesis(bad):
    goal = f"x > {0 if bad else 2} implies x > 1"
    return claim(goal), infer("discharge", goal, arithmetic("x > 1", assume("x > 2")))


@rejected_as("not the one needed")
def modus_ponens_backwards(bad):
    given, concluded = ("y > 0", "x > 0") if bad else ("x > 0", "y > 0")
    proof = infer("modus_ponens", concluded, assume("x > 0 implies y > 0"), assume(given))
    return claim(concluded, "x > 0 implies y > 0", given), proof


@rejected_as("limits the variable")
def generalize_a_limited_variable(bad):
    goal = f"forall {'x' if bad else 'y'} : real, x > 0"
    return claim(goal, "x > 0"), infer("generalize", goal, assume("x > 0"))


@rejected_as("not of type int")
def specialize_at_a_fraction(bad):
    value, given = "0.5" if bad else "5", "forall n : int, n <= n^2"
    return using(infer("specialize", f"{value} <= {value}^2", assume(given), terms=[value]), given)


@rejected_as("not the one needed")
def specialize_and_capture(bad):
    given = "forall x : real, exists y : real, y > x"
    bound = "y" if bad else "z"
    return using(
        infer("specialize", f"exists {bound} : real, {bound} > y", assume(given), terms=["y"]), given
    )


@rejected_as("limits the outcome")
def every_outcome_from_one(bad):
    here = assume("X > 0") if bad else infer("this_outcome", "X > 0", assume("surely(X > 0)"))
    everywhere = infer("every_outcome", "surely(X > 0)", here)
    return using(infer("discharge", "X > 0 implies surely(X > 0)", everywhere), "X > 0")


@rejected_as("should be 'surely'")
def this_outcome_from_probability_one(bad):
    given = "Pr(X > 0) = 1" if bad else "surely(X > 0)"
    return using(infer("this_outcome", "X > 0", assume(given)), given)


def under(equation, conclusion, rule="congruence"):
    inner = infer(rule, conclusion, assume(equation))
    return using(infer("discharge", app("implies", formula(equation), inner.conclusion), inner))


@rejected_as("differ by more")
def congruence_without_the_equation(bad):
    return under("x = z" if bad else "x = y", "exp(x) = exp(y)")


@rejected_as("differ by more")
def congruence_on_a_bound_variable(bad):
    index = "k" if bad else "j"
    return under("k = 0", f"sum(k, {index}, 1, n) = sum(0, {index}, 1, n)")


@rejected_as("differ by more")
def congruence_under_an_expectation(bad):
    name = "X" if bad else "x"
    return under(f"{name} = 0", f"E({name}) = E(0)")


@rejected_as("differ by more")
def congruence_of_sets_without_the_equation(bad):
    return under("a = b" if bad else "G = H", "card(G) = card(H)")


@rejected_as("differ by more")
def congruence_on_a_bound_member(bad):
    member = "a" if bad else "h"
    return under("a = b", f"set(g(a) > 0, {member}, T) = set(g(b) > 0, {member}, T)")


@rejected_as("an equation or an equivalence")
def congruence_from_one_direction(bad):
    back = "y > 0 implies z > 0" if bad else "y > 0 implies x > 0"
    return under(f"(x > 0 implies y > 0) and ({back})", "not x > 0 iff not y > 0")


@rejected_as("differ by more")
def congruence_of_events_under_a_probability(bad):
    event = "A" if bad else "x > 0"
    return under(f"{event} iff y > 0", f"Pr({event}) = Pr(y > 0)")


@rejected_as("differ by more")
def congruence_of_a_draw_under_an_expectation(bad):
    member = "variate(D)" if bad else "b"
    return under(f"{member} = a", f"E(g({member})) = E(g(a))")


@rejected_as("differ by more")
def congruence_between_types(bad):
    return under("x = x", f"finite(all({'int' if bad else 'real'})) implies finite(all(real))")


@rejected_as("limits a variable")
def instantiate_a_limited_function(bad):
    given = "f(1) > 0" if bad else "x > 0"
    value = function((k,), k)
    return using(
        infer("instantiate", "1 < 1 + 1", arithmetic("f(1) < f(1) + 1", assume(given)), terms=("f", value)),
        given,
    )


@rejected_as("limits a variable")
def instantiate_a_limited_type(bad):
    given = "finite(all(T))" if bad else "x > 0"
    general = arithmetic("finite(all(T)) or x > 0", assume(given))
    return using(
        infer("instantiate", "finite(all(int)) or x > 0", general, terms=("T", type_term(INT))), given
    )


def at_a_type(conclusion, type, *values):
    general = arithmetic("a = b or a != b")
    return using(infer("instantiate", conclusion, general, terms=("T", type_term(type), *values)))


@rejected_as("needs a value too")
def instantiate_a_type_without_its_members(bad):
    return at_a_type("x = y or not x = y", REAL, "a", "x", *(() if bad else ("b", "y")))


@rejected_as("not of type")
def instantiate_an_integer_at_a_real(bad):
    return at_a_type("x = n or not x = n", INT if bad else REAL, "a", "x", "b", "n")


@rejected_as("cannot be random")
def instantiate_a_constant_under_a_mean(bad):
    value = "X" if bad else "y"
    general = arithmetic("E(x) < E(x) + 1")
    return using(infer("instantiate", f"E({value}) < E({value}) + 1", general, terms=("x", value)))


@rejected_as("not the one needed")
def instantiate_and_capture(bad):
    general = infer("generalize", "forall y : real, x < x + 1 + y*y", arithmetic("x < x + 1 + y*y"))
    bound = "y" if bad else "z"
    conclusion = f"forall {bound} : real, y < y + 1 + {bound}*{bound}"
    return using(infer("instantiate", conclusion, general, terms=("x", "y")))


def from_bodies(premise, conclusion):
    return using(infer("extensionality", conclusion, assume(premise)), premise)


@rejected_as("not the one needed")
def extensionality_on_another_set(bad):
    return from_bodies(f"forall h in {'G' if bad else 'H'}: g(h) = 0", "sup(g(h), h, H) = sup(0, h, H)")


@rejected_as("not the one needed")
def extensionality_from_one_point(bad):
    premise = "g(a) = 0" if bad else "forall a in support(D): g(a) = 0"
    return from_bodies(premise, "E(g(a), a, D) = E(0, a, D)")


@rejected_as("not the one needed")
def extensionality_from_an_inclusion(bad):
    premise = f"forall h : T, h in G {'implies' if bad else 'iff'} h in H"
    return from_bodies(premise, "set(h in G, h, T) = set(h in H, h, T)")


@rejected_as("differ only in its body")
def extensionality_with_other_limits(bad):
    return from_bodies("forall k in 1..n: f(k) = 1", f"sum(f(k), k, 1, n) = sum(1, k, {0 if bad else 1}, n)")


@rejected_as("differ only in its body")
def extensionality_across_binders(bad):
    return from_bodies("forall h in H: g(h) = 1", f"sum(g(h), h, H) = {'prod' if bad else 'sum'}(1, h, H)")


@rejected_as("must not be free")
def extensionality_with_a_limit_that_is_bound(bad):
    high = "k" if bad else "n"
    return from_bodies(f"forall j in 1..{high}: f(j) = 1", f"sum(f(k), k, 1, {high}) = sum(1, k, 1, {high})")


@rejected_as("must be one binder")
def extensionality_from_one_outcome(bad):
    binder, sign = ("independent", "iff") if bad else ("sum", "=")
    conclusion = f"{binder}(X, k, 1, n) {sign} {binder}(Y, k, 1, n)"
    return under("forall k in 1..n: X = Y", conclusion, "extensionality")


@rejected_as("arithmetic does not give")
def membership_of_another_member(bad):
    return using(arithmetic(f"{'b' if bad else 'a'} in H or x > 0", assume("a in H")), "a in H")


def by_induction(start, base, heredity):
    goal = f"forall k in {start}..oo: k >= 1"
    step = infer("generalize", f"forall k : int, {heredity}", arithmetic(heredity))
    return claim(goal), infer("induction", goal, arithmetic(base), step)


@rejected_as("not the one needed")
def wrong_induction_base(bad):
    start = 0 if bad else 1
    return by_induction(start, "1 >= 1", f"{start} <= k and k >= 1 implies k + 1 >= 1")


@rejected_as("not the one needed")
def induction_that_skips(bad):
    return by_induction(1, "1 >= 1", f"1 <= k and k >= 1 implies k + {2 if bad else 1} >= 1")


@rejected_as("not the one needed")
def derivative_without_its_conditions(bad):
    terms = (number("1/x"), x, num(-1), ONE)
    true = differentiation(*terms)
    assert true.args[0] is forall_in(x, num(-1), ONE, formula("x != 0"))
    return using(infer("differentiate", true.args[1] if bad else true, terms=terms))


@rejected_as("no rule differentiates")
def derivative_of_a_kink(bad):
    name = "x" if bad else "y"
    conclusion = app("derivative", x, number(f"abs({name})"), ZERO, ZERO, ONE)
    return using(infer("differentiate", conclusion, terms=(f"abs({name})", x, ZERO, ONE)))


@rejected_as("evaluation does not give")
def evaluate_what_is_barely_false(bad):
    return using(infer("evaluate", f"exp(pi*sqrt(163)) {'>=' if bad else '<'} 640320^3 + 744"))


@rejected_as("evaluate")
def evaluate_what_has_no_value(bad):
    return using(infer("evaluate", f"0*log({0 if bad else 2}) = 0"))


@rejected_as("only constants")
def evaluate_a_variable(bad):
    return using(infer("evaluate", f"0*{'x' if bad else 'pi'} = 0"))


@rejected_as("only numbers")
def evaluate_a_set(bad):
    return using(infer("evaluate", "card(range(1, 2)) = 2" if bad else "sum(1, k, 1, 2) = 2"))


@rejected_as("only numbers")
def evaluate_a_draw(bad):
    return using(infer("evaluate", f"0*{'variate(rademacher)' if bad else 'pi'} = 0"))


def positive(text, *cuts):
    term = number(text)
    conclusion = forall_in(x, num(cuts[0]), num(cuts[-1]), lt(0, term))
    return using(infer("enclose", conclusion, terms=(term, x, *map(num, cuts))))


@rejected_as("not shown positive")
def enclose_past_a_root(bad):
    return positive("3 - exp(x)", -1, 0, 2 if bad else 1)


@rejected_as("not shown positive")
def enclose_across_a_pole(bad):
    return positive("1/x^2", -1 if bad else 1, 2)


@rejected_as("not the one needed")
def weights_with_a_cell_left_out(bad):
    event = formula("A or B")
    total = weights(formula("A") if bad else event, [A, B]).args[1]
    return using(infer("weights", eq(app("Pr", event), total), terms=(event, A, B)))


def on_matrices(rule, equation, *divisors):
    types = {"M": "matrix(2, 2)", "N": "matrix(2, 2)", "u": "vector(2)"}
    conclusion = core(parse_claim(equation, [], types).goal)
    return using(infer(rule, conclusion, *map(assume, divisors)), *divisors)


@rejected_as("do not expand alike")
def expand_with_factors_swapped(bad):
    return on_matrices(
        "expand", f"transpose(M*N) = transpose({'M' if bad else 'N'})*transpose({'N' if bad else 'M'})"
    )


@rejected_as("do not expand alike")
def expand_across_a_zero_divisor(bad):
    return on_matrices("expand", "x*(u/x) = u", "y != 0" if bad else "x != 0")


@rejected_as("not the one needed")
def definition_of_another_matrix(bad):
    return on_matrices("definition", f"frobenius(M) = sqrt(dot(M, {'N' if bad else 'M'}))")


@rejected_as("has no definition")
def definition_of_a_primitive(bad):
    return on_matrices("definition", f"{'det' if bad else 'frobenius'}(M) = sqrt(dot(M, M))")


@pytest.mark.parametrize(("build", "complaint"), CASES)
def test_only_the_untampered_certificate_is_accepted(build, complaint):
    verify(*build(bad=False), library_lemmas())
    tampered = build(bad=True)
    with pytest.raises(Rejected, match=complaint):
        verify(*tampered, library_lemmas())


def test_the_cases_use_every_rule():
    used = {step.rule for case in CASES for step in case.values[0](bad=False)[1].inferences()}
    assert used == {*RULES, "lemma"}


def test_a_known_step_counts_only_if_it_is_given():
    stated, proof = claim("x > 0"), arithmetic("x > 0", assume("x > 1"))
    assert verify(stated, proof, {}, [formula("y > 1"), formula("x > 1")]).known == (1,)
    with pytest.raises(Rejected, match="does not make"):
        verify(stated, proof, {}, [formula("y > 1")])


def test_a_lemma_asks_for_the_means_that_it_writes():
    needs = statement(library_lemmas()["library.expectation_le"]).args[0].args
    assert {formula("has_mean(X)"), formula("has_mean(Y)")} <= set(needs)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("arguments", [(-1, -2), (1, 2**61)])
def test_atoms_whose_digests_collide_stay_apart(arguments, method):
    a, b = (Term("exp", (num(argument),)) for argument in arguments)
    product = 2 * (a * (b + 1) + b * (a + 1))
    verify(*using(arithmetic(eq(product, 2 * (2 * a * b + a + b)))), {})
    with pytest.raises(Rejected):
        verify(*using(arithmetic(eq(product, 2 * (a * b + a + b)), method=method)), {})
