"""A claim put to z3, cvc5 and SymPy. None of them has to prove that a term is defined."""

from contextlib import suppress

import cvc5
import sympy
import z3

from pacsym.notation.to_sympy import to_sympy
from pacsym.numeric.exact import enclose
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import ONE
from pacsym.terms.types import INT


class Script:
    """SMT-LIB text that is unsatisfiable if the claim holds. Only cvc5 has exp; z3 has a power of e."""

    def __init__(self, claim, has_exp):
        self.has_exp = has_exp
        self.lines = []
        self.names = {}
        formulas = [self.write(core(assumption)) for assumption in claim.assumptions]
        formulas.append(f"(not {self.write(core(claim.goal))})")
        self.text = "\n".join([*self.lines, *(f"(assert {formula})" for formula in formulas)])

    def constant(self, key, sort="Real", fact=None):
        if key not in self.names:
            name = self.names[key] = f"c{len(self.names)}"
            self.lines.append(f"(declare-const {name} {sort})")
            self.lines += [f"(assert {fact(name)})"] if fact else []
        return self.names[key]

    def exp(self, x):
        return f"(exp {x})" if self.has_exp else f"(^ euler {x})"

    def log(self, x):
        return self.constant(("log", x), fact=lambda y: f"(=> (> {x} 0.0) (= {x} {self.exp(y)}))")

    def sqrt(self, x):
        return self.constant(
            ("sqrt", x), fact=lambda y: f"(and (>= {y} 0.0) (or (< {x} 0.0) (= {x} (* {y} {y}))))"
        )

    def power(self, base, exponent):
        x, y = self.write(base), self.write(exponent)
        low, high = (not exponent.free and enclose(exponent)) or (0, 1)
        if low == high and low.denominator <= 2 and abs(low) <= 20:
            factors = [x if low.denominator == 1 else self.sqrt(x)] * abs(low.numerator)
            product = f"(* 1.0 1.0 {' '.join(factors)})"
            return product if low >= 0 else f"(/ 1.0 {product})"
        if base.op == "exp" and base.args[0] is ONE:
            return self.exp(y)
        if not self.has_exp:
            return f"(^ {x} {y})"
        return f"(ite (> {x} 0.0) (exp (* {y} {self.log(x)})) (ite (= {y} 0.0) 1.0 0.0))"

    def write(self, term):
        match term.op:
            case "num":
                size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
                return size if term.value >= 0 else f"(- {size})"
            case "var":
                return (
                    f"(to_real {self.constant(term, 'Int')})"
                    if term.type.result is INT
                    else self.constant(term)
                )
            case "pi":
                return "real.pi" if self.has_exp else "pi"
            case "^":
                return self.power(*term.args)
        match term.op, [self.write(arg) for arg in term.args]:
            case (
                "+" | "-" | "*" | "/" | "<" | "<=" | "=" | "and" | "or" | "not" | "neg" | "!=" | "implies",
                args,
            ):
                spelling = {"neg": "-", "!=": "distinct", "implies": "=>"}.get(term.op, term.op)
                return f"({spelling} {' '.join(args)})"
            case "exp" | "log" | "sqrt", [x]:
                return getattr(self, term.op)(x)
            case "abs", [x]:
                return f"(ite (>= {x} 0.0) {x} (- {x}))"
            case "floor", [x]:
                return f"(to_real (to_int {x}))"
            case "min" | "max", [x, y]:
                return f"(ite ({'<=' if term.op == 'min' else '>='} {x} {y}) {x} {y})"
        raise NotImplementedError(f"SMT-LIB has no {term.op}")


def by_z3(claim):
    solver = z3.Solver()
    solver.from_string(Script(claim, has_exp=False).text)
    answer = solver.check()
    return "proved" if answer == z3.unsat else "refuted" if answer == z3.sat else "open"


def by_cvc5(claim):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("nl-ext-tplanes", "true")
    reader = cvc5.InputParser(solver)
    text = "(set-logic ALL)\n" + Script(claim, has_exp=True).text
    reader.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
    while not (command := reader.nextCommand()).isNull():
        command.invoke(solver, reader.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "open"


def by_sympy(claim):
    """Symbols with the signs that the assumptions state; then simplify, ask, and solveset in one variable."""
    given = [to_sympy(part) for assumption in claim.assumptions for part in conjuncts(core(assumption))]
    signed = {}
    for relation in given:
        if isinstance(relation, sympy.Lt | sympy.Le) and relation.rhs.is_Symbol:
            low, symbol = relation.lhs.xreplace(signed), relation.rhs
            if low.is_nonnegative:
                sign = "positive" if low.is_positive or isinstance(relation, sympy.Lt) else "nonnegative"
                signed[symbol] = sympy.Symbol(symbol.name, integer=symbol.is_integer, **{sign: True})
    region = sympy.And(*given)

    def holds(link):
        goal = to_sympy(link)
        with_signs = goal.xreplace(signed)
        attempts = (
            lambda: with_signs,
            lambda: goal.func(sympy.simplify((goal.lhs - goal.rhs).xreplace(signed).doit()), 0),
            lambda: sympy.ask(with_signs, region.xreplace(signed)),
            lambda: (
                sympy.solveset(
                    goal.negated, *goal.free_symbols, domain=region.as_set() & sympy.Reals
                ).is_empty
            ),
        )
        for attempt in attempts:
            with suppress(Exception):
                if attempt() in (True, sympy.true):
                    return True
        return False

    return "proved" if all(map(holds, conjuncts(claim.goal))) else "open"


PEERS = {"z3": by_z3, "cvc5": by_cvc5, "SymPy": by_sympy}
