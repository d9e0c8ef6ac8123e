"""Proves the shipped derivations from nothing, and writes derivations/certificates.zip.

python -m tests.ship_certificates
"""

import io
import os
import tempfile
import zipfile

from pacsym.checker import store
from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.checker.sources import read_documents
from pacsym.files import shipped_derivations
from pacsym.outputs.whole import write_whole


def archive_of(folder):
    """The same records always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(folder.glob("*/*")):
            records = [record | {"version": ""} for record in store.records_in(path.read_text())]
            member = zipfile.ZipInfo(path.parent.name + path.name)
            archive.writestr(member, store.text_of(sorted(records, key=str)), zipfile.ZIP_DEFLATED, 9)
    return content.getvalue()


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ[store.VARIABLE] = folder
        settings = Settings(timeout=600, shipped=False, keep_proofs=False)
        results = check_documents(read_documents([shipped_derivations()]), settings)
        if failed := [result.name for result in results if result.status != "passed"]:
            raise SystemExit(f"these do not pass: {', '.join(failed)}")
        content = archive_of(store.folder())
    write_whole({shipped_derivations() / store.ARCHIVE: content})
    print(f"{len(content) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
