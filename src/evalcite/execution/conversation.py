"""Take a system through a case's turns, and a model through its tool calls. The whole is one attempt."""

import itertools
import math
import uuid
from collections.abc import Sequence
from typing import Any

from evalcite.execution.executor import Executor
from evalcite.execution.responses import Attempt
from evalcite.execution.sender import BrokenOffError, Sender
from evalcite.project.params.track import Track
from evalcite.project.targets.base import CONVERSATION_ID, INTERRUPTED, NO_END_MARK, Data
from evalcite.scoring import transcript
from evalcite.scoring.response import OUT_OF_STEPS, STATE, TRANSCRIPT, TURNS, Response, unfinished


async def converse(track: Track, sender: Sender, executor: Executor, question: Data, run: Data) -> Attempt:
    """One that is interrupted starts again in a new session, since nobody knows how far the system got."""
    for faults in itertools.count():
        session = uuid.uuid4()
        conversation = _Conversation(track, sender, executor, question, {**run, "session": str(session)})
        try:
            attempt = await conversation.hold()
        except BrokenOffError as error:
            await executor.end(str(session))
            if await sender.wait_to_restart(error.outcome, faults):
                continue
            attempt = conversation.failed(error.outcome.error, error.outcome.message)
        else:
            await executor.end(str(session))
        break
    return attempt._replace(resends=attempt.resends + faults)


class _FailedError(Exception):
    """A call ended in an error, and so does its conversation. It holds the kind and the message."""


class _Conversation:
    def __init__(self, track: Track, sender: Sender, executor: Executor, question: Data, run: Data) -> None:
        self._track, self._sender, self._executor, self._run = track, sender, executor, run
        self._case = {key: value for key, value in question.items() if key != TURNS}
        self._has_turns, self._inputs = TURNS in question, question.get(TURNS, [question["input"]])
        self._replies: list[Response] = []
        self._calls: list[Attempt] = []
        self._steps: list[Data] = []
        """The messages of the present turn's tool loop."""
        self._tool_seconds = 0.0
        self._service_id: Any = None

    async def hold(self) -> Attempt:
        try:
            for said in self._inputs:
                self._replies.append(await self._turn(said))
                if self._track.environment and OUT_OF_STEPS in self._replies[-1].extra:
                    break
        except _FailedError as error:
            return self.failed(*error.args)
        return self._attempt(self._response())

    def failed(self, kind: str, message: str) -> Attempt:
        # English: stored in runs.
        place = f"turn {len(self._replies) + 1}: " if self._has_turns else ""
        before = transcript.messages(self._inputs, self._replies, with_calls=True)
        so_far = [*before, *transcript.user_messages(self._inputs[len(self._replies)]), *self._steps]
        kept = so_far if before or self._steps else ()
        return self._attempt(None)._replace(error=kind, message=place + message, transcript=kept)

    def _response(self) -> Response:
        if self._has_turns:
            whole = transcript.conversation(self._inputs, self._replies)
        elif self._track.environment:
            messages = transcript.messages(self._inputs, self._replies, with_calls=True)
            whole = transcript.joined(self._replies, **{TRANSCRIPT: messages})
        else:
            return self._replies[0]
        is_unmarked = any(call.response and NO_END_MARK in call.response.extra for call in self._calls)
        return whole._replace(extra={**whole.extra, NO_END_MARK: True}) if is_unmarked else whole

    def _attempt(self, response: Response | None) -> Attempt:
        latency = math.fsum([self._tool_seconds, *(call.latency for call in self._calls)])
        return Attempt(response, round(latency, 6), resends=sum(call.resends for call in self._calls))

    async def _turn(self, said: Any) -> Response:
        history = transcript.messages(self._inputs, self._replies, with_calls=False)
        case = {**self._case, "input": said, "history": history}
        self._steps = []
        if self._track.environment:
            return await self._tool_loop(case, self._steps)
        reply = await self._ask(case)
        return transcript.with_own_work(reply, said) if self._has_turns else reply

    async def _ask(self, case: Data) -> Response:
        run = {**self._run, "turn": len(self._replies), CONVERSATION_ID: self._service_id}
        remembers = not self._track.target_kind.is_one_completion
        self._calls.append(call := await self._sender.attempt(case, run, only_once=remembers))
        if not call.response:
            raise _FailedError(call.error, call.message)
        self._service_id = call.response.extra.get(CONVERSATION_ID) or self._service_id
        return call.response

    async def _tool_loop(self, case: Data, steps: list[Data]) -> Response:
        """Ask until the model calls no more tools. The calls of its last allowed step are made too."""
        state, limit = (await self._act(case, None))[STATE], self._track.max_steps
        replies: list[Response] = []
        for _ in range(limit):
            reply = await self._ask({**case, "steps": list(steps)})
            message = dict(reply.extra[TRANSCRIPT][0])
            if unfinished(reply.finish_reason):  # It may have meant to make other calls than these.
                reply, message = reply._replace(tool_calls=()), {**message, "tool_calls": []}
            replies.append(reply)
            steps.append(_with_ids(message, f"call{len(self._calls):03}"))
            for call, sent in zip(reply.tool_calls, steps[-1].get("tool_calls", ()), strict=True):
                done = await self._act(case, call)
                steps.append({"role": "tool", "tool_call_id": sent["id"], "content": done["result"]})
                state = done[STATE]
            if not reply.tool_calls:
                break
        ending = {STATE: state, OUT_OF_STEPS: limit if replies[-1].tool_calls else None}
        known = {key: value for key, value in ending.items() if value is not None}
        return transcript.joined(replies, **{TRANSCRIPT: steps}, **known)

    async def _act(self, case: Data, call: Data | None) -> Data:
        """Have the environment make a call, or with None only tell its state."""
        outcome = await self._executor.act(case, {**self._run, "call": call})
        self._tool_seconds += outcome.latency if call else 0
        if outcome.retry_after is not None:
            raise BrokenOffError(outcome._replace(error=INTERRUPTED))
        if outcome.error:
            # English: stored in runs.
            raise _FailedError(outcome.error, f"in the environment: {outcome.message}")
        return dict(outcome.reply)


def _with_ids(message: dict[str, Any], prefix: str) -> Data:
    """Some servers give their calls no ids, and still want them back. Mistral's must be nine characters."""
    calls: Sequence[Data] = message.pop("tool_calls", ())
    named = [{**call, "id": call.get("id") or f"{prefix}{at:02}"} for at, call in enumerate(calls)]
    return {**message, "tool_calls": named} if named else message
