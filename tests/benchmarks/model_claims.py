"""Claims about sets, suprema and distributions for the campaign: true laws, most with one thing changed."""

import random
import re

from pacsym.checker.claims_file import claim_of
from pacsym.errors import InputError

SORTS = {
    **dict.fromkeys("TZ", "type"),
    **dict.fromkeys("AB", "set(T)"),
    **dict.fromkeys("DQ", "distribution(Z)"),
    **dict.fromkeys("fg", "T -> real"),
    **dict.fromkeys("uv", "Z -> real"),
    **dict.fromkeys("XY", "random"),
    **dict.fromkeys("mn", "int"),
    **{"x": "T", "y": "Z", "C": "set(Z)", "N": "Z -> set(T)", "loss": "T, Z -> real", "a": "T, int -> real"},
    **{"W": "T -> event", "V": "T -> random"},
}
_RISK, _EMPIRICAL = "E(loss(h,z),z,D)", "sum(loss(h,S(i)),i,1,m)/m"
_BOTH = "finite(A); finite(B)"
# Each is true. The assumptions are parted by semicolons.
LAWS = [
    ("", "subset(inter(A,B), union(A,B))"),
    ("", "minus(A,inter(A,B)) = minus(A,B)"),
    ("subset(A,B)", "union(A,B) = B"),
    ("x in A", "insert(x,A) = A"),
    ("x in A", "nonempty(A)"),
    ("x in A", "f(x) in image(f(h),h,A)"),
    ("y in C", "subset(N(y), union(N(z),z,C))"),
    ("nonempty(C)", "subset(inter(N(z),z,C), union(N(z),z,C))"),
    ("finite(B); subset(A,B)", "finite(A)"),
    ("finite(B); subset(A,B)", "card(A) <= card(B)"),
    ("finite(A)", "0 <= card(A)"),
    ("finite(A); nonempty(A)", "1 <= card(A)"),
    ("finite(A); not x in A", "card(insert(x,A)) = card(A) + 1"),
    (_BOTH, "card(union(A,B)) <= card(A) + card(B)"),
    (_BOTH, "card(union(A,B)) + card(inter(A,B)) = card(A) + card(B)"),
    ("finite(A)", "card(image(f(h),h,A)) <= card(A)"),
    ("finite(A)", "card(set(f(h) > c,h,A)) <= card(A)"),
    ("finite(A)", "card(subsets(A)) = 2^card(A)"),
    ("n >= 0", "card(range(1,n)) = n"),
    ("finite(C); forall z in C: finite(N(z))", "card(union(N(z),z,C)) <= sum(card(N(z)),z,C)"),
    ("finite(A)", "sum(c,h,A) = c*card(A)"),
    ("finite(A)", "sum(f(h) + g(h),h,A) = sum(f(h),h,A) + sum(g(h),h,A)"),
    ("finite(A); forall h in A: f(h) <= g(h)", "sum(f(h),h,A) <= sum(g(h),h,A)"),
    ("finite(A); nonempty(A); forall h in A: f(h) > 0", "0 < sum(f(h),h,A)"),
    ("finite(A); x in A; forall h in A: f(h) >= 0", "f(x) <= sum(f(h),h,A)"),
    ("finite(B); subset(A,B); forall h in B: f(h) >= 0", "sum(f(h),h,A) <= sum(f(h),h,B)"),
    ("finite(A); finite(C)", "sum(sum(loss(h,z),z,C),h,A) = sum(sum(loss(h,z),h,A),z,C)"),
    ("finite(A)", "prod(exp(f(h)),h,A) = exp(sum(f(h),h,A))"),
    ("finite(A); forall h in A: 0 <= f(h) <= 1", "prod(f(h),h,A) <= 1"),
    ("x in A", "f(x) <= sup(f(h),h,A)"),
    ("x in A", "inf(f(h),h,A) <= f(x)"),
    ("forall h in A: f(h) <= c", "sup(f(h),h,A) <= c"),
    ("", "inf(f(h),h,A) <= sup(f(h),h,A)"),
    ("", "sup(f(h) + g(h),h,A) <= sup(f(h),h,A) + sup(g(h),h,A)"),
    ("c >= 0", "sup(c*f(h),h,A) = c*sup(f(h),h,A)"),
    ("subset(A,B)", "sup(f(h),h,A) <= sup(f(h),h,B)"),
    ("", "sup(f(h),h,union(A,B)) = max(sup(f(h),h,A), sup(f(h),h,B))"),
    ("", "sup(inf(loss(h,z),z,C),h,A) <= inf(sup(loss(h,z),h,A),z,C)"),
    ("finite(A); nonempty(A)", "exists k in A: f(k) = sup(f(h),h,A)"),
    ("finite(A); nonempty(A)", "has_sup(f(h),h,A)"),
    ("finite(A)", "exp(sup(f(h),h,A)) <= sum(exp(f(h)),h,A)"),
    ("c < sup(f(h),h,A)", "exists k in A: c < f(k)"),
    ("finite(A)", "Pr(exists h in A: W(h)) <= sum(Pr(W(h)),h,A)"),
    ("", "sup(E(V(h)),h,A) <= E(sup(V(h),h,A))"),
    ("", f"sup({_RISK},h,A) <= E(sup(loss(h,z),h,A),z,D)"),
    ("", "E(c*u(z) + v(z),z,D) = c*E(u(z),z,D) + E(v(z),z,D)"),
    ("forall z in support(D): u(z) <= v(z)", "E(u(z),z,D) <= E(v(z),z,D)"),
    ("", "E(u(z),z,D)^2 <= E(u(z)^2,z,D)"),
    ("", "exp(E(u(z),z,D)) <= E(exp(u(z)),z,D)"),
    ("", "E(E(u(z)*v(w),z,D),w,Q) = E(u(z),z,D)*E(v(w),w,Q)"),
    ("", "Var(u(z),z,D) = E(u(z)^2,z,D) - E(u(z),z,D)^2"),
    ("c > 0; forall z : Z, u(z) >= 0", "Pr(u(z) >= c,z,D) <= E(u(z),z,D)/c"),
    ("", "Pr(z in C,z,D) + Pr(not z in C,z,D) = 1"),
    ("Pr(z in C,z,D) > 0", "Pr(u(z) > 0 | z in C,z,D) <= 1"),
    ("mass(D,y) > 0", "y in support(D)"),
    ("1 <= n <= m", "E(u(S(n)),S,iid(D,m)) = E(u(z),z,D)"),
    ("m >= 2", "E(u(S(1))*v(S(2)),S,iid(D,m)) = E(u(z),z,D)*E(v(z),z,D)"),
    ("m >= 1", "E(sum(u(S(i)),i,1,m)/m,S,iid(D,m)) = E(u(z),z,D)"),
    ("m >= 0", "Pr(forall i in 1..m: S(i) in C,S,iid(D,m)) = Pr(z in C,z,D)^m"),
    ("m >= 1", f"0 <= E(sup({_RISK} - {_EMPIRICAL},h,A),S,iid(D,m))"),
    ("m >= 0", "0 <= E(sup(sum(s(i)*a(h,i),i,1,m),h,A),s,iid(rademacher,m))"),
    ("m >= 0", "E(sum(s(i),i,1,m)^2,s,iid(rademacher,m)) = m"),
    ("", "E(exp(c*s),s,rademacher) <= exp(c^2/2)"),
    ("0 <= c <= 1", "E(b,b,bernoulli(c)) = c"),
    ("0 <= c <= 1", "Var(b,b,bernoulli(c)) <= 1/4"),
    ("finite(A); nonempty(A)", "E(f(h),h,uniform(A)) = sum(f(h),h,A)/card(A)"),
    ("finite(A); x in A", "Pr(h = x,h,uniform(A)) = 1/card(A)"),
    ("c > 0", "E(t^2,t,normal(r,c)) = r^2 + c"),
    ("", "E(E(X | Y)) = E(X)"),
    ("", "E(Y*E(X | Y)) = E(X*Y)"),
    ("", "Var(E(X | Y)) <= Var(X)"),
    ("independent(X,Y)", "Var(X + Y) = Var(X) + Var(Y)"),
    ("finite(support(D))", "0 <= entropy(D)"),
    ("finite(support(D)); finite(support(Q))", "TV(D,Q) <= 1"),
    ("finite(support(D)); forall z : Z, mass(Q,z) > 0", "0 <= KL(D,Q)"),
    ("c != 0", "if(c > 0, log(c), log(-c)) = log(abs(c))"),
]
# Put for every occurrence, these keep a law true, unless they have no value somewhere.
INSTANCES = {
    r"\bA\b": ["union(A,B)", "inter(A,B)", "minus(A,B)", "singleton(x)", "empty(T)", "all(T)", "N(y)"],
    r"\bB\b": ["A", "insert(x,B)", "set(g(k) > 0,k,B)", "set(1/g(k) > 0,k,B)"],
    r"\b[fguv]\((?:\w|S\(\w\))\)": [
        r"(-\g<0>)",
        r"abs(\g<0>)",
        r"(\g<0>^2)",
        r"(1/\g<0>)",
        r"(\g<0> + c)",
        "1",
    ],
    r"\bQ\b": ["D", "uniform(C)"],
    r"\bD\b": ["uniform(C)", "uniform(singleton(y))"],
    r"\bm\b": ["0", "1", "2", "(m + 1)", "(2*m)"],
    r"\bc\b": ["0", "1", "(-c)", "(c^2)", "(1/2)"],
}
# Put for one occurrence.
SWAPS = [
    *[("sup", "inf"), ("union", "inter"), ("inter", "minus"), ("sum", "prod"), ("sum", "sup")],
    *[("forall", "exists"), ("finite", "nonempty"), ("max", "min"), ("Var", "E"), ("A", "B"), ("D", "Q")],
    *[("f", "g"), ("u", "v"), ("X", "Y"), ("m", "n"), ("0", "1"), ("1", "2"), ("+", "-")],
]
SPOILINGS = ["none", "hair", "strict", "equal", "flip", "drop", "drop", "loosen", "swap", "swap", "edge"]
# Each is 0 in most models, and changes the claim only at an edge.
EDGES = [
    "indicator(not nonempty(A))",
    "indicator(A = singleton(x))",
    "indicator(not finite(A))",
    "indicator(y in support(D) and mass(D,y) = 0)",
    "indicator(mass(D,y) = 1)",
    "indicator(m = 0)",
    "0*card(B)",
    "0*E(1/u(z),z,D)",
    "0*E(1,h,uniform(A))",
]
_RELATION = re.compile(r" (<=|<|=) (?!.* (?:<=|<|=) )")


def _swapped(rng, text):
    pairs = [*SWAPS, *[pair[::-1] for pair in SWAPS]]
    places = [(m, new) for old, new in pairs for m in re.finditer(rf"(?<!\w){re.escape(old)}(?!\w)", text)]
    if not places:
        return text
    match, new = rng.choice(places)
    return text[: match.start()] + new + text[match.end() :]


def _spoil(rng, assumptions, goal):
    kind, position = rng.choice(SPOILINGS), rng.randrange(len(assumptions) or 1)
    signs = {"strict": " < ", "equal": " = ", "flip": " >= "}
    match kind:
        case "hair":
            goal = _RELATION.sub(rf" + 10^-{rng.choice([1, 3, 17])}\g<0>", goal)
        case "edge":
            goal = _RELATION.sub(rf" + {rng.choice(EDGES)}\g<0>", goal)
        case "strict" | "equal" | "flip":
            goal = _RELATION.sub(signs[kind], goal)
        case "drop" if assumptions:
            del assumptions[position]
        case "loosen" if assumptions:
            old = assumptions[position]
            looser = re.sub(r">= (\d)", r">= \1 - 1", old) if ">=" in old else re.sub("([<>]) ", r"\1= ", old)
            assumptions[position] = looser if looser != old else _swapped(rng, old)
        case "swap":
            goal = _swapped(rng, goal)
    return kind, goal


def generate(seed):
    """The fields of a claim, and how it was spoilt."""
    rng = random.Random(seed)
    while True:
        given, goal = rng.choice(LAWS)
        for pattern, options in INSTANCES.items():
            if rng.random() < 0.2:
                option = rng.choice(options)
                given, goal = (re.sub(pattern, option, text) for text in (given, goal))
        assumptions = given.split("; ") if given else []
        kind, goal = _spoil(rng, assumptions, goal)
        names = {"T", "Z", *re.findall(r"\w+", " ".join([goal, *assumptions]))}
        fields = {"let": {k: v for k, v in SORTS.items() if k in names}, "assume": assumptions, "claim": goal}
        try:
            claim_of(fields)
        except InputError:  # the change made it ill-typed
            continue
        return fields, kind
