"""The laws that a lemma teaches with the tag `rewrite`: special values, parity and addition formulas."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts.normal import equation_for, settled
from pacsym.prover.state.registry import REWRITE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import constant, summands, tidy
from pacsym.prover.symbolic.matching import Binding, Matcher
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, free_variables, subterms

_MAX_PARTS = 4


def _is_general(pattern: Term) -> bool:
    """Any number can be written as -x or as x + y, so these apply only where they make it simpler."""
    return pattern.op in ("neg", "+") and all(part.op == "var" for part in pattern.args)


def _matched(pattern: Term, argument: Term) -> Binding | None:
    apart = {v: fresh(v, argument, pattern) for v in free_variables(pattern)}
    found = Matcher(apart.values()).match(substitute(pattern, apart), argument, {})
    # Unless the values are simpler, a law on f(2*x) would turn f(t) into f(t/2), and so on for ever.
    if found is None or sum(value.size for value in found.values()) >= argument.size:
        return None
    return {v: found[other] for v, other in apart.items()}


def _summand(scope: Scope, argument: Term) -> Term | None:
    """A part to split off: of x + y, of 3*x, or of x in a claim that also has f(x/2)."""
    if len(parts := summands(argument)) > 1:
        return parts[0] if len(parts) <= _MAX_PARTS else None
    written = [p.args[0] for p in subterms(*scope.search.written) if scope.search.tagged("rewrite", p.op)]
    units = [part for other in written for part in summands(other) if part.free]
    multiples = [ratio_of(argument).scale.numerator, *[abs(constant(argument / unit) or 0) for unit in units]]
    return next((tidy(argument / k * (k // 2)) for k in range(2, _MAX_PARTS + 1) if k in multiples), None)


def _values(scope: Scope, pattern: Term, argument: Term) -> Binding | None:
    if not _is_general(pattern):
        return _matched(pattern, argument)
    if pattern.op == "neg":
        return {pattern.args[0]: tidy(-argument)} if ratio_of(argument).scale < 0 else None
    part = _summand(scope, argument)
    return None if part is None else dict(zip(pattern.args, (part, tidy(argument - part)), strict=True))


@REWRITE.register(cost=10)
def rewrite_by_tag(scope: Scope, atom: Term) -> Proof | None:
    laws = scope.search.tagged("rewrite", atom.op)
    for key, left in sorted(laws, key=lambda law: _is_general(law[1].args[0])):
        if (values := _values(scope, left.args[0], atom.args[0])) is not None:
            with suppress(Stuck):
                return equation_for(scope, atom, settled(scope, scope.search.instance(key, values)))
    return None
