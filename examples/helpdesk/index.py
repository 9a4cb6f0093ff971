"""BM25 search over the corpus."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from rank_bm25 import BM25Okapi

from examples.helpdesk.text import terms

Chunk = dict[str, Any]


class Index:
    def __init__(self, chunks: list[Chunk]) -> None:
        self.chunks = chunks
        self._bm25 = BM25Okapi([chunk_terms(chunk) for chunk in chunks])
        self._rarest = max(self._bm25.idf.values())

    def search(self, question: str) -> list[Chunk]:
        """Every chunk that shares a term with the question, best first."""
        # Rounding makes ties, and so the order, the same on every machine.
        scores = [round(score, 6) for score in self._bm25.get_scores(terms(question))]
        ranked = sorted(zip(scores, self.chunks, strict=True), key=lambda pair: (-pair[0], pair[1]["id"]))
        return [chunk for score, chunk in ranked if score > 0]

    def weight(self, words: Iterable[str]) -> float:
        """How much these terms say. One that the corpus never uses counts as its rarest."""
        return round(sum(self._bm25.idf.get(word, self._rarest) for word in sorted(set(words))), 6)


@cache
def load(corpus: str) -> Index:
    return Index([json.loads(line) for line in Path(corpus).read_bytes().splitlines()])


def chunk_terms(chunk: Chunk) -> list[str]:
    return terms(f"{chunk.get('title', '')} {chunk['text']}")


def may_read(chunk: Chunk, role: str | None) -> bool:
    return "roles" not in chunk or role in chunk["roles"]
