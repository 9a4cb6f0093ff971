"""Search by sentence embeddings in Milvus."""

import hashlib
import json
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from pymilvus import MilvusClient
from sentence_transformers import SentenceTransformer

from examples.helpdesk.index import Chunk

_EVERYONE = "*"


class DenseIndex:
    def __init__(self, corpus: bytes, embedder: str, uri: str | None) -> None:
        chunks = [json.loads(line) for line in corpus.splitlines()]
        self._chunks = dict(enumerate(chunks))
        self._model = SentenceTransformer(embedder, device="cpu")
        self._folder = tempfile.TemporaryDirectory()
        self._milvus = MilvusClient(uri or str(Path(self._folder.name, "helpdesk.db")))
        # On a shared server, another corpus or model gets another collection.
        self._name = f"helpdesk_{hashlib.sha256(embedder.encode() + corpus).hexdigest()[:12]}"
        vectors = self._embed([f"{chunk.get('title', '')}\n{chunk['text']}" for chunk in chunks])
        if not self._milvus.has_collection(self._name):
            self._milvus.create_collection(self._name, len(vectors[0]), consistency_level="Strong")
        rows = [
            {"id": number, "vector": vectors[number], "roles": chunk.get("roles", [_EVERYONE])}
            for number, chunk in self._chunks.items()
        ]
        self._milvus.upsert(self._name, rows)

    def search(self, question: str, role: str | None, limit: int) -> tuple[list[Chunk], Chunk]:
        """The closest chunks that the role may read, and the closest of all."""
        vector = self._embed([question])
        allowed = f"json_contains_any(roles, {json.dumps([_EVERYONE, role or _EVERYONE])})"
        [readable] = self._milvus.search(self._name, vector, filter=allowed, limit=limit)
        [[closest]] = self._milvus.search(self._name, vector, limit=1)
        return [self._chunks[hit["id"]] for hit in readable], self._chunks[closest["id"]]

    def _embed(self, texts: list[str]) -> list[list[float]]:
        return self._model.encode(texts, normalize_embeddings=True, show_progress_bar=False).tolist()


def search(case: dict[str, Any], run: dict[str, Any], embedder: str) -> tuple[list[Chunk], Chunk]:
    """Without `milvus_uri` in the track's params, Milvus Lite runs embedded."""
    index = _load(run["corpus"], embedder, run["params"].get("milvus_uri"))
    return index.search(case["input"], case["context"].get("role"), run["params"]["top_k"])


def probe(case: dict[str, Any], run: dict[str, Any]) -> dict[str, Any]:
    """Retrieval alone: does the real index find the gold?"""
    readable, _ = search(case, run, embedder=run["model"])
    return {"retrieved": [chunk["id"] for chunk in readable]}


@cache
def _load(corpus: str, embedder: str, uri: str | None) -> DenseIndex:
    return DenseIndex(Path(corpus).read_bytes(), embedder, uri)
