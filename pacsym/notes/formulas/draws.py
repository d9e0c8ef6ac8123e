"""Reads a mean with its own law: `E_{x \\sim P}[...]`, `E[... \\mid Y]` or `\\langle ... \\rangle_q`.

It is a mean over a draw from a law of its own. The letters that may be random are functions of that draw.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pacsym.notes.formulas.dependence import (
    as_functions,
    indices,
    keys_of,
    may_be_random,
    note_constants,
    stem,
    tied_to,
)
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.formulas.marks import Mark, marked
from pacsym.notes.formulas.scope import Sample, SymbolScope
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, spell, unbracketed
from pacsym.notes.syntax.separators import at_commas, has, split
from pacsym.notes.syntax.symbols import base_key, identify, in_either_type, stem_of
from pacsym.terms.substitution import fits, fresh, function
from pacsym.terms.term import Term, app, var
from pacsym.terms.types import INT, REAL, random_of
from pacsym.theories.distributions import distribution_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_DRAWN_FROM = (r"\sim", r"\in", r"\leftarrow")
_ANY_OUTCOME = ""  # among the symbols behind a law: it changes with every draw around it


@dataclass(frozen=True)
class Draw:
    drawn: Nodes  # the letters that its subscript names
    law: Nodes  # all that tells it from another
    given: Nodes = ()
    is_density: bool = False  # as in an integral, nothing else is random

    @property
    def stems(self) -> set[str]:
        return {stem_of(node) for node in self.drawn}


def draw_of(operator: Node, given: Nodes = ()) -> Draw:
    sub = operator.sub or []
    scripts = [*(operator.sup or []), *[Node("symbol", "'", operator.token)] * operator.primes]
    condition = [Node("symbol", r"\mid", operator.token), *given] if given else []
    pieces, signs = split(sub, _DRAWN_FROM)
    if len(signs) == 1 and is_lone_name(pieces[0]) and signs[0].text == r"\sim" and not has(sub, (",",)):
        return Draw(pieces[0], [*pieces[1], *scripts, *condition], given)
    law = [*sub, *scripts, *condition] or [Node("word", "E", operator.token, detail=r"\mathbb")]
    if len(sub) == 2 and sub[0].is_name and sub[1].opens("("):  # a density, as in p(x \mid y)
        letters = split(sub[1].inside, (r"\mid", ";"))[0][0]
        return Draw([node for node in letters if node.is_name], law, given, is_density=True)
    subjects = [node for piece in at_commas(sub) for node in unbracketed(split(piece, _DRAWN_FROM)[0][0])]
    return Draw([node for node in subjects if node.is_name], law, given)


def sample_of(scope: SymbolScope, draw: Draw) -> Sample | None:
    """If what is drawn is a list of members, as `S = (z_1, \\dots, z_m)` is."""
    return (
        scope.known.samples.get(base_key(draw.drawn[0])) if len(draw.drawn) == 1 and not draw.given else None
    )


def mean(parser: Parser, role: str, at: Node, draw: Draw, read: Callable[[], Term]) -> Term:
    """`read` gives the body, which is an event if the role is Pr."""
    scope = parser.scope
    scope.draws += 1
    try:
        body = read()
    finally:
        scope.draws -= 1
    keys, sample = keys_of(scope, body), sample_of(scope, draw)
    stems = draw.stems | ({sample.members} if sample else set())
    kin = in_either_type(stems)
    shown = {v for v, held in keys.items() if not kin.isdisjoint(map(stem, held))}
    shown |= {v for v, held in keys.items() if any(not stems.isdisjoint(indices(key)) for key in held)}
    are_signs = stems == {r"\sigma"} or bool(sample and sample.are_signs)  # drawn apart from all else
    depends = (
        tied_to(scope, stems)
        if draw.is_density or (are_signs and not draw.given)
        else may_be_random(scope, stems, bool(shown) and not draw.given)
    )
    known = {identify(part[0])[0] for part in at_commas(draw.given) if is_lone_name(part)}
    outer = {value for _, value in scope.bound}
    hidden = {v for v, held in keys.items() if v not in outer and any(map(depends, held - known))}
    hidden |= {v for v, held in keys.items() if _ANY_OUTCOME in held or (v.is_random and not held <= known)}
    if not shown:  # a mean of constants would be pointless, so a letter such as f is a function
        hidden |= {
            v for v, held in keys.items() if not held.isdisjoint("fgh") or not (hidden or v.is_integer)
        }
    is_random = bool(scope.means or scope.usage.random) and bool(
        hidden - shown or draw.given or not draw.drawn
    )
    law = _law(parser, draw, sample, is_random)
    z = fresh(var(_name_of(draw), law.type.value.parts[0]), body, law)
    body = as_functions(
        scope, body, sorted(shown | hidden, key=repr), z, spell(draw.law), _values(draw, sample, keys, z)
    )
    note_constants(scope, body, [z], spell(draw.drawn) or "the outcome")
    if role == "Var":
        centred = body - apply("mean_over", at, z, body, law)
        body = marked(Mark.OUTER, centred, centred)
    return apply("chance" if role == "Pr" else "mean_over", at, z, body, law)


def _name_of(draw: Draw) -> str:
    name = identify(draw.drawn[0])[1] if len(draw.drawn) == 1 else ""
    return name if name.isidentifier() else "omega"


def _values(draw: Draw, sample: Sample | None, keys: dict[Term, frozenset[str]], z: Term) -> dict[Term, Term]:
    """The letters that are the draw itself, or its members."""
    if sample and z.type.name == "map":
        i = var("#0", INT)
        value = function((i,), app("apply", z, i))
        members = [v for v, held in keys.items() if held == {sample.members + "_{#1}"}]
        return {v: value for v in members if fits(v, value)}
    own = {identify(node)[0] for node in draw.drawn if len(draw.drawn) == 1 and not draw.given}
    plain = [v for v, held in keys.items() if held == own and not v.parameters and v.type.value is REAL]
    return {v: z for v in plain if own and v.name == identify(draw.drawn[0])[1]}


def _law(parser: Parser, draw: Draw, sample: Sample | None, is_random: bool) -> Term:
    scope, last = parser.scope, draw.law[-1]
    if sample and not is_random:
        size = parser.integer(parser.number(laid_out(sample.size, last.token.place), last))
        if len(draw.law) == 1 and spell(last.sup or []) == sample.size:
            return apply("iid", last, _named_law(scope, [last.without_sup()], False), size)
        if sample.are_signs and spell(draw.law) == spell(draw.drawn):
            return apply("iid", last, app("rademacher"), size)
    law = _named_law(scope, draw.law, is_random)
    if draw.given or not draw.drawn:
        head = law.args[0] if law.args else law
        scope.record("holds", (head, frozenset([_ANY_OUTCOME])))
    return law


def _named_law(scope: SymbolScope, nodes: Nodes, is_random: bool) -> Term:
    sort = distribution_type(REAL)
    return scope.named_object(nodes, random_of(sort) if is_random else sort)
