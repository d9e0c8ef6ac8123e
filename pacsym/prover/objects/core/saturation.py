"""First-order logic: instances, witnesses and the laws of equality, until z3 finds a clash.

A quantified formula is one more unknown truth value to arithmetic. It is tied to the others by premises
such as `(forall x: P(x)) implies P(t)`, and `P(c) implies (forall x: P(x))` for a new variable c. Their
proofs are built only once z3 has said which it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from pacsym.kernel import Proof
from pacsym.kernel.signs import Case, Impossible
from pacsym.prover.facts import leaves
from pacsym.prover.objects.core.clauses import head_of, parts_of
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.equalities import clashing, equality_laws
from pacsym.prover.objects.core.intake import reduction
from pacsym.prover.objects.core.lemmas import instance_of, tagged_matches
from pacsym.prover.objects.core.lookup import alignments, leaf, lemma_facts, meanings
from pacsym.prover.objects.core.rewriting import congruent, forward
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import gap, is_arithmetic, relations, root, whole
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal, fits, fresh, substitute
from pacsym.terms.term import RELATIONS, Term, app, subterms, var

_Slot = tuple[object, int, Term | None]  # an operator, a position, and the set or map that it reads if known
_COMPARED: _Slot = ("relation", 0, None)
_FEW_TERMS = 8
_NEWEST = 2


def _slots(term: Term, closed: frozenset[Term]) -> Iterator[tuple[_Slot, Term]]:
    """Each argument, with the place where it stands."""
    for position, arg in enumerate(term.outside):
        if term.op in RELATIONS:
            yield _COMPARED, arg
        elif term.op in ("in", "apply"):
            other = term.args[1 - position]
            yield (term.op, position, alpha_normal(other) if other.free <= closed else None), arg
        elif not (arg.parameters or arg.is_formula or is_arithmetic(term)):
            yield (head_of(term), 0 if term.op == "same" else position, None), arg


@lru_cache(maxsize=5_000)
def _uses(universal: Term) -> list[tuple[_Slot, Term]]:
    """Where its variable stands, alone or shifted."""
    x, body = universal.args
    found = [pair for part in subterms(body) if x in part.free for pair in _slots(part, universal.free)]
    shifted = x.is_integer and (
        lambda arg: is_arithmetic(arg) and x in arg.free and arg.free <= universal.free | {x}
    )
    return list(dict.fromkeys((slot, arg) for slot, arg in found if arg is x or (shifted and shifted(arg))))


@lru_cache(maxsize=5_000)
def _solutions(universal: Term) -> list[Term]:
    """The values that an equation in its body gives its variable."""
    x, body = universal.args
    roots = [root(gap(relation), x) for relation in relations(body) if relation.op in ("=", "!=")]
    values = [whole(value) if x.is_integer else value for value in roots if value is not None]
    return [value for value in values if value is not None and x not in value.free]


class Saturation:
    def __init__(self, context: Context, goal: Term, facts: Sequence[Proof]) -> None:
        self._context, self._search, self._goal = context, context.search, goal
        self._premises: dict[Term, Callable[[], Proof]] = {}
        self._seen: set[tuple[Term, bool]] = set()
        self._universals: dict[Term, int] = {}  # each with its generation: how many instances led to it
        self._ages: dict[Term, int] = {}
        self._in_slot: dict[_Slot, dict[Term, None]] = {}
        self._ground: dict[Term, None] = {}
        self._witnesses: list[tuple[Term, Term]] = []
        self._tried: set[tuple[Term, Term]] = set()
        self._unnamed: dict[Term, int] = {}  # the universals that may be false, and have no witness yet
        self._case, self._literals = Case(), [(goal, False)]
        self._scan(goal, False, 0)
        for written in context.search.shared["objects"]:  # Reduction may have left no trace of one.
            self._ages.setdefault(written, 1)
        for fact in facts:
            self._add(fact.conclusion, partial(inferences.linear, fact.conclusion, fact), 0)

    def run(self, generations: int, limit: int) -> Proof:
        """`limit` bounds the number of instances."""
        for generation in range(generations):
            before = len(self._premises)
            try:
                self._instantiate(generation, limit)
            except Impossible:
                return self._refutation()
            if len(self._premises) > before or not generation:
                with suppress(Stuck):
                    return self._refutation()
        raise Stuck

    def _add(self, formula: Term, build: Callable[[], Proof], age: int) -> None:
        if (simple := reduced(formula)) not in self._premises:
            self._premises[simple] = lambda: forward(build(), reduction(self._search, formula))
            self._search.spend(0.1 + formula.size / 400)
            self._literals.append((simple, True))
            self._scan(simple, True, age)

    def _scan(self, formula: Term, may_hold: bool, age: int) -> None:
        """`may_hold` says that the premises could make it true. Otherwise they could make it false."""
        if formula.op in ("and", "or", "not", "implies"):
            for position, part in enumerate(formula.args):
                is_denied = formula.op == "not" or (formula.op == "implies" and not position)
                self._scan(part, may_hold != is_denied, age)
            return
        if (key := (alpha_normal(formula), may_hold)) in self._seen:
            return
        self._seen.add(key)
        self._note_terms(formula, age)
        if formula.op == "forall" and may_hold:
            self._universals[formula] = age
        elif formula.op == "forall":
            self._unnamed[formula] = age
        elif formula.op == "surely" and may_hold:
            fact = inferences.discharge(formula, inferences.this_outcome(inferences.assume(formula)))
            self._add(fact.conclusion, lambda: fact, age)
        elif formula.op == "same":
            self._compare_members(formula, may_hold, age)
        elif may_hold:
            for reading, binding in tagged_matches(self._search, "elim", formula):
                instance = reading.instance(self._search, binding)
                self._add(instance.conclusion, partial(inferences.linear, instance.conclusion, instance), age)

    def _note_terms(self, formula: Term, age: int) -> None:
        for part in subterms(formula):
            for slot, arg in _slots(part, formula.free):
                # Under a quantifier a point is only read, but a set or a bound may be the one to choose.
                if arg.free <= formula.free and arg.op != "type":
                    self._ages.setdefault(arg, age)
                    for place in {slot, (*slot[:2], None)}:
                        self._in_slot.setdefault(place, {})[arg] = None
        for term in parts_of(formula):
            if term not in self._ground and term.op != "forall":
                self._ground[term] = None
                self._ages.setdefault(term, age)
                for fact in (*meanings(self._search, term), *lemma_facts(self._search, term)):
                    self._add(fact.conclusion, partial(inferences.linear, fact.conclusion, fact), age)

    def _name_witness(self, universal: Term, age: int) -> None:
        c = fresh(var(f"%c{len(self._witnesses)}", universal.args[0].type), *self._context.variables)
        choice = app("implies", substitute(universal.args[1], {universal.args[0]: c}), universal)
        self._witnesses.append((c, choice))
        self._ages[c] = age
        self._add(choice, partial(inferences.assume, choice), age)

    def _compare_members(self, equation: Term, may_hold: bool, age: int) -> None:
        """Sets and maps are equal just when they are at each point."""
        one, other = equation.args
        if (kind := one.type.value.name) not in ("set", "map") or alpha_normal(one) is alpha_normal(other):
            return
        letters = dict(zip("AB" if kind == "set" else "FG", equation.args, strict=True))
        law = instance_of(self._search, f"{kind}_ext", **letters)
        if may_hold:
            x, pointwise = law.conclusion.args[0].args
            ours, theirs = pointwise.args[0].args if kind == "set" else pointwise.args
            each = congruent(ours, theirs, [inferences.assume(equation)])
            law = inferences.discharge(equation, inferences.generalize(x, each))
        self._add(law.conclusion, lambda: law, age)

    def _candidates(self, universal: Term, is_wide: bool) -> Iterator[Term]:
        x, body = universal.args
        uses = [(slot, arg) for slot, arg in _uses(universal) if slot is not _COMPARED]
        for slot, arg in uses or [(_COMPARED, x)]:
            for term in list(self._in_slot.get((*slot[:2], None) if is_wide else slot, ())):
                if arg is x:
                    yield term
                elif term.is_integer and (solved := root(arg - term, x)) and (solved := whole(solved)):
                    self._ages.setdefault(solved, self._ages[term] + 1)
                    yield solved
        if x.type.is_number and any(slot is _COMPARED for slot, _ in _uses(universal)):
            yield from [v for v in self._context.variables if v.type is x.type and v in self._ages][-_NEWEST:]
        for value in _solutions(universal) if x.type.is_number else ():
            self._ages.setdefault(value, self._universals[universal])
            yield value
        if x.is_integer and body.op == "implies" and (is_wide or not uses):
            for condition in (c for c in conjuncts(body.args[0]) if c.op == "<=" and x in c.args):
                yield from (side for side in condition.args if side in self._ages and x not in side.free)
        if not uses or (is_wide and not x.type.is_number):
            alike = [term for term in (*self._context.variables, *self._ages) if term.type is x.type]
            yield from list(dict.fromkeys(t for t in alike if not x.type.is_number or t.op == "var"))[
                :_FEW_TERMS
            ]

        if not x.type.is_number and all(term.type is not x.type for term in self._ages):
            yield fresh(var("%any", x.type), *self._context.variables)  # No type is empty.

    def _instantiate(self, generation: int, limit: int) -> None:
        """A quantifier that an instance uncovers has its turn at once, if it must hold or must fail."""
        done: set[Term] = set()
        while len(self._tried) < limit:
            self._case.assume(self._literals)
            self._literals.clear()
            failing = self._due(self._unnamed, False, generation)
            for universal, age in failing.items():
                del self._unnamed[universal]
                self._name_witness(universal, age)
            holding = {} if failing else self._due(self._universals, True, generation)
            if not failing and done.issuperset(holding):
                return
            for universal in (universal for universal in holding if universal not in done):
                self._specialize(universal, holding[universal], generation, limit)
            done.update(holding)

    def _due(self, universals: dict[Term, int], value: bool, generation: int) -> dict[Term, int]:
        """With their ages. One whose truth is still open waits a generation longer."""
        truths = {universal: self._case.truth(universal) for universal in universals}
        ages = {u: age + (truths[u] is None) for u, age in universals.items() if truths[u] in (value, None)}
        return dict(
            sorted(((u, age) for u, age in ages.items() if age <= generation + 1), key=lambda pair: pair[1])
        )

    def _specialize(self, universal: Term, own_age: int, generation: int, limit: int) -> None:
        for term in dict.fromkeys(self._candidates(universal, generation > 1)):
            age = max(own_age, self._ages.get(term, 0) + 1)
            is_new = (universal, term) not in self._tried and len(self._tried) < limit
            if age <= generation + 1 and is_new and fits(universal.args[0], term):
                self._tried.add((universal, term))
                with suppress(*FAILURES):
                    case = inferences.specialize(inferences.assume(universal), term)
                    if self._case.truth(reduced(case.conclusion)) is not True:
                        case = inferences.discharge(universal, case)
                        self._add(case.conclusion, partial(inferences.linear, case.conclusion, case), age)

    def _refutation(self) -> Proof:
        known = {*self._context.variables}
        for fact in alignments(self._context, [term for term in self._ground if term.free <= known]):
            self._premises.setdefault(fact.conclusion, partial(inferences.linear, fact.conclusion, fact))
        self._search.spend(1 + len(self._premises) / 20)
        needed = or_stuck(clashing(list(self._premises), self._goal))
        built = [inferences.linear(formula, self._premises[formula]()) for formula in needed]
        laws = equality_laws([self._goal, *needed])
        proof = leaf(self._search, self._goal, [*built, *laws])
        proof = Proof("arithmetic", self._goal, leaves.needed(proof), name="linear")
        used = {step.conclusion for step in proof.inferences() if step.rule == "assume"}
        for witness, choice in reversed(self._witnesses):
            if choice in used:
                proof = _without_witness(proof, witness, choice)
        return proof


def _without_witness(proof: Proof, witness: Term, choice: Term) -> Proof:
    """Were the goal false, the choice would be too, whatever the witness. So the `forall` would hold."""
    enough, denial = inferences.discharge(choice, proof), inferences.assume(app("not", proof.conclusion))
    universal = inferences.generalize(witness, inferences.linear(choice.args[0], enough, denial))
    return inferences.linear(proof.conclusion, inferences.discharge(denial.conclusion, universal), enough)
