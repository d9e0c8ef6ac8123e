"""Seeded terms with sets, maps and distributions, such as the reader builds."""

from pacsym.language.formulas import parse_types
from pacsym.terms.logic import equal, exists, exists_of, forall_of, iff
from pacsym.terms.term import app, denoted, num, type_term, var
from pacsym.terms.types import INT, RANDOM, REAL, Type

TYPES = {
    **{"T": "type", "a": "T", "H": "set(T)", "R": "set(real)", "D": "distribution(T)", "S": "sample(T)"},
    **{"f": "T -> real", "g": "real -> real", "n": "int", "y": "real", "X": "random", "A": "event"},
}
VARIABLES = parse_types(TYPES)


def of(name, *parts):
    return Type(name, parts)


class Grower:
    """`variables` are those of `TYPES`, under any names."""

    def __init__(self, random, variables=VARIABLES, bound_names="hxz"):
        self.pick, self.bound_names = random.choice, bound_names
        self.known = dict(zip(TYPES, variables.values(), strict=True))
        self.scope, self.member = list(variables.values()), denoted(self.known["T"])

    def any_type(self):
        return self.pick([self.member, self.member, INT, REAL, of("set", self.member)])

    def binding(self, type, *bodies):
        variable, outer = var(self.pick(self.bound_names), type), self.scope
        self.scope = [variable, *[other for other in outer if other.name != variable.name]]
        built = [body() for body in bodies]
        self.scope = outer
        return variable, *built

    def over(self, op, kind, depth, *bodies, type=None):
        type = type or self.any_type()
        return app(op, *self.binding(type, *bodies), self.value(of(kind, type), depth))

    def value(self, type, depth):
        """Its type is just this one, so that no int stands for a real."""
        leaves = [variable for variable in self.scope if variable.type.value is type]
        if depth <= 0 and leaves:
            return self.pick(leaves)
        ways = {"set": self.sets, "map": self.maps, "distribution": self.laws}.get(type.name, self.members)
        first, *others = ways(type, depth - 1)
        if depth <= 0:
            return first()
        others.append(lambda: app("if", self.formula(depth - 1), *self.two(type, depth - 1)))
        return self.pick([first, *others])()

    def two(self, type, depth):
        return self.value(type, depth), self.value(type, depth)

    def members(self, type, depth):
        yield lambda: app("apply", self.value(of("map", INT, type), depth), num(1))
        yield lambda: app("variate", self.value(of("distribution", type), depth))
        if type is INT:
            yield lambda: app("card", self.value(of("set", self.any_type()), depth))
        if type is REAL:
            yield from self.reals(depth)

    def reals(self, depth):
        number, event = lambda: self.value(REAL, depth), lambda: self.formula(depth)
        law = of("distribution", self.member)
        noise = next(variable for variable in self.scope if variable.type is RANDOM)
        yield lambda: app(self.pick("+*^"), number(), number())
        yield lambda: self.over(self.pick(["sum_over", "prod_over", "sup", "inf"]), "set", depth, number)
        yield lambda: self.over(self.pick(["mean_over", "variance_over"]), "distribution", depth, number)
        yield lambda: self.over("chance", "distribution", depth, event)
        yield lambda: self.over("chance_given", "distribution", depth, event, event)
        yield lambda: app(self.pick(["KL", "TV"]), *self.two(law, depth))
        yield lambda: app("entropy", self.value(law, depth))
        yield lambda: app("mass", self.value(law, depth), self.value(self.member, depth))
        yield lambda: app(self.pick(["Cov", "mean_given"]), noise + number(), number())
        yield lambda: app("Var", noise + number()) - app("mean_given_event", noise + number(), event())
        yield lambda: app("apply", app("regression", number(), number()), number())

    def sets(self, type, depth):
        (inner,) = type.parts
        member, whole = lambda: self.value(INT if inner is REAL else inner, depth), type_term(inner)
        yield lambda: app(self.pick(["all", "empty"]), whole)
        yield lambda: app(self.pick(["union", "inter", "minus"]), *self.two(type, depth))
        yield lambda: app("singleton", member(), whole)
        yield lambda: app("insert", member(), self.value(type, depth))
        yield lambda: self.over("filter", "set", depth, lambda: self.formula(depth), type=inner)
        yield lambda: app("image", *self.binding(INT, member), self.value(of("set", INT), depth), whole)
        for op in ("union_over", "inter_over"):
            yield lambda op=op: self.over(op, "set", depth, lambda: self.value(type, depth))
        yield lambda: app("support", self.value(of("distribution", inner), depth))
        if inner is INT:
            yield from [lambda: app("range", num(1), member())] * 3
        if inner.name == "set":
            yield lambda: app("subsets", self.value(inner, depth))

    def maps(self, type, depth):
        takes, gives = type.parts
        values = INT if gives is REAL and self.pick([True, False]) else gives
        yield lambda: app("map", *self.binding(takes, lambda: self.value(values, depth)), type_term(gives))
        yield lambda: app("update", *[self.value(part, depth) for part in (type, takes, gives)])

    def laws(self, type, depth):
        (inner,) = type.parts
        yield lambda: app("uniform", self.value(of("set", inner), depth))
        if inner is INT:
            yield lambda: self.pick([app("rademacher"), app("bernoulli", self.value(REAL, depth))])
        if inner is REAL:
            yield lambda: app("normal", *self.two(REAL, depth))
        if inner.name == "map":
            yield lambda: app("iid", self.value(of("distribution", inner.parts[1]), depth), self.known["n"])

    def formula(self, depth):
        if depth <= 0:
            return app("<=", *self.two(REAL, 0))
        formula = self.pick(list(self.formulas(self.any_type(), depth - 1)))()
        return self.pick([formula, formula, app("not", formula)])

    def formulas(self, type, depth):
        sets, sample = of("set", type), of("map", INT, type)
        number, event = lambda: self.value(REAL, depth), lambda: self.formula(depth)
        yield from [lambda: app("<", number(), number())] * 4
        yield lambda: app("in", self.value(type, depth), self.value(sets, depth))
        yield lambda: equal(*self.two(self.pick([type, sample, of("distribution", sample)]), depth))
        yield lambda: app("subset", *self.two(self.pick([sets, of("set", sets)]), depth))
        yield lambda: app(self.pick(["finite", "nonempty"]), self.value(sets, depth))
        yield lambda: self.pick([iff(event(), event()), app(self.pick(["or", "implies"]), event(), event())])
        yield lambda: self.quantified(self.value(sets, depth), *self.binding(type, event))
        yield lambda: self.over(self.pick(["has_sup", "has_inf"]), "set", depth, number)
        yield lambda: self.over("has_mean_over", "distribution", depth, number)
        yield lambda: app("independent_pair", number(), number())
        yield lambda: app("lipschitz", *self.binding(REAL, number), number())
        yield self.two_maps

    def quantified(self, collection, variable, body):
        over_a_type = [app("forall", variable, body), exists(variable, body)]
        if any(other.name == variable.name for other in collection.free):
            return self.pick(over_a_type)
        over_a_set = [quantifier(variable, collection, body) for quantifier in (forall_of, exists_of)]
        return self.pick(over_a_type + over_a_set)

    def two_maps(self):
        """Only some of these are what the bare name of the function reads as."""
        name, takes = self.pick([("f", self.member), ("g", REAL), ("g", INT)])
        points = [var(self.pick("xz"), takes) for _ in range(2)]
        return equal(*[app("map", x, app("call", self.known[name], x), type_term(REAL)) for x in points])
