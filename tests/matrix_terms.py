"""Formulas that use each spelling of vectors and matrices, and seeded nestings of them."""

import re

from pacsym.language.formulas import parse_types

TYPES = {
    **{"d": "int", "m": "int", "n": "int", "c": "real", "x": "vector(d)", "y": "vector(d)", "b": "vector(m)"},
    **{"A": "matrix(d, d)", "B": "matrix(d, d)", "M": "matrix(m, d)", "r": "matrix(1, d)", "o": "vector(1)"},
    **{"w": "int -> vector(d)", "f": "vector(d) -> real", "l": "int, vector(d) -> real", "g": "real -> real"},
    **{"X": "random vector(d)", "Y": "int -> random vector(d)", "K": "set(vector(d))"},
    **{"D": "distribution(vector(d))", "F": "map(vector(d), real)"},
}
VARIABLES = parse_types(TYPES)
# Each `$` and its letter stand for a number, a vector, a matrix or a formula. The first few have no parts.
_FORMS = {
    "N": """c; 2; n; $N + $N; $N*$N; -$N; $N^2; dot($V, $V); dot($M, $M); norm($V); norm($V, 1); norm($V, oo);
        norm($M); frobenius($M); trace($M); det($M); lambda_min($M); lambda_max($M); eigenvalue($M, n);
        $V[n]; $M[1, n]; transpose($V)*$V; (r*$V)[1]; f($V); l(n, $V); sum($N, i, 1, n); norm([$N, $N]);
        det([[$N, 1], [0, $N]]); trace(outer(o, o)); norm(outer($V, o)); frobenius([$V, $V])""",
    "V": """x; y; w(n); $V + $V; $V - $V; -$V; $N*$V; $V*$N; $V/$N; $M*$V; transpose(M)*b; zeros(d);
        unit(n, d); sum(w(i) + $V, i, 1, n); sum(z + $V, z, K); E(X + $V); E(z + $V, z, D);
        vector(i*$N, i, d); eigenvector($M, n); grad(f, $V); grad(l(n), $V); grad(F, $V);
        grad(dot(z, $V), z, $V); subgradient(f, $V); project($V, K); project($V, ball($V, $N));
        if($F, $V, $V)""",
    "M": """A; B; identity(d); $M + $M; $M - $M; -$M; $N*$M; $M*$M; $M^2; inverse($M); transpose($M);
        outer($V, $V); $V*transpose($V); diag($V); zeros(d, d); Cov(X + $V); Cov(X, $V)""",
    "F": """c < 1; x = y; convex(g); $N <= $N; $V = $V; $M != $M; $V != 0; psd($M); pd($M); symmetric($M);
        not $F; $F or $F; convex(f); convex(l(n)); convex(map(norm(z - $V), z, vector(d))); convex(K);
        closed(K); differentiable(F); smooth(f, $N); strongly_convex(f, $N); strongly_convex(g, $N);
        lipschitz(f, $N); is_subgradient(l(n), $V, $V); $V in K; forall z : vector(d), z = $V;
        exists Z : matrix(m, d), Z*$V = b; independent(Y(i) + $V, i, 1, n); independent(X, $V);
        has_mean(X + $V); has_mean(z + $V, z, D)""",
}
FORMS = {kind: [form.strip() for form in forms.split(";")] for kind, forms in _FORMS.items()}


def grown(random, form, depth):
    def part(mark):
        return f"({grown(random, random.choice(FORMS[mark[1]][: None if depth else 3]), depth - 1)})"

    return re.sub(r"\$(\w)", part, form)


def formulas(random, depth):
    """One for each form, with parts nested this deep."""
    frames = {"N": "({}) <= 1", "V": "({}) = x", "M": "({}) = A", "F": "{}"}
    return [grown(random, frames[kind].format(form), depth) for kind in FORMS for form in FORMS[kind]]
