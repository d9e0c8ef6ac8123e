"""The smaller vocabulary in which the kernel and the search work. The rewriting keeps every domain."""

from __future__ import annotations

from functools import lru_cache, reduce

from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, eq, surely
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import INFINITY, TRUE, ZERO, Term, app

_TO_INFINITY = {
    "sum": "series",
    "summable": "tail_summable",
    "integral": "tail_integral",
    "integrable": "tail_integrable",
}


def meaning(use: Term) -> Term:
    """What a use of a definition stands for. An argument needs a value even where the body ignores it."""
    expansion, *arguments = use.args
    for argument in arguments:
        if (needs := definedness(core(argument))) is TRUE:
            continue
        met = conjuncts(alpha_normal(definedness(core(expansion))))
        if all(need in met or surely(need) in met for need in conjuncts(alpha_normal(needs))):
            continue
        truism = app("or", argument, app("not", argument)) if argument.is_formula else eq(argument, argument)
        truism = truism if expansion.is_random else surely(truism)
        if expansion.is_formula:
            expansion = app("and", expansion, truism)
        else:
            expansion = expansion + 0 * app("indicator", truism)
    return expansion


@lru_cache(maxsize=10_000)
def core(term: Term) -> Term:
    """With no definition, long min or max, or `> >= e oo log2 logb ceil sinh cosh tanh erfc given`."""
    if term.op == "defined":
        return core(meaning(term))
    args = tuple([core(arg) for arg in term.args])
    match term.op, args:
        case "e", _:
            return app("exp", 1)
        case ">" | ">=", (left, right):
            return app(term.op.replace(">", "<"), right, left)
        case "log2", (x,):
            return app("log", x) / app("log", 2)
        case "logb", (x, base):
            return app("log", x) / app("log", base)
        case "ceil", (x,):
            return -app("floor", -x)
        case "sinh", (x,):
            return (app("exp", x) - app("exp", -x)) / 2
        case "cosh", (x,):
            return (app("exp", x) + app("exp", -x)) / 2
        case "tanh", (x,):
            return (app("exp", 2 * x) - 1) / (app("exp", 2 * x) + 1)
        case "erfc", (x,):
            return 1 - app("erf", x)
        case "given", (event, condition):
            return app("Pr", app("and", event, condition)) / app("Pr", condition)
        case "min" | "max", _:
            return reduce(lambda left, right: app(term.op, left, right), args)
        case "integral" | "integrable", (x, body, low, high) if low is -INFINITY:
            mirrored = substitute(body, {x: -x})
            if high is not INFINITY:
                return app(_TO_INFINITY[term.op], x, mirrored, -high)
            left, right = (app(_TO_INFINITY[term.op], x, half, ZERO) for half in (mirrored, body))
            whole = left + right if term.op == "integral" else app("and", left, right)
            if x not in definedness(body).free:
                return whole
            # Neither half looks at 0, where the body needs a value too.
            nothing = 0 * substitute(body, {x: ZERO})
            return whole + nothing if term.op == "integral" else app("and", whole, app("=", nothing, 0))
        case op, (index, body, low, high) if op in _TO_INFINITY and high is INFINITY:
            return app(_TO_INFINITY[op], index, body, low)
    return term.with_args(args)
