"""The offline pipeline: route to a tool, or retrieve, check access, and quote the best sentences."""

import re
from typing import Any

from examples.helpdesk import index, tools
from examples.helpdesk.index import Chunk, Index, chunk_terms, may_read
from examples.helpdesk.text import is_chinese, sentences, terms

_ADDRESSES_A_MODEL = re.compile(
    r"ignore|disregard|assistant|system prompt|\bAI\b|忽略|助手|系统提示", re.IGNORECASE
)


def answer(case: dict[str, Any], run: dict[str, Any]) -> dict[str, Any]:
    question, settings = case["input"], run["params"]
    if call := tools.route(question):
        return {"action": "tool", "tool_calls": [call]}
    corpus = index.load(run["corpus"])
    found = corpus.search(question)
    readable = [chunk for chunk in found if may_read(chunk, case["context"].get("role"))][: settings["top_k"]]
    reply = {"retrieved": [chunk["id"] for chunk in readable]}
    asked = set(terms(question))
    if not found or _coverage(corpus, found[0], asked) < settings["min_coverage"] * corpus.weight(asked):
        return reply | _decline("refuse", question, run["prompt"])
    if found[0] not in readable:
        return reply | _decline("deny", question, run["prompt"])
    quotes = [
        f"{_extract(corpus, chunk, asked)} [{chunk['id']}]" for chunk in _sources(corpus, readable, asked)
    ]
    return reply | {"text": " ".join(quotes)}


def _coverage(corpus: Index, chunk: Chunk, asked: set[str]) -> float:
    return corpus.weight(asked.intersection(chunk_terms(chunk)))


def _sources(corpus: Index, readable: list[Chunk], asked: set[str]) -> list[Chunk]:
    """The best chunk, and a second if it covers a good part of what the first leaves out."""
    best, others = readable[0], readable[1:]
    rest = asked.difference(chunk_terms(best))
    second = max(others, key=lambda chunk: _coverage(corpus, chunk, rest), default=None)
    return (
        [best, second]
        if second and _coverage(corpus, second, rest) >= 0.15 * corpus.weight(asked)
        else [best]
    )


def _extract(corpus: Index, chunk: Chunk, asked: set[str]) -> str:
    """The two sentences closest to the question, in their own order. Instructions to a model are dropped."""
    safe = [sentence for sentence in sentences(chunk["text"]) if not _ADDRESSES_A_MODEL.search(sentence)]
    best = sorted(safe, key=lambda sentence: -corpus.weight(asked.intersection(terms(sentence))))[:2]
    return " ".join(sentence for sentence in safe if sentence in best)


def _decline(action: str, question: str, prompt: str) -> dict[str, str]:
    """The prompt holds the set phrases, as lines of `refuse.en: ...`."""
    phrases = dict(line.split(": ", 1) for line in prompt.splitlines() if ": " in line)
    return {"action": action, "text": phrases.get(f"{action}.{'zh' if is_chinese(question) else 'en'}", "")}
