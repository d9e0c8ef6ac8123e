"""Reads events and hypotheses: relations, connectives and quantifiers."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from pacsym.notes.formulas import binders, derivatives, dots, foreign, laws, names, ranges
from pacsym.notes.formulas.elaboration import ELABORATOR, apply
from pacsym.notes.formulas.marks import OF_FUNCTIONS, Mark, marked
from pacsym.notes.formulas.scope import SymbolScope, term_of
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import COMPARISONS, PLAIN_BRACKETS, QUANTIFIERS, RELATIONS
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, has_text, is_lone_name, spell
from pacsym.notes.syntax.separators import at_commas, has, is_relation, outside_decimals, sides_of, split
from pacsym.notes.syntax.symbols import identify, is_number_set, keys_in
from pacsym.terms.logic import all_of, eq, in_range, le, lt
from pacsym.terms.term import FALSE, TRUE, Term, app
from pacsym.terms.types import INT, REAL

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_NUMBER_SETS = {
    **dict.fromkeys((r"\mathbb{N}", r"\mathbb{N}_{0}", r"\mathbb{Z}_{+}"), (INT, ">=", 0)),
    **dict.fromkeys(
        (r"\mathbb{N}^{*}", r"\mathbb{N}^{\star}", r"\mathbb{N}_{+}", r"\mathbb{N}^{+}"), (INT, ">=", 1)
    ),
    **dict.fromkeys((r"\mathbb{R}_{+}", r"\mathbb{R}^{+}"), (REAL, ">=", 0)),
    **dict.fromkeys((r"\mathbb{R}_{+}^{*}", r"\mathbb{R}^{+*}", r"\mathbb{R}_{>0}"), (REAL, ">", 0)),
    **{r"\mathbb{Z}": (INT, "", 0), r"\mathbb{R}": (REAL, "", 0)},
}
_PROPERTIES = {  # each with how many constants it takes
    **{"symmetric": (Mark.SYMMETRIC, 0), "square": (Mark.SQUARE, 0)},
    **{"convex": (Mark.CONVEX, 0), "concave": (Mark.CONCAVE, 0), "stronglyconvex": (Mark.STRONGLY_CONVEX, 1)},
    **{"smooth": (Mark.SMOOTH, 1), "lipschitz": (Mark.LIPSCHITZ, 1)},
}
_JOINING = vocabulary.CONNECTIVES | {r"\cup", r"\cap"}
_GATHERED = {
    **dict.fromkeys((r"\cup", r"\vee"), r"\bigcup"),
    **dict.fromkeys((r"\cap", r"\wedge", ","), r"\bigcap"),
}


def read_formula(parser: Parser, nodes: Nodes, beside: Node) -> Term:
    return PropositionReader(parser, opaque=False).formula(nodes, beside)


def read_hypothesis(parser: Parser, nodes: Nodes, beside: Node) -> Term:
    """As `read_formula`; `a, b > 0` is about both, and `n \\in \\mathbb{N}` makes `n` an integer."""
    if has(nodes, QUANTIFIERS | vocabulary.ARROWS | vocabulary.CONNECTIVES) or has_text(nodes):
        return read_formula(parser, nodes, beside)
    if found := _optimality(parser, nodes):
        return found
    if each := _of_each_listed(parser, nodes):
        return read_formula(parser, each, beside)
    is_listed = has(nodes, dots.DOTS) and has(nodes, (",",))
    if is_listed or (nodes[-1].opens(r"\{") and has(nodes[-1].inside, dots.DOTS) and len(nodes) == 3):
        limits = binders.read_range(parser, replace(beside, sub=list(nodes), sup=None))
        if limits is None:
            raise Unreadable(f"cannot read the range {spell(nodes)}", beside)
        return in_range(parser.integer(parser.number([limits.index], beside)), limits.low, limits.high)
    parts, listed = [], []
    for piece in _at_list_commas(nodes):
        if not is_relation(piece) and len(piece) == 1 and piece[0].is_name:
            listed.append(piece)
            continue
        sides, signs = sides_of(piece)
        is_whole = [s.text for s in signs] == [r"\in"] and INT in _NUMBER_SETS.get(spell(sides[1]), ())
        for subject in [*listed, sides[0]] if signs else []:
            if is_whole:
                parser.integer(parser.number(subject, beside))
            parts.append(read_formula(parser, [*subject, *piece[len(sides[0]) :]], beside))
        parts += [] if signs else [read_formula(parser, part, beside) for part in [*listed, piece]]
        listed = []
    return all_of([*parts, *[read_formula(parser, part, beside) for part in listed]])


def _stated_property(parser: Parser, nodes: Nodes) -> Term | None:
    """As `\\operatorname{convex}(f)`, by which the tables of phrases say what a word means."""
    if len(nodes) != 2 or nodes[0].detail != r"\mathrm" or not nodes[1].opens("("):
        return None
    (subject, *others), word = at_commas(nodes[1].inside), nodes[0].text
    if word == "finite" and not others:
        return app("finite", ranges.named_set(parser.scope, subject))
    mark, count = _PROPERTIES.get(word, (None, 0))
    if not mark or len(others) != count:
        return None
    if mark not in OF_FUNCTIONS:
        return marked(mark, parser.number(subject, nodes[0]))
    name = (
        subject[:1]
        if len(subject) == 2 and is_lone_name(subject[1].inside if subject[1].parts else [])
        else subject
    )
    if len(name) != 1 or not name[0].is_name or name[0].foreign:
        raise Unreadable(f"{spell(subject)} is not the name of a function", nodes[0])
    return derivatives.at_a_point(
        parser, mark, name[0], *[parser.number(other, nodes[0]) for other in others]
    )


def _optimality(parser: Parser, nodes: Nodes) -> Term | None:
    sides, signs = sides_of(nodes)
    if [sign.text for sign in signs] not in (["="], [r"\in"]) or not ranges.is_optimiser(sides[1]):
        return None
    return parser.attempt(
        lambda: ranges.optimality(parser, parser.number(sides[0], signs[0]), sides[1], False)
    )


def _of_each_listed(parser: Parser, nodes: Nodes) -> Nodes | None:
    """`x_1, \\dots, x_n > 0` says it of each."""
    sides, signs = sides_of(nodes)
    at = next((at for at, side in enumerate(sides) if has(side, (",",)) and has(side, dots.DOTS)), None)
    if at is None or not signs or has([n for side in sides if side is not sides[at] for n in side], (",",)):
        return None
    items = at_commas(sides[at])
    if not all(len(item) == 1 and (item[0].sub or has(item, dots.DOTS)) for item in items):
        return None
    start = sum(len(side) + 1 for side in sides[:at])
    before, after = nodes[:start], nodes[start + len(sides[at]) :]
    comma = next(node for node in sides[at] if node.sign == ",")
    each = [item if has(item, dots.DOTS) else [*before, *item, *after] for item in items]
    return [node for item in each for node in (comma, *item)][1:]


def _at_list_commas(nodes: Nodes) -> list[Nodes]:
    cuts = [-1, *outside_decimals(nodes), len(nodes)]
    return [nodes[before + 1 : after] for before, after in pairwise(cuts)]


def _as_connective(node: Node) -> Node:
    if node.kind == "text" and node.text in display_words.listed("and", "or"):
        sign = r"\wedge" if node.text in display_words.listed("and") else r"\vee"
        return replace(node, kind="symbol", text=sign)
    return node


class PropositionReader:
    def __init__(self, parser: Parser, opaque: bool) -> None:
        self.parser, self.scope, self.opaque = parser, parser.scope, opaque

    def formula(self, nodes: Nodes, beside: Node) -> Term:
        if not nodes:
            raise Unreadable(f"something is missing beside '{beside.text}'", beside, final=True)
        nodes = list(map(_as_connective, nodes))
        if not self.opaque:
            return self.compound(nodes)
        return self.parser.attempt(lambda: self.compound(nodes)) or self.scope.quantity(nodes, event=True)

    def negation(self, nodes: Nodes, beside: Node) -> Term:
        return apply("not", beside, self.formula(nodes, beside))

    def compound(self, nodes: Nodes) -> Term:
        first = nodes[0]
        if first.sign in QUANTIFIERS:
            return self.quantified(nodes)
        if has(nodes[1:], QUANTIFIERS | vocabulary.BIG_CONNECTIVES) and has(nodes, RELATIONS | {","}):
            raise Unreadable("put the quantifier first, or in brackets", first)
        if has_text(nodes):
            raise Unreadable("cannot read words in a formula", first)
        if has(nodes, dots.DOTS):
            nodes = self.without_dots(nodes)
        pieces, arrows = split(nodes, vocabulary.ARROWS)
        if len(arrows) == 1:
            return joined_by(arrows[0], *[self.formula(piece, first) for piece in pieces])
        listed = _at_list_commas(nodes)
        if len(listed) > 1 and len({is_relation(piece) for piece in listed}) == 1 and not arrows:
            return all_of([self.formula(piece, first) for piece in listed])
        if first.sign in vocabulary.BIG_CONNECTIVES and not has(nodes, _JOINING):
            return self.union(first, nodes[1:])
        # Between sets in `x \in A \cup B`, a cup is no connective.
        of_sets = not is_relation(nodes)
        for op, signs in (("or", (r"\vee", r"\cup")), ("and", (r"\wedge", r"\cap"))):
            pieces, found = split(nodes, signs[: 1 + of_sets])
            if found and not arrows and len(listed) == 1:
                if not of_sets and any(self.is_number(piece) for piece in pieces):
                    raise Unreadable(f"{found[0].text} is between numbers here", found[0])
                return apply(op, found[0], *[self.formula(piece, found[0]) for piece in pieces])
        pieces, found = split(nodes, (r"\setminus",))
        if of_sets and len(found) == 1:
            return apply("and", first, self.formula(pieces[0], first), self.negation(pieces[1], first))
        if first.sign == r"\neg":
            return self.negation(nodes[1:], first)
        return self.atom(nodes) if of_sets else self.comparison(nodes)

    def without_dots(self, nodes: Nodes) -> Nodes:
        def read(nodes: Nodes, scope: SymbolScope, beside: Node) -> Term:
            return PropositionReader(self.parser.with_scope(scope), self.opaque).formula(nodes, beside)

        joints = {node.sign for node in nodes} & {*_GATHERED, *vocabulary.ARROWS, r"\setminus"}
        joint = joints.pop() if len(joints) == 1 else ""
        if joint not in _GATHERED or (joint in (r"\cup", r"\cap") and is_relation(nodes)):
            return nodes
        return dots.in_list(nodes, joint, _GATHERED[joint], self.scope, read)

    def is_number(self, nodes: Nodes) -> bool:
        """In `X \\wedge Y > t` the wedge is a minimum. An event there must be known as one."""
        if (
            has(nodes, RELATIONS | {r"\neg"})
            or nodes[0].text in _PROPERTIES
            or (len(nodes) == 1 and nodes[0].kind == "group")
        ):
            return False
        return not self.is_event(nodes)

    def comparison(self, nodes: Nodes) -> Term:
        sides, signs = sides_of(nodes)
        if [sign.text for sign in signs] in ([r"\in"], [r"\notin"]):
            member = _optimality(self.parser, [*sides[0], replace(signs[0], text=r"\in"), *sides[1]])
            member = member or self.membership(self.parser.number(sides[0], signs[0]), sides[1], signs[0])
            return member if signs[0].text == r"\in" else apply("not", signs[0], member)
        if signs[-1].text == r"\sim" and {sign.text for sign in signs[:-1]} <= {"="} and not self.opaque:
            law = laws.distributed_as(self.parser, sides[-2], sides[-1], signs[-1])
            return all_of([self.comparison(nodes[: -len(sides[-1]) - 1]), law]) if signs[1:] else law
        for sign in signs:
            if sign.text not in (*COMPARISONS, *vocabulary.LOEWNER) or not sign.is_bare:
                raise Unreadable(f"cannot read '{spell([sign])}' here", sign)
        is_order = any(sign.text not in ("=", r"\ne") for sign in signs)
        if self.opaque and is_order and any(foreign.may_be_foreign(side, self.scope) for side in sides):
            raise Unreadable("they need not be in order", signs[0])
        terms = [self.parser.number(side, signs[0]) for side in sides]
        pairs = zip(signs, pairwise(terms), strict=True)
        links = [compared(sign, *pair) for sign, pair in pairs]
        return links[0] if len(links) == 1 else apply("and", signs[0], *links)

    def membership(self, value: Term, nodes: Nodes, sign: Node) -> Term:
        if spell(nodes) in _NUMBER_SETS:
            sort, relation, bound = _NUMBER_SETS[spell(nodes)]
            whole = [eq(value, apply("floor", sign, value))] if sort is INT and not value.is_integer else []
            return all_of(whole + ([apply(relation, sign, value, bound)] if relation else []))
        if is_lone_name(nodes) and not is_number_set(nodes[0]) and not self.opaque and not value.is_random:
            return app("in", value, ranges.named_set(self.scope, nodes, INT if value.is_integer else REAL))
        group = nodes[0] if len(nodes) == 1 and nodes[0].is_bare else sign
        ends = names.arguments_of(group) if group.kind == "group" else []
        if group.opens(r"\{") and not has(group.inside, (r"\mid", ":")):
            return apply("or", sign, *[eq(value, self.parser.number(end, group)) for end in ends])
        if not group.opens("(", "[", "]") or len(ends) != 2:
            raise Unreadable(f"cannot read the set {spell(nodes)}", sign)
        low, high = (
            None if spell(end).lstrip("+-") == r"\infty" else self.parser.number(end, group) for end in ends
        )
        parts = [(le if group.text == "[" else lt)(low, value)] if low else []
        return all_of(parts + ([(le if group.detail == "]" else lt)(value, high)] if high else []))

    def atom(self, nodes: Nodes) -> Term:
        node, scope = nodes[0], self.scope
        if not self.opaque and (stated := _stated_property(self.parser, nodes)):
            return stated
        is_call = len(nodes) == 2 and node.is_name and nodes[1].opens("(") and nodes[1].is_bare
        if is_call and (meaning := scope.lookup(identify(node)[0])):
            arguments = names.read_arguments(self.parser, meaning, names.arguments_of(nodes[1]), node)
            return names.use(self.parser, meaning, arguments, node, event=True)
        if len(nodes) > 1:
            raise Unreadable(f"{spell(nodes)} is not a relation", node)
        if node.sup is not None and spell(node.sup) in ("c", r"\complement", r"\mathrm{c}", r"\mathsf{c}"):
            return self.negation([node.without_sup()], node)
        if node.opens(*PLAIN_BRACKETS) and node.is_bare and vocabulary.BRACKETS[node.text] == node.detail:
            is_set = node.opens(r"\{", "[") and not is_relation(node.inside) and has(node.inside, (",",))
            if not is_set and not has(node.inside, (r"\mid",)):
                return self.formula(node.inside, node)
        if node.sign in (r"\top", r"\bot"):
            return TRUE if node.sign == r"\top" else FALSE
        if not node.is_name or (node.sup is not None and not names.has_label(node)):
            raise Unreadable(f"{spell(nodes)} is not a relation", node)
        key, name = identify(node)
        if (meaning := scope.lookup(key)) and not scope.mentions_bound([node]):
            return names.use(self.parser, meaning, [], node, event=True)
        if node.sign == r"\bar" and self.is_event(plain := node.inside):
            scope.note(f"{spell([node])} is read as a complement")
            return self.negation([replace(plain[0], sub=node.sub)] if node.sub else plain, node)
        if member := names.family_member(self.parser, node, event=True):
            return member
        if not self.opaque or scope.mentions_bound([node]) or node.text == r"\Omega" or node.sign == r"\bar":
            raise Unreadable(f"{spell(nodes)} is not a relation", node)
        return scope.variable(key, name, event=True)

    def is_event(self, nodes: Nodes) -> bool:
        declared = {key for key, meaning in self.scope.declared.items() if term_of(meaning).is_formula}
        events = {key.partition("_{#")[0] for key in self.scope.usage.events} | declared
        return bool(nodes) and not keys_in(nodes[:1]).isdisjoint(events)

    def union(self, operator: Node, body: Nodes) -> Term:
        limits = binders.read_range(self.parser, operator)
        if not limits or not binders.is_over_integers(self.parser, operator, limits.index, body):
            raise Unreadable("cannot read this range", operator)
        with self.scope.binding(limits.index, INT) as index:
            keyword = "exists" if operator.text in (r"\bigcup", r"\bigvee", r"\exists") else "forall"
            inside = self.formula(body, operator)
        return ELABORATOR.quantify(keyword, index, inside, operator, (limits.low, limits.high))

    def quantified(self, nodes: Nodes) -> Term:
        quantifier = nodes[0]
        marks = outside_decimals(nodes, (":", ","))
        end = next((i for i in marks if not has(nodes[i - 1 : i + 2], (r"\dots",))), None)
        if end is None:
            raise Unreadable("cannot tell where the quantifier ends; put a colon after it", quantifier)
        head, body = nodes[1:end], nodes[end + 1 :]
        sides, signs = sides_of(head)
        symbol = sides[len(sides) == 3]
        if len(symbol) != 1 or not symbol[0].is_name:
            raise Unreadable("give each variable its own quantifier", quantifier)
        ranged = replace(quantifier, sub=list(head))
        is_counted = binders.is_over_integers(self.parser, ranged, symbol[0], body)
        if is_counted and (term := self.parser.attempt(lambda: self.union(ranged, body))):
            return term
        named_set = _NUMBER_SETS.get(spell(sides[-1])) if signs else None
        declared = self.scope.declared.get(identify(symbol[0])[0])
        if named_set:
            sort = named_set[0]
        elif isinstance(declared, Term):
            sort = INT if declared.type.result is INT else REAL
        elif self.opaque:
            raise Unreadable("cannot tell what the variable ranges over", quantifier)
        else:
            sort = INT if identify(symbol[0])[0] in binders.subscripts(body) else REAL
        with self.scope.binding(symbol[0], sort) as variable:
            guard = read_formula(self.parser, head, quantifier) if signs else TRUE
            is_existence = quantifier.text == r"\exists"
            inside = (self.negation if is_existence else self.formula)(body, quantifier)
        inside = inside if guard is TRUE else apply("implies", quantifier, guard, inside)
        term = ELABORATOR.quantify("forall", variable, inside, quantifier)
        return apply("not", quantifier, term) if is_existence else term


def compared(sign: Node, left: Term, right: Term) -> Term:
    if sign.text not in vocabulary.LOEWNER:
        return apply(COMPARISONS.get(sign.text, "="), sign, left, right)
    mark = Mark.PSD if sign.text.endswith("eq") else Mark.PD
    return marked(mark, left, right) if sign.text.startswith(r"\succ") else marked(mark, right, left)


def joined_by(arrow: Node, left: Term, right: Term) -> Term:
    forward, backward = apply("implies", arrow, left, right), apply("implies", arrow, right, left)
    one_way = {r"\implies": forward, r"\impliedby": backward}.get(arrow.text)
    return one_way or apply("and", arrow, forward, backward)
