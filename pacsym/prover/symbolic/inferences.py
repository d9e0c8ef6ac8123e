"""Builders of certificate nodes. They check nothing; the kernel does that later."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from pacsym.kernel import Proof
from pacsym.terms.logic import conjuncts, eq, equal
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import Term, app


def assume(formula: Term) -> Proof:
    return Proof("assume", formula)


def linear(conclusion: Term, *premises: Proof) -> Proof:
    """By logic and linear arithmetic, where each monomial is an unknown."""
    if len(premises) == 1 and premises[0].conclusion is conclusion:
        return premises[0]
    return Proof("arithmetic", conclusion, tuple(dict.fromkeys(premises)), name="linear")


def discharge(condition: Term, proof: Proof) -> Proof:
    return Proof("discharge", app("implies", condition, proof.conclusion), (proof,))


def modus_ponens(implication: Proof, condition: Proof) -> Proof:
    return Proof("modus_ponens", implication.conclusion.args[1], (implication, condition))


def detach(fact: Proof, prove: Callable[[Term], Proof]) -> Proof:
    """The fact without its condition, if it has one."""
    return modus_ponens(fact, prove(fact.conclusion.args[0])) if fact.conclusion.op == "implies" else fact


def generalize(variable: Term, proof: Proof) -> Proof:
    return Proof("generalize", app("forall", variable, proof.conclusion), (proof,))


def for_each(variable: Term, condition: Term, proof: Proof) -> Proof:
    """What was proved of one value that meets the condition holds of them all."""
    return generalize(variable, discharge(condition, proof))


def specialize(proof: Proof, value: Term) -> Proof:
    variable, body = proof.conclusion.args
    return Proof("specialize", substitute(body, {variable: value}), (proof,), (value,))


def instantiate(proof: Proof, values: Mapping[Term, Term]) -> Proof:
    terms = tuple(term for pair in values.items() for term in pair)
    return Proof("instantiate", substitute(proof.conclusion, values), (proof,), terms) if values else proof


def choose(existential: Proof, witness: Term, body: Term, enough: Proof) -> Proof:
    """From `not forall x: body`, and that a goal follows wherever the body fails at the witness, the goal."""
    # Were the goal false, the body would hold for every value, against the fact.
    goal = enough.conclusion.args[1]
    denial = assume(app("not", goal))
    universal = generalize(witness, linear(body, enough, denial))
    return linear(goal, discharge(denial.conclusion, universal), existential)


def every_outcome(proof: Proof) -> Proof:
    return Proof("every_outcome", app("surely", proof.conclusion), (proof,))


def this_outcome(proof: Proof) -> Proof:
    return Proof("this_outcome", proof.conclusion.args[0], (proof,))


def evaluate(relation: Term) -> Proof:
    return Proof("evaluate", relation)


def definition(term: Term) -> Proof | None:
    meaning = OPERATORS[term.op].definition if term.op in OPERATORS else None
    return Proof("definition", equal(term, meaning(*term.args))) if meaning else None


def as_defined(formula: Term) -> Proof | None:
    """If it says just that an operator is what its definition is."""
    own = definition(formula.args[0]) if formula.op == "=" else None
    is_meant = own and alpha_normal(own.conclusion) is alpha_normal(formula)
    return Proof("definition", formula) if is_meant else None


def congruence(old: Term, new: Term, equations: Iterable[Proof]) -> Proof:
    """`old = new`, or `old implies new`, where the two differ by the equations."""
    return Proof("congruence", app("implies" if old.is_formula else "=", old, new), tuple(equations))


def transport(proof: Proof, new: Term, equations: Iterable[Proof]) -> Proof:
    """The same fact, with equals put for equals."""
    if proof.conclusion is new:
        return proof
    return modus_ponens(congruence(proof.conclusion, new, equations), proof)


def right_side(equation: Proof) -> Term:
    return equation.conclusion.args[1]


def chain(equations: Sequence[Proof]) -> Proof:
    """From a = b, b = c, and so on, the equation of the two ends."""
    first = equations[0]
    for following in equations[1:]:
        first = transport(first, eq(first.conclusion.args[0], right_side(following)), [following])
    return first


def parts(proof: Proof) -> list[Proof]:
    return [linear(part, proof) for part in conjuncts(proof.conclusion)]


def hypotheses_of_each(proof: Proof) -> dict[Proof, frozenset[Term]]:
    """What each inference rests on, in alpha-normal form."""
    rests_on: dict[Proof, frozenset[Term]] = {}
    for step in proof.inferences():
        rests_on[step] = frozenset().union(*[rests_on[premise] for premise in step.premises])
        if step.rule == "assume":
            rests_on[step] = frozenset([alpha_normal(step.conclusion)])
        elif step.rule == "discharge" and step.conclusion.op == "implies":
            rests_on[step] -= {alpha_normal(step.conclusion.args[0])}
    return rests_on
