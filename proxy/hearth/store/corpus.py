"""An in-memory full-text index of public documents, for the embedded engine."""

import threading
from collections.abc import Sequence

import sqlcipher3

from hearth.engines import Result
from hearth.store.fulltext import matching
from hearth.text.terms import terms


class Corpus:
    def __init__(self, documents: Sequence[Result]) -> None:
        self._documents = documents
        self._lock = threading.Lock()
        self._index = sqlcipher3.connect(":memory:", check_same_thread=False)
        self._index.execute(
            """CREATE VIRTUAL TABLE documents
               USING fts5 (title, text, tokenize = "ascii tokenchars '+#'")"""
        )
        self._index.executemany(
            "INSERT INTO documents (rowid, title, text) VALUES (?, ?, ?)",
            (
                (number, " ".join(terms(document.title)), " ".join(terms(document.content)))
                for number, document in enumerate(documents)
            ),
        )

    def search(self, text: str) -> list[Result]:
        """Best first. Documents that match about equally well stay in their given order."""
        with self._lock:
            rows = self._index.execute(
                """SELECT rowid FROM documents WHERE documents MATCH ?
                   ORDER BY round(bm25(documents, 8, 1) / 3), rowid""",
                [matching(terms(text), "OR")],
            )
            return [self._documents[number] for (number,) in rows]
