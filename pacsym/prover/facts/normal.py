"""Normal forms, with proofs: each atom gets canonical arguments, then is rewritten by its own laws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.numeric.exact import enclose, truth
from pacsym.prover.facts import signs
from pacsym.prover.state.registry import LOCAL_REWRITE, REWRITE, Stage
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import OutOfWork, Stuck, or_stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import is_arithmetic, open_arguments, tidy, whole
from pacsym.prover.symbolic.inferences import congruence, right_side
from pacsym.terms.logic import conjuncts, eq
from pacsym.terms.substitution import alpha_normal, fresh, function, substitute
from pacsym.terms.term import BINDERS, CONNECTIVES, RELATIONS, Operand, Term, app, free_variables, num, var

_MAX_EXACT_BITS = 2_000
_COUNTING = frozenset({"factorial", "binomial", "sum", "prod"})


def normal(scope: Scope, term: Term) -> tuple[Term, tuple[Proof, ...]]:
    """The term with each atom in normal form, and the equations that were used."""
    if term.op == "num":
        return term, ()
    if ("normal", term) not in scope.memo:
        if term.op in RELATIONS or term.op in CONNECTIVES or is_arithmetic(term):
            results = [normal(scope, arg) for arg in term.args]
            equations = tuple(dict.fromkeys(equation for _, used in results for equation in used))
            result = term.with_args(tuple(new for new, _ in results)), equations
        elif term.op == "call" and term.is_formula:
            changes = {arg: equation for arg in term.args[1:] if (equation := canonical(scope, arg))}
            arguments = [right_side(changes[arg]) if arg in changes else arg for arg in term.args]
            result = term.with_args(tuple(arguments)), tuple(changes.values())
        else:
            scope.memo["normal", term] = term, ()  # A law that leads back here must not loop.
            scope.normalising.add(term)
            try:
                equation = None if term.is_formula else _normal_atom(scope, term)
            except OutOfWork:  # Only a side task may have run out, and the next should not find it half done.
                scope.memo.pop(("normal", term), None)
                scope.home_of(term).memo.pop(("law", term), None)
                raise
            finally:
                scope.normalising.discard(term)
            if equation is None:
                result = term, ()
            else:  # A lemma may have named the bound variables otherwise.
                result = right_side(equation), (inferences.linear(eq(term, right_side(equation)), equation),)
        scope.memo["normal", term] = result
    found: tuple[Term, tuple[Proof, ...]] = scope.memo["normal", term]
    return found


def normal_fact(scope: Scope, fact: Proof) -> Proof:
    return inferences.transport(fact, *normal(scope, fact.conclusion))


def normal_right_side(scope: Scope, equation: Proof) -> Proof:
    right, used = normal(scope, right_side(equation))
    return inferences.transport(equation, eq(equation.conclusion.args[0], right), used)


def by_normal_signs(scope: Scope, formula: Term) -> Proof:
    """From the signs of the factors of its normal form."""
    new, used = normal(scope, formula)
    return inferences.transport(signs.settle(scope, new), formula, used)


def simplified(scope: Scope, term: Term) -> Term:
    """The canonical form, without its proof."""
    return tidy(normal(scope, term)[0])


def canonical(scope: Scope, term: Term) -> Proof | None:
    """`term = ...`, with normal atoms and canonical arithmetic; None if it is so already."""
    new, used = normal(scope, term)
    steps = [congruence(term, new, used)] if new is not term else []
    with suppress(Stuck, TooLarge):
        final = tidy(new)
        if not final.is_integer:
            final = whole(final) or final
        if final is not new:
            steps.append(signs.by_algebra(scope, eq(new, final)))
    return inferences.chain(steps) if steps and right_side(steps[-1]) is not term else None


def _normal_atom(scope: Scope, atom: Term) -> Proof | None:
    scope.search.spend(0.05)
    if alpha_normal(atom) in scope.rewrites:
        rewrite = scope.rewrites[alpha_normal(atom)]
        return normal_right_side(scope, inferences.linear(eq(atom, right_side(rewrite)), rewrite))
    if step := _canonical_arguments(scope, atom):
        return normal_right_side(scope, step)
    home = scope.home_of(atom) if atom.op in BINDERS or atom.op == "E" else scope
    with suppress(Stuck, TooLarge):
        by_its_laws = partial(_first_of, REWRITE, home, atom)
        step = _exact_value(atom) or remembered(home.memo, ("law", atom), by_its_laws)
        scope.search.spend(0.4)
        scope.rewrites[alpha_normal(atom)] = step = normal_right_side(scope, step)
        return step
    with suppress(Stuck):
        return normal_right_side(scope, _first_of(LOCAL_REWRITE, scope, atom))
    return None


def _first_of(stage: Stage[Callable[[Scope, Term], Proof | None]], scope: Scope, atom: Term) -> Proof:
    for rewrite in stage.tactics_for(atom):
        with suppress(Stuck, TooLarge):
            return or_stuck(rewrite.run(scope, atom))
    raise Stuck


def _canonical_arguments(scope: Scope, atom: Term) -> Proof | None:
    if atom.op in BINDERS or atom.op in ("Pr", "E", "indicator"):
        # Eliminated variables go from the body too.
        for variable in free_variables(atom):
            if not variable.is_random and (rewrite := scope.rewrites.get(variable)):
                value = right_side(rewrite)
                if not value.is_random and variable.is_integer <= value.is_integer:
                    return congruence(atom, substitute(atom, {variable: value}), [rewrite])
    arguments = open_arguments(atom)
    equations = {x: step for x in arguments if (step := _as_integer(scope, atom, x) or canonical(scope, x))}
    if not equations:
        return None
    kept = atom.args[: len(atom.args) - len(arguments)]
    new = [right_side(equations[arg]) if arg in equations else arg for arg in arguments]
    return congruence(atom, atom.with_args((*kept, *new)), equations.values())


def _as_integer(scope: Scope, atom: Term, argument: Term) -> Proof | None:
    """Lemmas take only integers that look like one, so a count such as 2^k is written as its floor."""
    counts = atom.args if atom.op in _COUNTING else atom.args[2:3] if atom.op == "iterate" else ()
    is_loose = argument in counts and not argument.is_integer
    return scope.stated.get(eq(argument, app("floor", argument))) if is_loose else None


def _exact_value(atom: Term) -> Proof | None:
    if atom.free or is_unsampled(atom):
        return None
    low, high = enclose(atom) or (0, 1)
    if low != high or max(part.bit_length() for part in low.as_integer_ratio()) > _MAX_EXACT_BITS:
        return None
    return inferences.evaluate(eq(atom, num(low))) if truth(eq(atom, num(low))) else None


def conclusion_of(instance: Proof, *conditions: Proof) -> Proof:
    """What a lemma instance concludes, given proofs of its conditions."""
    condition = inferences.linear(instance.conclusion.args[0], *conditions)
    return inferences.modus_ponens(instance, condition)


def use(scope: Scope, name: str, *given: Proof, **values: Operand) -> Proof:
    """A library lemma's conclusion. Its conditions are given, are stated, or follow from signs."""
    return settled(scope, scope.search.lemma(name, **values), *given)


def settled(scope: Scope, instance: Proof, *given: Proof) -> Proof:
    return detached(instance, given, lambda c: scope.stated.get(alpha_normal(c)) or signs.settle(scope, c))


def detached(instance: Proof, given: Sequence[Proof], prove: Callable[[Term], Proof]) -> Proof:
    """What the instance concludes, once the conditions that are not given have been proved."""
    if instance.conclusion.op != "implies":
        return instance
    supplied = {alpha_normal(part): proof for proof in given for part in conjuncts(proof.conclusion)}
    conditions = conjuncts(instance.conclusion.args[0])
    return conclusion_of(instance, *[supplied.get(alpha_normal(c)) or prove(c) for c in conditions])


def equation_for(scope: Scope, atom: Term, lemma: Proof) -> Proof:
    """`atom = ...`, from a fact whose last part is an equation for the atom with equal arguments."""
    equation = inferences.linear(conjuncts(lemma.conclusion)[-1], lemma)
    left, right = equation.conclusion.args
    kept = len(atom.args) - len(open_arguments(atom))
    pairs = [(a, b) for a, b in zip(left.args[kept:], atom.args[kept:], strict=True) if a is not b]
    equation = inferences.linear(eq(atom.with_args((*atom.args[:kept], *left.args[kept:])), right), equation)
    return inferences.transport(equation, eq(atom, right), [signs.by_algebra(scope, eq(*p)) for p in pairs])


def by_law(scope: Scope, atom: Term, name: str, *given: Proof, **values: Operand) -> Proof:
    """`atom = ...`, by a library lemma."""
    return equation_for(scope, atom, use(scope, name, *given, **values))


def opened(scope: Scope, binders: Sequence[Term]) -> tuple[Term, list[Term]]:
    """One fresh variable, and the body of each binder in terms of it."""
    variable = fresh(var("%i", binders[0].args[0].type), *binders, *scope.variables)
    return variable, [substitute(binder.args[1], {binder.args[0]: variable}) for binder in binders]


def summand(binder: Term) -> Term:
    """The body, as the value of a lemma's function."""
    return function(binder.args[:1], binder.args[1])


def spelt_out(binder: Term, letter: str = "f") -> dict[str, Term]:
    """The values that make a lemma on `sum(f(i), i, a, b)`, or the like, speak of this one."""
    return {letter: summand(binder), **dict(zip("ab", binder.outside, strict=False))}
