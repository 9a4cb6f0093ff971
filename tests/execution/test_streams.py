"""A stream gives the whole reply or a counted error, whoever sends it."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcite.project.targets.streams.sse import Event, EventParser
from support.service import Reply, Stream, chunk, event
from support.streams import ANSWER, DIFY, DONE, OPENAI, PIECES, RAGFLOW

TEXTS = [event({"text": piece}) for piece in PIECES]
GROWING = [event({"text": text}) for text in ("年假", "年假是5", ANSWER)]


@pytest.fixture
def serve(project, service):
    def serve(replies, code=0, **settings):
        """Run a case for each reply, in order."""
        project.set_cases([{"id": name, "input": name, "answer": ANSWER} for name in replies])
        service.answer = lambda request: replies[request.case]
        project.aim(service.url, runner={"max_errors": 1, "concurrency": 1, "resends": 1}, **settings)
        return project.call(code=code)

    return serve


@given(st.sampled_from(["\n", "\r\n", "\r"]), st.sets(st.integers(1, 70)))
def test_events_are_the_same_wherever_the_bytes_are_split(newline, cuts):
    text = "\ufeffdata: 年\u2028假\n\n: hi\n\nevent: a\nid: 1\ndata:😀\ndata:  b\n\ndata: end"
    data, parser, cuts = text.replace("\n", newline).encode(), EventParser(), [0, *sorted(cuts), None]
    events = [found for start, end in pairwise(cuts) for found in parser.feed(data[start:end])]
    events += parser.close()
    assert events == [
        Event("", "年\u2028假"),
        Event("a", "😀\n b"),
        Event("", "end", False),
    ]


@pytest.mark.parametrize("content_type", ["text/event-stream", "text/plain", "application/json"])
def test_the_text_is_found_without_a_setting(project, serve, content_type):
    streams = {"own": [*TEXTS, DONE], "dify": DIFY, "ragflow": RAGFLOW, "openai": OPENAI}
    serve({name: Stream(events, content_type) for name, events in streams.items()})
    assert project.outcomes() == dict.fromkeys(streams, ANSWER)


def test_a_plain_answer_that_only_starts_like_an_event_is_an_answer(project, serve):
    text = "data: the plural of datum\n\nIt is Latin."
    serve({"a": Reply(text.encode(), headers={"Content-Type": "text/plain"})})
    assert project.outcomes() == {"a": text}


def test_text_is_joined_and_any_other_key_takes_its_last_value(project, serve):
    events = [{"t": "a", "ids": ["1"]}, {"t": None, "ids": ["2"]}, {"t": 7, "ids": []}, {"why": "length"}]
    paths = {"text": "t", "retrieved": "ids", "finish_reason": "why", "model": "model?"}
    serve({"a": Stream(list(map(event, events)))}, response=paths)
    assert project.attempts()[0]["response"] == {"text": "a7", "retrieved": ["2"], "finish_reason": "length"}


def test_what_is_not_a_whole_answer_is_an_error(project, service, serve):
    def keep_alive():
        while not service.released.wait(0.05):
            yield b": ping\n\n"

    streams = {
        "stalls": ("timeout", Stream([TEXTS[0], service.hang])),
        "only keeps alive": ("timeout", Stream(keep_alive())),
        "is empty": ("incomplete", Stream([])),
        "has no framing or mark": ("incomplete", Stream(TEXTS, ending="closed")),
        "fails": ("model_error", Stream([TEXTS[0], event({"error": "out of memory"}), DONE])),
        "is throttled": ("http_429", Stream([TEXTS[0], event({"error": {"code": 429}}), DONE])),
        "has a damaged event": ("bad_reply", Stream([TEXTS[0], event('{"text": "是'), TEXTS[2], DONE])),
        "has damaged bytes": ("bad_reply", Stream([b'data: {"text": "\xe5\xb9"}\n\n', DONE])),
        "has other keys": ("bad_reply", Stream([event({"delta": ANSWER}), DONE])),
    }
    serve({name: stream for name, (_, stream) in streams.items()}, timeout=2)
    assert project.outcomes() == {name: error for name, (error, _) in streams.items()}


def test_a_stream_without_the_mark_of_the_others_was_cut(project, service, serve):
    cut, by_gateway = Stream(TEXTS[:2]), Stream([event(chunk(content="年假")), DONE])
    serve({"a": cut, "b": Stream([*TEXTS, DONE]), "c": cut, "d": by_gateway})
    assert project.outcomes() == {"a": "incomplete", "b": ANSWER, "c": "incomplete", "d": "incomplete"}


def test_a_service_with_no_end_mark_is_read_with_a_warning_until_that_is_declared(project, serve):
    assert "1 of 1 replies came in a stream with no end mark" in serve({"a": Stream(TEXTS)}).err
    assert project.outcomes() == {"a": ANSWER}
    assert "warning" not in serve({"a": Stream(TEXTS, ending="closed")}, stream={"end": "none"}).err
    assert project.attempts()[0]["response"] == {"text": ANSWER}


@pytest.mark.parametrize(
    ("setting", "events"),
    [
        ({"text": "cumulative"}, [*GROWING, DONE]),
        ({"text": "plain"}, [*map(event, PIECES), DONE]),
        ({"end": {"last": True}}, [*TEXTS[:2], event({"text": PIECES[2], "last": True})]),
        ({"end": "finished"}, [*TEXTS, event("bye", "finished")]),
        ({}, [*TEXTS, event({"text": ANSWER}, "done")]),
    ],
)
def test_a_service_of_ones_own(project, serve, setting, events):
    cuts = {"b": Stream(events[:2]), "c": Stream([b"data: "], "text/plain")}
    serve({"a": Stream(events), **cuts}, stream=setting)
    assert project.outcomes() == {"a": ANSWER, "b": "incomplete", "c": "bad_reply"}


def test_an_end_mark_that_repeats_the_answer_trimmed_or_with_sources_does_not_double_it(project, serve):
    def stream(*pieces, last):
        return Stream([*(event({"text": piece}) for piece in pieces), event({"text": last}, "done")])

    sourced = f"{ANSWER} [1]"
    serve(
        {
            "a": stream("\n", *PIECES, "\n", last=ANSWER),
            "b": stream(*PIECES, last=sourced),
            "c": stream("1", last="10"),
        }
    )
    assert project.outcomes() == {"a": ANSWER, "b": sourced, "c": "110"}


def test_pieces_that_repeat_the_text_so_far_are_not_joined_unasked(serve):
    assert "set `stream: {text: cumulative}`" in serve({"a": Stream([*GROWING, DONE])}, code=2).err
