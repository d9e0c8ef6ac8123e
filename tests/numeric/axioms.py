"""The axioms by name. Each is in one of the three groups, so each has a test."""

from pacsym.language.document import as_lemma
from pacsym.language.reader import library_files, read_document
from pacsym.numeric.vectors.operators import has_matrices
from pacsym.refuter.judge import Judge
from pacsym.terms.core import core


def is_on_vectors(claim):
    return any(has_matrices(core(formula)) for formula in (*claim.assumptions, claim.goal))


_ALL = {b.name: as_lemma(b) for b in read_document(library_files()[0]).blocks if b.kind == "axiom"}
ON_VECTORS = {name: claim for name, claim in _ALL.items() if is_on_vectors(claim)}
ON_NUMBERS = {name: claim for name, claim in _ALL.items() if not Judge(claim).needs_a_model}
ON_MODELS = {name: claim for name, claim in _ALL.items() if name not in ON_VECTORS | ON_NUMBERS}
