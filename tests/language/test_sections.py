from pathlib import Path

from pacsym.language.document import as_lemma
from pacsym.language.reader import library_block, library_documents, library_lemmas, parse_document
from pacsym.language.sections import sections
from pacsym.terms.lemmas import Lemmas

TEXT = """# theorem commented
define twice(x) = 2*x
theorem first  # and a remark
  tag fact(erf), auto
  let x : real
  show erf(x) <= twice(1)

define thrice(x) = 3*x
  theorem second'
  let theorem : real
  show thrice(theorem) = 3*theorem
"""


def test_a_block_reads_alone_as_it_does_in_its_file():
    path = Path("a.deriv")
    alone = [
        block for section in sections(TEXT, path) for block in parse_document(section.alone, path).blocks
    ]
    assert alone == list(parse_document(TEXT, path).blocks) and len(alone) == 2


def test_the_library_is_the_same_block_by_block():
    blocks = {f"library.{block.name}": block for file in library_documents() for block in file.blocks}
    assert {key: library_block(key) for key in library_lemmas()} == blocks
    whole = Lemmas({key: as_lemma(block) for key, block in blocks.items()})
    for kind, head in {(tag.kind, tag.pattern.op) for block in blocks.values() for tag in block.tags}:
        assert list(library_lemmas().tagged(kind, head)) == list(whole.tagged(kind, head))
