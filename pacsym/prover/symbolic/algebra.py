"""Reading terms as polynomials in their atoms, and writing polynomials back as terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce

from pacsym.kernel.polynomials import Monomial, Polynomial, atoms_of, expand, monomial_order
from pacsym.kernel.ratios import Ratio, ratio_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import BINDERS, CONNECTIVES, ONE, OUTCOME_BINDERS, RELATIONS, ZERO, Term, num


def total(terms: Iterable[Term]) -> Term:
    terms = list(terms)
    if len(terms) > 16:  # Balanced, so that a long sum is not a deep term.
        return total(terms[: len(terms) // 2]) + total(terms[len(terms) // 2 :])
    return reduce(Term.__add__, terms) if terms else ZERO


def product(terms: Iterable[Term]) -> Term:
    factors = [term for term in terms if term is not ONE]
    return reduce(Term.__mul__, factors) if factors else ONE


def raised(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else base**exponent


def monomial_term(monomial: Monomial, coefficient: int | Fraction = 1) -> Term:
    return product([num(coefficient), *[raised(atom, exponent) for atom, exponent in monomial]])


@lru_cache(maxsize=5_000)
def polynomial_term(polynomial: Polynomial, sign: int = 1) -> Term:
    return total(monomial_term(monomial, sign * value) for monomial, value in polynomial)


def in_order(powers: Mapping[Polynomial, int]) -> list[tuple[Polynomial, int]]:
    return sorted(powers.items(), key=lambda power: (len(power[0]), polynomial_term(power[0]).digest))


def factors_of(term: Term) -> list[tuple[Term, int]]:
    """With their exponents, the shortest first. The numeric factor is left out."""
    return [(polynomial_term(p), k) for p, k in in_order(ratio_of(term).powers)]


def powers_term(scale: Fraction | int, powers: Mapping[Polynomial, int]) -> Term:
    """The one term that stands for this product."""
    ordered = in_order(powers)
    if scale == -1 and [k for _, k in ordered] == [1]:
        return polynomial_term(ordered[0][0], -1)
    above = product([num(scale), *[raised(polynomial_term(p), k) for p, k in ordered if k > 0]])
    below = product(raised(polynomial_term(p), -k) for p, k in ordered if k < 0)
    return above if below is ONE else above / below


def split_factors(term: Term, moves: Callable[[Term], bool]) -> tuple[Term, Term]:
    """The product of the factors that have no such atom, and that of the others."""
    ratio = ratio_of(term)
    moving = {p: k for p, k in ratio.powers.items() if any(map(moves, atoms_of(p)))}
    fixed = {p: k for p, k in ratio.powers.items() if p not in moving}
    return powers_term(ratio.scale, fixed), powers_term(1, moving)


def atoms_of_product(term: Term, moves: Callable[[Term], bool]) -> tuple[Term, list[Term]]:
    """As `split_factors`, with each moving factor as often as it occurs. A divisor comes as its inverse."""
    fixed, moving = split_factors(term, moves)
    factors = [(as_atom(factor) or factor, k) for factor, k in factors_of(moving)]
    return fixed, [factor if k > 0 else 1 / factor for factor, k in factors for _ in range(abs(k))]


@lru_cache(maxsize=10_000)
def tidy(term: Term) -> Term:
    """The canonical form of a term, equal to it wherever its divisors are not zero."""
    ratio = ratio_of(term)
    return powers_term(ratio.scale, ratio.powers)


def constant(term: Term) -> Fraction | None:
    ratio = ratio_of(term)
    return None if ratio.powers else ratio.scale


def as_atom(term: Term) -> Term | None:
    """The atom that the term amounts to, if it is one."""
    match ratio_of(term):
        case Ratio(1, powers, _) if len(powers) == 1:
            ((polynomial, exponent),) = powers.items()
            if exponent == len(polynomial) == 1:
                return atoms_of(polynomial)[0]
    return None


@lru_cache(maxsize=10_000)
def is_arithmetic(term: Term) -> bool:
    """Whether the kernel looks inside the term, and does not take it for an atom."""
    return term.op in ("num", "+", "-", "*", "/", "neg", "^") and as_atom(term) is not alpha_normal(term)


@lru_cache(maxsize=20_000)
def gap(relation: Term) -> Term:
    return relation.args[1] - relation.args[0]


def relations(formula: Term) -> Iterator[Term]:
    """The relations that a leaf can see in a formula."""
    if formula.op in RELATIONS:
        yield formula
    elif formula.op in CONNECTIVES:
        for part in formula.args:
            yield from relations(part)


@lru_cache(maxsize=10_000)
def atoms(term: Term) -> tuple[Term, ...]:
    """The unknowns of a number, or of a formula's relations."""
    if term.is_formula:
        return tuple(dict.fromkeys(atom for relation in relations(term) for atom in atoms(gap(relation))))
    return tuple(dict.fromkeys(atom for polynomial in ratio_of(term).powers for atom in atoms_of(polynomial)))


def open_arguments(atom: Term) -> tuple[Term, ...]:
    """The numeric arguments that no binder of the atom covers."""
    if atom.op in OUTCOME_BINDERS or atom.op == "indicator":
        return ()
    if atom.op in BINDERS:
        return atom.outside
    return atom.args[1:] if atom.op == "call" else atom.args


@lru_cache(maxsize=10_000)
def nested_atoms(term: Term) -> tuple[Term, ...]:
    """The atoms, and those in their arguments; inner ones first."""
    found: list[Term] = []
    for atom in atoms(term):
        if atom.op not in ("+", "-", "neg", "*"):  # One of these is an atom only if too large to expand.
            found += [inner for argument in open_arguments(atom) for inner in nested_atoms(argument)]
        found.append(atom)
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=10_000)
def guards(formula: Term) -> tuple[Polynomial, ...]:
    return tuple(dict.fromkeys(p for relation in relations(formula) for p in ratio_of(gap(relation)).guards))


@lru_cache(maxsize=5_000)
def takes_a_mean(term: Term) -> bool:
    return term.op in ("E", "Pr") or any(map(takes_a_mean, term.args))


def occurs(part: Term, term: Term) -> bool:
    return part in term.free if part.op == "var" else part in nested_atoms(term)


def replace(term: Term, old: Term, new: Term) -> Term:
    """Put `new` for an atom, outside binders."""
    if term is old or (term.op == old.op and term.args and alpha_normal(term) is old):
        return new
    if not old.free <= term.free or term.op in OUTCOME_BINDERS:
        return term
    kept = len(term.bound) + len(term.inside)
    return term.with_args((*term.args[:kept], *[replace(arg, old, new) for arg in term.args[kept:]]))


def replace_everywhere(term: Term, new: Mapping[Term, Term]) -> Term:
    return new.get(term) or term.with_args(tuple(replace_everywhere(arg, new) for arg in term.args))


@lru_cache(maxsize=5_000)
def expanded(term: Term) -> tuple[tuple[tuple[Monomial, Fraction], ...], Term]:
    """The monomials of the numerator with their coefficients, and the denominator."""
    ratio = ratio_of(term)
    above = expand((p, k) for p, k in ratio.powers.items() if k > 0) if ratio.scale else {}
    monomials = tuple((m, ratio.scale * above[m]) for m in sorted(above, key=monomial_order))
    return monomials, powers_term(1, {p: -k for p, k in ratio.powers.items() if k < 0})


def summands(term: Term) -> list[Term]:
    """Each monomial of the numerator over the denominator."""
    monomials, below = expanded(term)
    return [tidy(monomial_term(monomial, value) / below) for monomial, value in monomials]


@lru_cache(maxsize=5_000)
def by_degree(term: Term, atom: Term) -> dict[int, Term]:
    """The numerator as a polynomial in one atom. The coefficients may hold it inside other atoms."""
    groups: dict[int, list[Term]] = {}
    for monomial, value in expanded(term)[0]:
        rest = tuple(power for power in monomial if power[0] is not atom)
        groups.setdefault(dict(monomial).get(atom, 0), []).append(monomial_term(rest, value))
    return {k: tidy(total(groups[k])) for k in sorted(groups)}


def linear_in(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """(a, b) with numerator a*atom + b, where neither holds the atom."""
    if atom not in atoms(term):
        return None
    parts = by_degree(term, atom)
    if max(parts) != 1 or any(occurs(atom, part) for part in parts.values()):
        return None
    return parts[1], parts.get(0, ZERO)


@lru_cache(maxsize=5_000)
def root(term: Term, atom: Term) -> Term | None:
    """The value of the atom that makes the term zero, if just one factor holds it, and linearly."""
    holding = [p for p, k in ratio_of(term).powers.items() if k > 0 and atom in atoms_of(p)]
    parts = linear_in(polynomial_term(holding[0]), atom) if len(holding) == 1 else None
    return None if parts is None else tidy(-parts[1] / parts[0])


def combination(term: Term, chosen: Iterable[Term]) -> tuple[dict[Term, Term], Term] | None:
    """The multiple of each chosen atom in the term, and the remainder; None if it is not linear in them."""
    chosen = list(chosen)
    below = expanded(term)[1]
    multiples = {}
    for atom in chosen:
        parts = by_degree(term, atom)
        if max(parts, default=0) != 1 or any(other in chosen for other in (*atoms(parts[1]), *atoms(below))):
            return None
        multiples[atom] = tidy(parts[1] / below)
    return multiples, tidy(term - total(weight * atom for atom, weight in multiples.items()))


def offset(term: Term) -> Fraction:
    """The constant term of a polynomial; 0 for a quotient."""
    monomials, below = expanded(term)
    return dict(monomials).get((), Fraction(0)) if below is ONE else Fraction(0)


def whole(term: Term) -> Term | None:
    """The term in a form that shows it to be an integer, if it has one."""
    monomials, below = expanded(term)
    flat = total(monomial_term(monomial, value) for monomial, value in monomials)
    return flat if below is ONE and flat.is_integer else None


def without_squared_roots(term: Term) -> Term:
    for square_root in (atom for atom in atoms(term) if atom.op == "sqrt"):
        above, below = (
            total(
                c * square_root.args[0] ** (k // 2) * square_root ** (k % 2)
                for k, c in by_degree(part, square_root).items()
            )
            for part in (term, expanded(term)[1])
        )
        term = above / below
    return tidy(term)
