"""The operators of logic, and building and taking apart formulas."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from pacsym.terms.operators import Operator, declare
from pacsym.terms.term import INFINITY, RELATIONS, TRUE, Operand, Term, app
from pacsym.terms.types import ANY, FORMULA, INT, REAL, Mismatch, Type, function_type


def _common_type(one: Term, other: Term, position: int) -> Type:
    """Of two values that are compared or chosen between. `position` is that of the second."""
    first, second = one.type.value, other.type.value
    if not first.is_data:
        raise Mismatch(position - 1, one.type, REAL)
    if first is not second and not (first.is_number and second.is_number):
        raise Mismatch(position, other.type, first)
    return first if first is second else REAL


def _equation(left: Term, right: Term) -> Type:
    _common_type(left, right, 1)
    return FORMULA


declare(
    Operator("not", (FORMULA,), FORMULA),
    Operator("implies", (FORMULA, FORMULA), FORMULA),
    Operator("forall", (function_type((ANY,), FORMULA),), FORMULA, visits=lambda _, x, need: forall(x, need)),
    Operator("same", (ANY, ANY), _equation),  # `=`, of values that are not numbers
    Operator("if", (FORMULA, ANY, ANY), lambda _, then, otherwise: _common_type(then, otherwise, 2)),
)


def le(left: Operand, right: Operand) -> Term:
    return app("<=", left, right)


def lt(left: Operand, right: Operand) -> Term:
    return app("<", left, right)


def eq(left: Operand, right: Operand) -> Term:
    return app("=", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return app("!=", left, right)


def iff(one: Term, other: Term) -> Term:
    return app("and", app("implies", one, other), app("implies", other, one))


def equal(one: Term, other: Term) -> Term:
    """That two terms of any one type have the same value."""
    return iff(one, other) if one.is_formula else app("=" if one.type.is_number else "same", one, other)


def sides_of(formula: Term) -> tuple[Term, ...] | None:
    """The two terms of a formula that `equal` could have built."""
    if formula.op == "and" and len(formula.args) == 2 and formula.args[0].op == "implies":
        return formula.args[0].args if formula is iff(*formula.args[0].args) else None
    return formula.args if formula.op in ("=", "same") else None


def conjuncts(formula: Term) -> list[Term]:
    if formula.op != "and":
        return [formula]
    return [part for arg in formula.args for part in conjuncts(arg)]


def all_of(formulas: Iterable[Term]) -> Term:
    """A flat conjunction with no repeats."""
    parts = tuple(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
    return parts[0] if len(parts) == 1 else Term("and", parts)


def implies(condition: Term, consequence: Term) -> Term:
    if condition is TRUE or consequence is TRUE:
        return consequence
    return app("implies", condition, consequence)


def forall(variable: Term, body: Term) -> Term:
    return TRUE if body is TRUE else app("forall", variable, body)


def surely(formula: Term) -> Term:
    """The formula at every outcome."""
    return app("surely", formula) if formula.is_random else formula


def in_range(index: Term, low: Term, high: Term) -> Term:
    """`low <= index <= high`, where `high` may be `oo`."""
    return le(low, index) if high is INFINITY else app("and", le(low, index), le(index, high))


def forall_in(index: Term, low: Term, high: Term, body: Term) -> Term:
    return forall(index, implies(in_range(index, low, high), body))


def exists(variable: Term, body: Term) -> Term:
    return app("not", app("forall", variable, app("not", body)))


def is_existential(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "forall"


def forall_of(member: Term, collection: Term, body: Term) -> Term:
    return forall(member, implies(app("in", member, collection), body))


def exists_of(member: Term, collection: Term, body: Term) -> Term:
    return app("not", forall_of(member, collection, app("not", body)))


def exists_in(index: Term, low: Term, high: Term, body: Term) -> Term:
    return app("not", forall_in(index, low, high, app("not", body)))


def range_of(quantified: Term) -> tuple[Term, Term, Term] | None:
    """The low limit, high limit and body of a formula that `forall_in` could have built."""
    index, body = quantified.args
    if index.type is not INT or body.op != "implies":
        return None
    guard = body.args[0]
    if guard.op == "<=":
        low, high = guard.args[0], INFINITY
    elif guard.op == "and" and [part.op for part in guard.args] == ["<=", "<="]:
        low, high = guard.args[0].args[0], guard.args[1].args[1]
    else:
        return None
    if guard is not in_range(index, low, high) or index in low.free | high.free:
        return None
    return low, high, body.args[1]


def collection_of(quantified: Term) -> tuple[Term, Term] | None:
    """The set and the body of a formula that `forall_of` could have built."""
    member, body = quantified.args
    if body.op != "implies" or body.args[0].op != "in" or body.args[0].args[0] is not member:
        return None
    collection = body.args[0].args[1]
    return (
        None
        if member in collection.free or collection.type.value.parts[0] is not member.type
        else (collection, body.args[1])
    )


def finite_range(quantified: Term) -> tuple[Term, Term, Term] | None:
    limits = range_of(quantified)
    return None if limits is None or limits[1] is INFINITY else limits


def quantifier_of(term: Term) -> tuple[str, Term, tuple[Term, ...], Term] | None:
    """The keyword, variable, set or two limits if it has any, and body of a `forall` or an `exists`."""
    inner = term.args[0] if term.op == "not" else term
    if inner.op != "forall":
        return None
    *limits, body = range_of(inner) or collection_of(inner) or inner.inside
    if inner is term:
        return "forall", inner.bound[0], tuple(limits), body
    return ("exists", inner.bound[0], tuple(limits), body.args[0]) if body.op == "not" else None


def is_chain(links: Sequence[Term]) -> bool:
    """Whether there are several relations, and each starts where the one before it ends."""
    are_relations = len(links) > 1 and all(link.op in RELATIONS for link in links)
    return are_relations and all(one.args[1] is following.args[0] for one, following in pairwise(links))


def chain_summary(links: Sequence[Term]) -> Term | None:
    """What `a < b`, `b = c`, `c <= d` say of the two ends; None if they are no chain in one direction."""
    if len(links) == 1:
        return links[0]
    if all(one.op == two.op == "same" and one.args[1] is two.args[0] for one, two in pairwise(links)):
        return app("same", links[0].args[0], links[-1].args[1]) if links else None
    signs = {link.op for link in links} - {"="}
    if not is_chain(links) or not (signs <= {"<", "<="} or signs <= {">", ">="}):
        return None
    return app(min(signs, key=len, default="="), links[0].args[0], links[-1].args[1])
