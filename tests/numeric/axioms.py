"""The axioms by name. Each is in one of the two groups, so each has a test."""

from pacsym.language.document import as_lemma
from pacsym.language.reader import library_files, read_document
from pacsym.refuter.judge import Judge

_ALL = {b.name: as_lemma(b) for b in read_document(library_files()[0]).blocks if b.kind == "axiom"}
ON_MODELS = {name: claim for name, claim in _ALL.items() if Judge(claim).needs_a_model}
ON_NUMBERS = {name: claim for name, claim in _ALL.items() if name not in ON_MODELS}
