"""Have Inspect write a log with epochs and errors, as .eval and as .json, under the folder that is given."""

import sys
from collections import Counter

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, match, mean, scorer
from inspect_ai.solver import generate, system_message

REPLIES = {"right": ["4", "4"], "once": ["4", "five"], "wrong": ["five", "five"], "raises": [None, None]}
calls = Counter()


def reply(messages, tools, tool_choice, config):
    question = messages[-1].text
    calls[question] += 1
    if (text := REPLIES[question][calls[question] % 2]) is None:
        raise RuntimeError("boom")
    output = ModelOutput.from_content("served-0101", text)
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)  # Or it fetches a tokenizer.
    return output


@scorer(metrics={"short": [mean()]})
def style():
    async def score(state, target):
        return Score(value={"short": len(state.output.completion) == 1})

    return score


for log_format in ("eval", "json"):
    samples = [Sample([ChatMessageUser(content=name)], target="4", id=name) for name in REPLIES]
    task = Task(samples, solver=[system_message("Add."), generate()], scorer=[match(), style()], name="sums")
    eval(
        task,
        model=get_model("mockllm/model", custom_outputs=reply),
        epochs=2,
        seed=7,
        fail_on_error=False,
        log_dir=f"{sys.argv[1]}/{log_format}",
        log_format=log_format,
        display="none",
        ctl_server=False,
    )
