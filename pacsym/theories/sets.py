"""Sets, with sums and products over the finite ones, and suprema. Each way to make a set unfolds to `set`."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.domains import definedness
from pacsym.terms.logic import equal, exists, exists_of, forall, forall_of, in_range
from pacsym.terms.operators import Conditions, Operator, declare
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import FALSE, TRUE, Term, app, denoted, var
from pacsym.terms.types import ANY, FORMULA, INT, REAL, TYPE, Mismatch, Type, declare_type, function_type
from pacsym.theories.maps import expect, parts_of

declare_type("set", parts=1)

_Result = Callable[..., Type]


def set_type(member: Type) -> Type:
    return Type("set", (member,))


def member(element: Term, collection: Term) -> Term:
    return app("in", element, collection)


def such_that(members: Type, condition: Callable[[Term], Term], *mentioned: Term) -> Term:
    x = fresh(var("x", members), *mentioned)
    return app("set", x, condition(x))


def apart(x: Term, body: Term, *outside: Term) -> tuple[Term, Term]:
    """A binder's variable and body, renamed if need be so that its other arguments can join the body."""
    if all(x not in part.free for part in outside):
        return x, body
    new = fresh(x, body, *outside)
    return new, substitute(body, {x: new})


def ranging_over(kind: str, result: Type | _Result) -> _Result:
    """For a binder whose variable runs over its third argument, a set or a distribution."""

    def checked(x: Term, body: Term, domain: Term, *more: Term) -> Type:
        if domain.type.value is not Type(kind, (x.type,)):
            raise Mismatch(2, domain.type, Type(kind, (x.type,)))
        return result if isinstance(result, Type) else result(x, body, domain, *more)

    return checked


def _members(collection: Term, position: int = 0) -> Type:
    return parts_of("set", collection, position)[0]


def _of_sets(result: Type | None = None) -> _Result:
    """For sets of one type, which is that of the result unless another is given."""

    def checked(*sets: Term) -> Type:
        common = set_type(_members(sets[0]))
        for position, other in enumerate(sets):
            expect(common, other, position)
        return result or common

    return checked


def _membership(element: Term, collection: Term) -> Type:
    expect(_members(collection, 1), element, 0)
    return FORMULA


def _over_a_set(
    name: str, result: Type, domain: Conditions = lambda *_: (), granted: Conditions = lambda *_: ()
) -> Operator:
    return Operator(
        name,
        (function_type((ANY,), REAL), ANY),
        ranging_over("set", result),
        domain=domain,
        granted=granted,
        visits=lambda binder, x, need: forall_of(x, binder.outside[0], need),
    )


def _is_finite(*arguments: Term) -> list[Term]:
    return [app("finite", arguments[-1])]


declare(
    Operator("in", (ANY, ANY), _membership),
    Operator(
        "set",
        (function_type((ANY,), FORMULA),),
        lambda x, _: set_type(x.type),
        visits=lambda _, x, need: forall(x, need),
    ),
    Operator("finite", (ANY,), _of_sets(FORMULA)),
    Operator("card", (ANY,), _of_sets(INT), domain=_is_finite),
    _over_a_set("sum_over", REAL, domain=_is_finite),
    _over_a_set("prod_over", REAL, domain=_is_finite),
    _over_a_set("has_sup", FORMULA),  # the set has a member, and the body an upper bound on it
    _over_a_set("sup", REAL, granted=lambda *arguments: [app("has_sup", *arguments)]),
)


def defined(
    name: str, parameters: tuple[Type, ...], result: Type | _Result, meaning: Callable[..., Term]
) -> None:
    """As `define`, for an operator that binds a variable or takes any type."""
    declare(Operator(name, parameters, result, unfold=meaning, is_primitive=False))


def _combined(join: Callable[[Term, Term], Term]) -> Callable[[Term, Term], Term]:
    return lambda A, B: such_that(_members(A), lambda x: join(member(x, A), member(x, B)), A, B)


def _subset(A: Term, B: Term) -> Term:
    x = fresh(var("x", _members(A)), A, B)
    inside = forall_of(x, A, member(x, B))
    # B needs a value even where A is empty.
    return inside if definedness(B) is TRUE else app("and", inside, equal(B, B))


def _nonempty(A: Term) -> Term:
    x = fresh(var("x", _members(A)), A)
    return exists(x, member(x, A))


def subset_where(x: Term, condition: Term, A: Term) -> Term:
    """The condition needs a value only in A."""
    if A.op == "set" and A.inside[0] is TRUE:
        return app("set", x, condition)
    x, condition = apart(x, condition, A)
    return app("set", x, app("not", app("implies", member(x, A), app("not", condition))))


def _image(x: Term, body: Term, A: Term, values: Term) -> Term:
    x, body = apart(x, body, A)
    return such_that(denoted(values), lambda y: exists_of(x, A, equal(y, body)), x, body, A)


def _indexed(quantifier: Callable[[Term, Term, Term], Term]) -> Callable[[Term, Term, Term], Term]:
    def meaning(j: Term, body: Term, J: Term) -> Term:
        j, body = apart(j, body, J)
        return such_that(_members(body), lambda x: quantifier(j, J, member(x, body)), j, body, J)

    return meaning


def _with_member(element: Term, A: Term) -> Type:
    _membership(element, A)
    return A.type.value


_TWO, _FAMILY = (ANY, ANY), (function_type((ANY,), ANY), ANY)
defined("subset", _TWO, _of_sets(FORMULA), _subset)
defined("nonempty", (ANY,), _of_sets(FORMULA), _nonempty)
defined("union", _TWO, _of_sets(), _combined(lambda left, right: app("or", left, right)))
defined("inter", _TWO, _of_sets(), _combined(lambda left, right: app("and", left, right)))
defined("minus", _TWO, _of_sets(), _combined(lambda left, right: app("and", left, app("not", right))))
defined("all", (TYPE,), lambda T: set_type(denoted(T)), lambda T: such_that(denoted(T), lambda _: TRUE))
defined("empty", (TYPE,), lambda T: set_type(denoted(T)), lambda T: such_that(denoted(T), lambda _: FALSE))
defined(
    "singleton",
    (ANY, TYPE),
    lambda a, T: set_type(expect(denoted(T), a, 0)),
    lambda a, T: such_that(denoted(T), lambda x: equal(x, a), a),
)
defined(
    "insert",
    _TWO,
    _with_member,
    lambda a, A: such_that(_members(A), lambda x: app("or", equal(x, a), member(x, A)), a, A),
)
defined("range", (REAL, REAL), set_type(INT), lambda a, b: such_that(INT, lambda i: in_range(i, a, b), a, b))
defined(
    "subsets",
    (ANY,),
    lambda A: set_type(set_type(_members(A))),
    lambda A: such_that(A.type.value, lambda B: _subset(B, A), A),
)
defined(
    "filter",
    (function_type((ANY,), FORMULA), ANY),
    ranging_over("set", lambda x, *_: set_type(x.type)),
    subset_where,
)
defined(
    "image",
    (*_FAMILY, TYPE),
    ranging_over("set", lambda _x, body, _A, values: set_type(expect(denoted(values), body, 1))),
    _image,
)
for _name, _quantifier in (("union_over", exists_of), ("inter_over", forall_of)):
    defined(
        _name,
        _FAMILY,
        ranging_over("set", lambda _, body, __: set_type(_members(body, 1))),
        _indexed(_quantifier),
    )
_NUMBERS = (function_type((ANY,), REAL), ANY)
defined("inf", _NUMBERS, ranging_over("set", REAL), lambda x, body, A: -app("sup", x, -body, A))
defined("has_inf", _NUMBERS, ranging_over("set", FORMULA), lambda x, body, A: app("has_sup", x, -body, A))
