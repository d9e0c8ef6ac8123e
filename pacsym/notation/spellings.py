"""How each operator with a name is written: in the .deriv language, in LaTeX and in SymPy."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.terms.term import Term


class Spelling(NamedTuple):
    usage: str = "x"  # its arguments, in the order of the language
    latex: str = ""  # the command, if it is written as a named function
    sympy: str = ""  # the function that SymPy means as we do, wherever ours has a value
    word: str = ""  # its name in the language, if that is another operator's
    synonyms: tuple[str, ...] = ()  # other names that the language reads
    angular: bool = False  # it takes or gives an angle, which notes may measure in degrees


_OVER_INTEGERS, _OVER_REALS = "body, i, lo, hi", "body, x, lo, hi"

SPELLINGS = {
    "abs": Spelling(sympy="Abs"),
    "floor": Spelling(sympy="floor"),
    "ceil": Spelling(sympy="ceiling"),
    "min": Spelling("x, y", r"\min", "Min"),
    "max": Spelling("x, y", r"\max", "Max"),
    "sqrt": Spelling(),
    "exp": Spelling(latex=r"\exp", sympy="exp"),
    "log": Spelling(latex=r"\log", sympy="log", synonyms=("ln",)),
    "log2": Spelling(latex=r"\log_{2}"),
    "logb": Spelling("x, base", word="log"),
    "sinh": Spelling(latex=r"\sinh", sympy="sinh"),
    "cosh": Spelling(latex=r"\cosh", sympy="cosh"),
    "tanh": Spelling(latex=r"\tanh", sympy="tanh"),
    "sin": Spelling(latex=r"\sin", sympy="sin", angular=True),
    "cos": Spelling(latex=r"\cos", sympy="cos", angular=True),
    "tan": Spelling(latex=r"\tan", sympy="tan", angular=True),
    "arctan": Spelling(latex=r"\arctan", sympy="atan", synonyms=("atan",), angular=True),
    "erf": Spelling(latex=r"\operatorname{erf}", sympy="erf"),
    "erfc": Spelling(latex=r"\operatorname{erfc}", sympy="erfc"),
    "factorial": Spelling("n", sympy="factorial"),
    "binomial": Spelling("n, k", sympy="binomial"),
    "kl": Spelling("q, p", r"\mathrm{kl}"),
    **dict.fromkeys(("kl_inverse", "kl_inverse_lower"), Spelling("q, c")),
    **dict.fromkeys(("binomial_cdf", "binomial_tail"), Spelling("k, n, p")),
    **dict.fromkeys(("clopper_pearson_lower", "clopper_pearson_upper"), Spelling("k, n, delta")),
    "sum": Spelling(_OVER_INTEGERS),
    "series": Spelling("body, i, lo, oo", word="sum"),
    "summable": Spelling("body, i, lo, oo"),
    "tail_summable": Spelling("body, i, lo, oo", word="summable"),
    "prod": Spelling(_OVER_INTEGERS),
    "maximum": Spelling(_OVER_INTEGERS, synonyms=("sup",)),
    "minimum": Spelling(_OVER_INTEGERS, synonyms=("inf",)),
    "argmin": Spelling(_OVER_INTEGERS),
    "iterate": Spelling("g, k, x"),
    "derivative": Spelling("F, f, x, lo, hi"),
    "integral": Spelling(_OVER_REALS),
    "integrable": Spelling(_OVER_REALS),
    "tail_integral": Spelling("body, x, lo, oo", word="integral"),
    "tail_integrable": Spelling("body, x, lo, oo", word="integrable"),
    "limit": Spelling("body, x, oo"),
    "converges": Spelling("body, x, oo"),
    "tends": Spelling("body, x, oo, L"),
    "indicator": Spelling("A"),
    "surely": Spelling("A"),
    "Pr": Spelling("A"),
    "given": Spelling("A | B", word="Pr"),
    "E": Spelling("X"),
    "has_mean": Spelling("X"),
    "independent": Spelling(_OVER_INTEGERS),
}
# The usage gives each argument a role: `H` is a set or a whole type, `T` a type, and `D P Q` distributions.
_OVER_A_SET, _OVER_A_DRAW = "body, h, H", "body, z, D"
_ON_OBJECTS = {
    "if": Spelling("A, x, y"),
    "map": Spelling("body, x, T"),
    "apply": Spelling("f, x"),
    "update": Spelling("S, i, z"),
    "lipschitz": Spelling("f, G"),
    **dict.fromkeys(("finite", "nonempty", "card", "subsets", "uniform"), Spelling("H")),
    **dict.fromkeys(("subset", "union", "inter", "minus"), Spelling("H, H")),
    **dict.fromkeys(("all", "empty"), Spelling("T")),
    "singleton": Spelling("x"),
    "insert": Spelling("x, H"),
    "range": Spelling("lo, hi"),
    "filter": Spelling("A, h, H", word="set"),
    **dict.fromkeys(("image", "sup", "inf", "has_sup", "has_inf"), Spelling(_OVER_A_SET)),
    **{f"{word}_over": Spelling(_OVER_A_SET, word=word) for word in ("sum", "prod", "union", "inter")},
    "mean_over": Spelling(_OVER_A_DRAW, word="E"),
    "has_mean_over": Spelling(_OVER_A_DRAW, word="has_mean"),
    "variance_over": Spelling(_OVER_A_DRAW, word="Var"),
    "chance": Spelling("A, z, D", word="Pr"),
    "chance_given": Spelling("A | B, z, D", word="Pr"),
    **dict.fromkeys(("support", "variate", "entropy"), Spelling("D")),
    **dict.fromkeys(("KL", "TV"), Spelling("P, Q")),
    "mass": Spelling("D, x"),
    "iid": Spelling("D, m"),
    "bernoulli": Spelling("p"),
    "normal": Spelling("mu, v"),
    "Var": Spelling("X"),
    **dict.fromkeys(("Cov", "regression"), Spelling("X, Y")),
    "independent_pair": Spelling("X, Y", word="independent"),
    "mean_given": Spelling("X | Y", word="E"),
}
# `d`, `m` and `n` are sizes, and `f` is a function of a vector.
_ON_MATRICES = {
    **dict.fromkeys(("transpose", "trace", "det", "inverse", "symmetric", "psd", "pd"), Spelling("A")),
    **dict.fromkeys(("lambda_min", "lambda_max"), Spelling("A")),
    **dict.fromkeys(("eigenvalue", "eigenvector"), Spelling("A, i")),
    **dict.fromkeys(("dot", "outer"), Spelling("x, y")),
    "operator_norm": Spelling("x", word="norm"),
    "one_norm": Spelling("x, p", word="norm"),
    "length": Spelling("A", word="frobenius"),
    "diag": Spelling("x"),
    "identity": Spelling("d"),
    "zero": Spelling("m, n", word="zeros"),
    "unit": Spelling("i, d"),
    "tabulated": Spelling("body, i, d", word="vector"),
    "covariance": Spelling("X", word="Cov"),
    **dict.fromkeys(("convex", "differentiable"), Spelling("f")),
    "strongly_convex": Spelling("f, mu"),
    "smooth": Spelling("f, L"),
    "gradient": Spelling("f, x", word="grad"),
    "subgradient": Spelling("f, x"),
    "is_subgradient": Spelling("f, x, g"),
    "closed": Spelling("K"),
    "project": Spelling("x, K"),
    "ball": Spelling("x, r"),
}
_ON_OBJECTS |= _ON_MATRICES
# By its name, how many arguments it has, and whether a bar parts the first two. No such name is reserved.
OVERLOADS = {
    (
        spelling.word or op,
        spelling.usage.count(",") + spelling.usage.count("|") + 1,
        "|" in spelling.usage,
    ): op
    for op, spelling in _ON_OBJECTS.items()
}
# The operator that each name of the language stands for, on numbers and events.
FUNCTIONS = {
    name: op for op, spelling in SPELLINGS.items() if not spelling.word for name in (op, *spelling.synonyms)
}
# Longer ways to call some of them: with the type of the values last, or with two limits for a range.
LONG_FORMS = {
    "singleton": "x, T",
    "zero": "d",
    **dict.fromkeys(("gradient", "subgradient"), "body, z, x"),
    "image": "body, h, H, T",
    "map": "body, x, T, T",
    **dict.fromkeys(("union_over", "inter_over"), _OVER_INTEGERS),
}
OVERLOADS |= {
    (_ON_OBJECTS[op].word or op, usage.count(",") + 1, False): op for op, usage in LONG_FORMS.items()
}
# The reader chooses these by the types of their arguments, or they are written in another form.
_ON_OBJECTS |= {
    "mean_given_event": Spelling("X | A", word="E"),
    "set": Spelling("A, x, T"),
    "rademacher": Spelling(""),
    "in": Spelling("x, H"),
    "same": Spelling("x, y", word="="),
}
# Likewise, each with the operator whose spelling it has.
SPELT_LIKE = {
    **{"plus": "+", "difference": "-", "opposite": "neg", "divide": "/", "matrix_power": "^"},
    **dict.fromkeys(("scale", "scale_right", "times", "row_times"), "*"),
    **{"matrix_sum": "sum", "matrix_sum_over": "sum_over", "cross_covariance": "Cov"},
    **{"matrix_mean": "E", "matrix_mean_over": "mean_over"},
    **{"has_matrix_mean": "has_mean", "has_matrix_mean_over": "has_mean_over"},
    **{"independent_matrices": "independent", "independent_values": "independent_pair"},
    **{"norm_lipschitz": "lipschitz", "mu_convex": "strongly_convex", "convex_set": "convex"},
    "max_norm": "one_norm",
}
_ON_OBJECTS |= {
    op: (SPELLINGS | _ON_OBJECTS)[like]._replace(word=(SPELLINGS | _ON_OBJECTS)[like].word or like)
    for op, like in SPELT_LIKE.items()
    if like in SPELLINGS | _ON_OBJECTS
}
SPELLINGS |= _ON_OBJECTS
MATRIX_OPERATORS = frozenset({*_ON_MATRICES, *SPELT_LIKE, "entry", "matrix_entry", "column", "rows"})
OBJECT_OPERATORS = frozenset(_ON_OBJECTS)
BUILT_IN = frozenset({*FUNCTIONS, *[word for word, _, _ in OVERLOADS], "rademacher"})
ANGULAR_OPERATORS = frozenset(op for op, spelling in SPELLINGS.items() if spelling.angular)


def spelt_as(term: Term) -> str:
    """Its operator, or the one whose spelling that has: `+` for a sum of two matrices."""
    return SPELT_LIKE.get(term.op, term.op)


def word_for(op: str) -> str:
    """The name of an operator in the language."""
    return (op in SPELLINGS and SPELLINGS[op].word) or op


def usage_of(name: str) -> str:
    """The ways to call a built-in function, as in `binomial(n, k)`."""
    ops = [FUNCTIONS[name]] if name in FUNCTIONS else []
    ops += [op for (word, _, has_bar), op in OVERLOADS.items() if word == name and not has_bar]
    usages = [SPELLINGS[op].usage for op in dict.fromkeys(ops)] + [
        LONG_FORMS[op] for op in ops if op in LONG_FORMS
    ]
    readable = [usage.replace("H, H", "A, B").replace("T, T", "T, U") for usage in dict.fromkeys(usages)]
    return " or ".join(f"{name}({usage})" for usage in readable)
