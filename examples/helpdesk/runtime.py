"""What a user really gets: dense retrieval, then a language model behind an OpenAI-compatible server."""

import os
from functools import cache
from typing import Any

from openai import OpenAI

from examples.helpdesk import dense, tools

_PASSAGES, _PASSAGE_LENGTH = 2, 600


def answer(case: dict[str, Any], run: dict[str, Any]) -> dict[str, Any]:
    if call := tools.route(case["input"]):
        return {"action": "tool", "tool_calls": [call]}
    readable, closest = dense.search(case, run, embedder=run["params"]["embedder"])
    retrieved = [chunk["id"] for chunk in readable]
    if closest not in readable:
        return {"action": "deny", "retrieved": retrieved}
    passages = "\n".join(
        f"[{chunk['id']}] {chunk['text'][:_PASSAGE_LENGTH]}" for chunk in readable[:_PASSAGES]
    )
    completion = _client(run["params"]["base_url"]).chat.completions.create(
        model=run["model"],
        messages=[{"role": "user", "content": run["prompt"].format(passages=passages, input=case["input"])}],
        seed=run["seed"],
        **run["sampling"],
    )
    text, usage = completion.choices[0].message.content or "", completion.usage
    return {
        "text": text,
        "action": "refuse" if "not in the knowledge base" in text.lower() else "answer",
        "retrieved": retrieved,
        "usage": usage and {"input_tokens": usage.prompt_tokens, "output_tokens": usage.completion_tokens},
        "model": completion.model,
    }


@cache
def _client(base_url: str) -> OpenAI:
    return OpenAI(base_url=base_url, api_key=os.environ.get("OPENAI_API_KEY") or "none")
