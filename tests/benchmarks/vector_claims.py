"""Generates claims with vectors and matrices: true ones, near misses, and true ones with one slip."""

import random
import re

TYPES = {
    **dict.fromkeys(("d", "n"), "int"),
    **dict.fromkeys(("x", "y", "z", "u"), "vector(d)"),
    **dict.fromkeys(("A", "B", "C"), "matrix(d, d)"),
    **dict.fromkeys(("w", "g"), "int -> vector(d)"),
    **dict.fromkeys(("X", "Y"), "random vector(d)"),
    "f": "vector(d) -> real",
}
# Each line has its assumptions, if any, before a bar.
TRUE = """
dot(x, y) <= norm(x)*norm(y)
dot(x, y)^2 <= norm(x)^2*norm(y)^2
2*dot(x, y) <= norm(x)^2 + norm(y)^2
norm(x + y) <= norm(x) + norm(y)
abs(norm(x) - norm(y)) <= norm(x - y)
norm(x + y)^2 <= 2*norm(x)^2 + 2*norm(y)^2
norm(x + y + z)^2 <= 3*(norm(x)^2 + norm(y)^2 + norm(z)^2)
dot(x, y) + dot(y, z) + dot(z, x) <= norm(x)^2 + norm(y)^2 + norm(z)^2
norm(x + y)^2 + norm(x - y)^2 = 2*norm(x)^2 + 2*norm(y)^2
norm(a*x) = abs(a)*norm(x)
a > 0 | 2*dot(x, y) <= a*norm(x)^2 + norm(y)^2/a
x != 0 | norm(x/norm(x)) = 1
x != 0 | 0 < norm(x)
dot(x, y) = 0 | norm(x + y)^2 = norm(x)^2 + norm(y)^2
dot(x, y) <= 0 | norm(x)^2 + norm(y)^2 <= norm(x - y)^2
norm(u) = 1 | dot(x, u)^2 <= norm(x)^2
norm(u) = 1 | norm(x - dot(x, u)*u)^2 = norm(x)^2 - dot(x, u)^2
norm(x) <= a; norm(y) <= b | dot(x, y) <= a*b
z = x - a*y | norm(z)^2 = norm(x)^2 - 2*a*dot(x, y) + a^2*norm(y)^2
dot(x, y) <= norm(x, 1)*norm(y, oo)
norm(x, oo) <= norm(x)
norm(x) <= norm(x, 1)
norm(x, 1) <= sqrt(d)*norm(x)
norm(x)^2 <= d*norm(x, oo)^2
norm(x + y, 1) <= norm(x, 1) + norm(y, 1)
norm(x + y, oo) <= norm(x, oo) + norm(y, oo)
x[1]^2 <= norm(x)^2
d >= 2 | x[1]^2 + x[2]^2 <= norm(x)^2
sum(x[i]*y[i], i, 1, d) = dot(x, y)
dot(x, A*y) = dot(transpose(A)*x, y)
norm(A*x)^2 = dot(x, transpose(A)*A*x)
transpose(A*B) = transpose(B)*transpose(A)
(A + B)*(A - B) = A*A - A*B + B*A - B*B
trace(A*B) = trace(B*A)
trace(A*B*C) = trace(C*A*B)
trace(A*outer(x, y)) = dot(y, A*x)
outer(x, y)*z = dot(y, z)*x
trace(a*identity(d)) = a*d
frobenius(A)^2 = trace(transpose(A)*A)
trace(A*B) <= frobenius(A)*frobenius(B)
trace(A)^2 <= d*frobenius(A)^2
norm(A*x) <= norm(A)*norm(x)
norm(A*B) <= norm(A)*norm(B)
norm(A + B) <= norm(A) + norm(B)
norm(A) <= frobenius(A)
frobenius(A*B) <= frobenius(A)*frobenius(B)
symmetric(A) | dot(x, A*y) = dot(y, A*x)
symmetric(A) | symmetric(B*A*transpose(B))
symmetric(A); symmetric(B) | transpose(A*B) = B*A
A*B = B*A | (A + B)*(A + B) = A*A + 2*A*B + B*B
transpose(A)*A = identity(d) | norm(A*x) = norm(x)
det(A*B) = det(A)*det(B)
det(transpose(A)*A) >= 0
det(identity(d) + outer(x, y)) = 1 + dot(x, y)
det(A) != 0 | inverse(A)*(A*x) = x
det(A) != 0 | det(inverse(A))*det(A) = 1
det(A) != 0 | trace(inverse(A)*B*A) = trace(B)
det(A) != 0 | transpose(inverse(A)) = inverse(transpose(A))
det(A) != 0; y = A*x | inverse(A)*y = x
det(A) != 0; det(B) != 0 | inverse(A*B) = inverse(B)*inverse(A)
psd(transpose(A)*A)
psd(outer(x, x))
psd(A) | 0 <= dot(x, A*x)
psd(A) | 0 <= trace(A)
psd(A) | 0 <= det(A)
psd(A) | 0 <= lambda_min(A)
psd(A) | psd(transpose(B)*A*B)
psd(A) | dot(x, A*y)^2 <= dot(x, A*x)*dot(y, A*y)
psd(A) | 2*dot(x, A*y) <= dot(x, A*x) + dot(y, A*y)
psd(A); psd(B) | psd(A + B)
psd(A); psd(B) | 0 <= trace(A*B)
psd(A); a > 0 | pd(A + a*identity(d))
pd(A) | 0 < det(A)
pd(A) | pd(inverse(A))
pd(A); x != 0 | 0 < dot(x, A*x)
symmetric(A) | dot(x, A*x) <= lambda_max(A)*norm(x)^2
symmetric(A) | lambda_min(A)*norm(x)^2 <= dot(x, A*x)
symmetric(A) | lambda_min(A) <= lambda_max(A)
symmetric(A) | trace(A) <= d*lambda_max(A)
symmetric(A) | lambda_max(A) <= norm(A)
symmetric(A); symmetric(B) | lambda_max(A + B) <= lambda_max(A) + lambda_max(B)
dot(x, sum(w(i), i, 1, n)) = sum(dot(x, w(i)), i, 1, n)
A*sum(w(i), i, 1, n) = sum(A*w(i), i, 1, n)
norm(sum(w(i), i, 1, n)) <= sum(norm(w(i)), i, 1, n)
n >= 0 | norm(sum(w(i), i, 1, n))^2 <= n*sum(norm(w(i))^2, i, 1, n)
n >= 0 | sum(w(i) + x, i, 1, n) = sum(w(i), i, 1, n) + n*x
n >= 0 | sum(w(i + 1) - w(i), i, 1, n) = w(n + 1) - w(1)
n >= 0; forall t in 1..n: w(t + 1) = w(t) - g(t) | w(n + 1) = w(1) - sum(g(t), t, 1, n)
psd(sum(outer(w(i), w(i)), i, 1, n))
E(dot(x, X)) = dot(x, E(X))
E(A*X + x) = A*E(X) + x
norm(E(X)) <= E(norm(X))
norm(E(X))^2 <= E(norm(X)^2)
E(norm(X - E(X))^2) = E(norm(X)^2) - norm(E(X))^2
trace(Cov(X)) = E(norm(X - E(X))^2)
psd(E(outer(X, X)))
independent(X, Y) | E(dot(X, Y)) = dot(E(X), E(Y))
convex(f) | f((x + y)/2) <= (f(x) + f(y))/2
convex(f); 0 <= a <= 1 | f(a*x + (1 - a)*y) <= a*f(x) + (1 - a)*f(y)
convex(f) | f(x) + dot(grad(f, x), y - x) <= f(y)
convex(f) | 0 <= dot(grad(f, x) - grad(f, y), x - y)
convex(f) | f(E(X)) <= E(f(X))
convex(f); n >= 1 | f(sum(w(i), i, 1, n)/n) <= sum(f(w(i)), i, 1, n)/n
strongly_convex(f, mu) | f(x) + dot(grad(f, x), y - x) + mu/2*norm(y - x)^2 <= f(y)
strongly_convex(f, mu) | mu*norm(x - y)^2 <= dot(grad(f, x) - grad(f, y), x - y)
smooth(f, L) | f(y) <= f(x) + dot(grad(f, x), y - x) + L/2*norm(y - x)^2
smooth(f, L) | norm(grad(f, x) - grad(f, y)) <= L*norm(x - y)
smooth(f, L); L > 0 | f(x - grad(f, x)/L) <= f(x) - norm(grad(f, x))^2/(2*L)
smooth(f, L); convex(f) | norm(grad(f, x) - grad(f, y))^2 <= L*dot(grad(f, x) - grad(f, y), x - y)
lipschitz(f, G) | f(x) - f(y) <= G*norm(x - y)
lipschitz(f, G) | norm(grad(f, x)) <= G
grad(norm(A*v - y)^2, v, x) = 2*transpose(A)*(A*x - y)
grad(dot(v, A*v), v, x) = A*x + transpose(A)*x
psd(A) | convex(map(dot(v, A*v) + dot(x, v), v, vector(d)))
convex(f) | convex(map(f(A*v + x), v, vector(d)))
"""
# True in dimension 1 or 2, or for matrices that commute, are symmetric or are invertible.
NEAR_MISSES = """
dot(x, y)^2 = norm(x)^2*norm(y)^2
dot(x, y)*z = dot(z, y)*x
dot(x, y)*dot(z, z) = dot(x, z)*dot(y, z)
outer(x, y) = outer(y, x)
outer(x, x) = norm(x)^2*identity(d)
norm(x, 1) <= sqrt(2)*norm(x)
norm(x, 1) <= 2*norm(x)
norm(x)^2 <= 2*norm(x, oo)^2
norm(x)^2 <= x[1]^2 + x[d]^2
dot(x, y) <= norm(x)*norm(y, oo)
dot(x, y) = 0 | norm(x)*norm(y) = 0
dot(x, y) = 0; dot(y, z) = 0; dot(x, z) = 0 | norm(x)*norm(y)*norm(z) = 0
dot(x, y) > 0; dot(y, z) > 0 | dot(x, z) > 0
norm(u) = 1 | dot(x, u)*u = x
A*B = B*A
(A + B)*(A - B) = A*A - B*B
(A + B)^2 = A^2 + 2*A*B + B^2
transpose(A*B) = transpose(A)*transpose(B)
dot(x, A*y) = dot(A*x, y)
transpose(A)*A = A*transpose(A)
trace(A*B) = trace(A)*trace(B)
trace(A*B*C) = trace(A*C*B)
trace(A*A) = frobenius(A)^2
0 <= trace(A*A)
trace(A)^2 <= 2*frobenius(A)^2
trace(identity(d)) <= 2
frobenius(A)^2 <= 2*norm(A)^2
norm(A*x) = norm(A)*norm(x)
norm(A*x) = norm(transpose(A)*x)
norm(A*B) = norm(B*A)
det(A + B) = det(A) + det(B)
det(A + B) + det(A - B) = 2*det(A) + 2*det(B)
det(a*A) = a*det(A)
d >= 2 | det(-A) = det(A)
d >= 2 | 2*det(A) = trace(A)^2 - trace(A*A)
det(outer(x, y)) = 0
A != 0 | inverse(A)*A = identity(d)
A*x = 0; x != 0 | A = 0
det(A) != 0 | inverse(A)*B*A = B
det(A) != 0 | trace(inverse(A))*trace(A) >= 1
det(A) != 0; det(B) != 0 | inverse(A*B) = inverse(A)*inverse(B)
symmetric(A); symmetric(B) | symmetric(A*B)
psd(A*A)
psd(A + transpose(A)) | psd(A)
psd(A); psd(B) | psd(A*B + B*A)
psd(A); psd(B) | 0 <= dot(A*x, B*x)
psd(A); psd(B) | psd((A + B)*(A + B) - A*A)
psd(A); psd(B); psd(C) | 0 <= trace(A*B*C)
psd(A); A != 0 | pd(A)
psd(A) | trace(A) <= 2*lambda_max(A)
psd(A) | dot(x, inverse(A)*x) >= 0
symmetric(A); trace(A) > 0; det(A) > 0 | pd(A)
symmetric(A) | norm(A) = abs(lambda_max(A))
symmetric(A); d >= 2 | trace(A) = lambda_min(A) + lambda_max(A)
symmetric(A); symmetric(B) | lambda_max(A + B) = lambda_max(A) + lambda_max(B)
dot(x, A*x) <= lambda_max(A)*norm(x)^2
psd(A); psd(B) | 0 <= lambda_min(A*B)
E(outer(X, Y)) = E(outer(Y, X))
E(norm(X, oo)) <= maximum(E(abs(X[i])), i, 1, d)
E(dot(X, Y)) = dot(E(X), E(Y))
grad(dot(v, A*v), v, x) = 2*A*x
convex(f) | (f(y) - f(x))*dot(grad(f, x), y - x) >= 0
convex(f) | E(grad(f, X)) = grad(f, E(X))
convex(f) | f(x) - f(y) <= norm(grad(f, y))*norm(x - y)
convex(f) | norm(grad(f, x) - grad(f, y))*norm(x - y) = dot(grad(f, x) - grad(f, y), x - y)
"""
INSTEAD = {
    "x": ["-x", "2*x", "x - y", "x + a*z", "A*x", "transpose(B)*x", "x/2 + y/2", "w(1)", "dot(y, z)*x"],
    "y": ["x", "-x", "y - z", "B*y", "a*y", "y + x", "sum(g(j), j, 1, n)"],
    "A": ["transpose(A)", "A + B", "A*B", "2*A", "-A", "A*A", "outer(x, y)", "A + identity(d)"],
    "B": ["A", "transpose(A)", "B - C", "C*B", "identity(d)", "outer(z, z)"],
    "X": ["X - x", "A*X", "2*X"],
}
# What a slip does to one place in the goal.
SLIPS = {
    "commute": (r"\b([ABC])\*([ABC])\b", r"\2*\1"),
    "transpose": (r"transpose\(", "("),
    "square": (r"\^2", ""),
    "sign": (r" \+ ", " - "),
    "factor": (r"\b[23]\*|/2\b", ""),
    "size": (r"\bd\*|\*d\b|sqrt\(d\)\*|\bn\*", ""),
    "norm": (r"norm\(([xyz])\)", r"norm(\1, oo)"),
    "operator": (r"frobenius", "norm"),
    "letter": (r"\by\b", "z"),
    "extreme": (r"lambda_max", "lambda_min"),
    "strict": (r" (<=|=) ", " < "),
    "flip": (r" <= ", " >= "),
    "hair": (r" <= ", " + 1/1000 <= "),
    "hole": (r" <= ", " + 0*trace(inverse(A)) <= "),
    "index": (r" <= ", " + 0*x[2] <= "),
}
_IS_OF_NUMBERS = re.compile(r"^(dot|norm|trace|det|frobenius|[0-9])")


def _split(line):
    given, _, goal = line.rpartition(" | ")
    return given.split("; ") if given else [], goal


def _expansion(rng):
    """A product of two sums of words, and the same multiplied out."""
    are_vectors = rng.random() < 0.5
    words = ["x", "y", "z", "A*x", "B*y"] if are_vectors else ["A", "B", "C", "transpose(A)", "outer(x, y)"]
    product = rng.choice(
        ["dot({}, {})", "outer({}, {})"] if are_vectors else ["({})*({})", "trace(({})*({}))", "dot({}, {})"]
    )
    one, other = ([(rng.choice([1, 1, -1, 2]), word) for word in rng.sample(words, 2)] for _ in range(2))
    sums = (" + ".join(f"({c})*{word}" for c, word in side) for side in (one, other))
    swaps = rng.random() < 0.3  # which is right for some products only
    parts = [
        f"({a * b})*{product.format(*((q, p) if swaps and rng.random() < 0.5 else (p, q)))}"
        for a, p in one
        for b, q in other
    ]
    return "swapped" if swaps else "expanded", f"{product.format(*sums)} = {' + '.join(parts)}"


def _slipped(rng, assumptions, goal):
    kinds = [kind for kind, (pattern, _) in SLIPS.items() if re.search(pattern, goal)]
    kinds = [kind for kind in kinds if kind != "strict" or _IS_OF_NUMBERS.match(goal)]
    kind = rng.choice(kinds + ["drop"] * 3 * bool(assumptions) or ["none"])
    if kind == "drop":
        assumptions.pop(rng.randrange(len(assumptions)))
    elif kind != "none":
        place = rng.choice(list(re.finditer(SLIPS[kind][0], goal)))
        goal = goal[: place.start()] + place.expand(SLIPS[kind][1]) + goal[place.end() :]
    return kind, goal


def generate(seed):
    """The fields of a claim, and how it was made."""
    rng = random.Random(seed)
    chance = rng.random()
    if chance < 0.1:
        assumptions, (kind, goal) = [], _expansion(rng)
    else:
        kind, lines = ("near miss", NEAR_MISSES) if chance < 0.35 else ("none", TRUE)
        assumptions, goal = _split(rng.choice(lines.strip().splitlines()))
        if chance > 0.72:
            kind, goal = _slipped(rng, assumptions, goal)
        for name in rng.sample(sorted(INSTEAD), rng.choice([0, 1, 2, 3])):
            if not any(re.match(rf"\w = .*\b{name}\b|{name} = ", text) for text in assumptions):
                instead = f"({rng.choice(INSTEAD[name])})"
                *assumptions, goal = (re.sub(rf"\b{name}\b", instead, text) for text in (*assumptions, goal))
    names = {"d", *re.findall(r"\w+", " ".join([*assumptions, goal]))}
    let = {name: type for name, type in TYPES.items() if name in names}
    return {"let": let, "assume": assumptions, "claim": goal}, kind
