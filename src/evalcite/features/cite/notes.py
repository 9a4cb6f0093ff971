"""Read a generated footnote back into its fields.

Documents in git cannot be migrated. So the words are spelled out here rather than taken from the phrases,
and a wording may be added but never removed. All text is compared squashed.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from evalcite.core import usage
from evalcite.core.escape import printable
from evalcite.core.run import Run
from evalcite.documents.document import LAST_FIELD, Definition
from evalcite.features.cite.subject import Subject

NUMBER = r"[-+]?\d+(?:\.\d+)?%?"

_NOISE = re.compile(r"[\s\\`*<>\u2060]+")
_DASHES = str.maketrans("–—−・•‧", "---···")
_RUN_ID = r"[\w.+-]*[0-9a-f]{8}"
_NAME = ".{0,1000}?"
_RUN_TAG = re.compile(
    rf"\[m=(?>(?P<m>{_NAME})·p=)(?>(?P<p>{_NAME})·d=)(?>(?P<d>{_NAME})·seed=)(?P<seed>{_NAME})"
    rf"·run=(?P<run>{_RUN_ID})\]"
)
_ANY_RUN = re.compile(rf"(?:\[m={_NAME}|·)run=({_RUN_ID})")
# A generated label ends in a digest, which a date is not.
_LABEL = re.compile(r"[^-]+-.+-(?!(?:19|20)\d{6})([0-9a-f]{8})")
# "offline track, recall@5 = 0.932 (95% CI 0.890–0.961, n = 220), 2026-08-30"
_WORDS = (
    r"(?>(?P<track>.+?)(?:track|轨道),)(?P<scope>{scope})=(?P<value>{number})(?P<unit>[^=]*?)"
    r"\((?P<details>{opening}.*?),?(?P<date>\d\d\d\d-\d\d-\d\d)?$"
)
# A stratum may be called `k=5`, so the value is the last that fits. Edited details are tried second.
_INTACT = re.compile(
    _WORDS.format(scope=".+", number=NUMBER, opening="(?:95%(?:CI|置信区间)|n=|reported,|报告值,)")
)
_EDITED = re.compile(_WORDS.format(scope=".+?", number=NUMBER, opening=r"(?:95%|[^()]*\))"))
_SINCE = re.compile(rf"(?:changesincerun|较运行)({_RUN_ID})(?:的变化)?,")
_SHARED_WITH = re.compile(rf"^(?:onthecasessharedwithrun|仅限与运行)({_RUN_ID})(?:共有的用例)?,")
_ON_SHARED = re.compile("^(?:onsharedcases|仅限共有的用例),")
_VARIED = ("varying{}from", "变量{}原为")
_SCOPES = {
    "stratum": ("stratum{},", "分层{},"),
    "given": ("amongcasesthatpassed{},", "仅限通过{}的用例,"),
    "case": ("case{},", "用例{},"),
}
_MACRO = re.compile("^(?:meanoverstrata|各分层均值),")
_CLAIM_TAG = re.compile(r"\[claim=(?P<name>[\w.-]+)·id=(?P<id>[0-9a-f]{8})\]")
_CLAIM = re.compile(
    r"(?:reportedbyothers,notmeasuredhere|他人报告,非本项目实测):(?P<value>.*?);(?:source|来源):(?P<source>.*?);"
    r"(?:read|读取于)(?P<date>[\d-]*);(?P<wording>conditions(?:aswenotedthem)?|(?:我方记录的)?条件):"
    r"(?:notstated$|未说明$|(?P<conditions>.*))"
)
_OWN_MARKER = re.compile(r"^(?:\[\^[^\]]*\]:|[†*])")  # It may be pasted into a Word footnote with the rest.
_END_OF_TAG = re.compile(rf"{LAST_FIELD}(?:\\?\])?`?")
_END_OF_WORDS = re.compile(r"[)）][,，]\s*\d{4}-\d\d-\d\d|(?:recomputed|未重新计算)[)）]")


@dataclass(frozen=True)
class RunNote:
    run: str
    """The cited run's id. Only its digest if the tag is gone, and empty if the label lacks that too."""
    tag: Mapping[str, str]
    words: Mapping[str, str]
    """`track`, `scope`, `value`, `unit`, `details` and `date`. Empty if the words cannot be read."""
    language: str

    @property
    def base(self) -> str | None:
        """The other run, if a difference is cited."""
        found = _SINCE.search(self.words.get("scope", ""))
        return found[1] if found else None

    @property
    def shared_with(self) -> str | None:
        """The other run, if only the cases that the two share are measured. Of a difference, its base."""
        if not (found := self._sharing.match(self.words.get("scope", ""))):
            return None
        return self.base or found[1]

    @property
    def other(self) -> str | None:
        """The second run that the footnote rests on, if there is one."""
        return self.base or self.shared_with

    @property
    def _sharing(self) -> re.Pattern[str]:
        return _ON_SHARED if self.base else _SHARED_WITH

    def varied(self, known: Iterable[str]) -> list[str]:
        """Those of these setup fields or params that the footnote declares as varied."""
        details = self.words.get("details", "")
        return [name for name in known if any(form.format(squash(name)) in details for form in _VARIED)]

    def subject(self, run: Run) -> Subject | None:
        """Names may hold any character, so they are matched against the run's own."""
        rest, metrics = _SINCE.sub("", self.words.get("scope", "")), run.record.metrics
        rest = self._sharing.sub("", rest)
        known: dict[str, Iterable[str]] = {
            "stratum": (row.stratum for row in run.rows),
            "given": metrics,
            "case": (row.case for row in run.rows),
        }
        scope = {}
        for kind, forms in _SCOPES.items():
            scope[kind], rest = _take(rest, forms, known[kind])
        rest, macro = _MACRO.subn("", rest)
        named = (metric for metric in (*metrics, *usage.offered(run.record)) if squash(metric) == rest)
        parts = scope["stratum"], scope["given"], scope["case"], bool(macro)
        return next((Subject(metric, *parts) for metric in named), None)


@dataclass(frozen=True)
class ClaimNote:
    name: str
    id: str
    words: Mapping[str, str]
    """`value`, `source`, `date`, `conditions` and whose `wording` those are. Empty if unreadable."""
    language: str


def read(definition: Definition) -> RunNote | ClaimNote | None:
    """None for an ordinary footnote."""
    text = _OWN_MARKER.sub("", squash(definition.text))
    language = "zh" if re.search("轨道,|他人报告", text) else "en"
    if tag := _CLAIM_TAG.search(text):
        return ClaimNote(tag["name"], tag["id"], claim_fields(text[: tag.start()]), language)
    label, tag = _LABEL.fullmatch(definition.label.lower()), _RUN_TAG.search(text)
    if _CLAIM.match(text):
        name = definition.label.removeprefix("claim-").rpartition("-")[0]
        return ClaimNote(name, label[1] if label else "", {}, language)
    words = text[: tag.start()] if tag else text.partition("[m=")[0]
    figure = _INTACT.match(words) or _EDITED.match(words)
    if tag:
        return RunNote(tag["run"], tag.groupdict(), figure.groupdict("") if figure else {}, language)
    if (run := _ANY_RUN.search(text) or label) or (figure and figure["date"]):
        return RunNote(run[1] if run else "", {}, figure.groupdict("") if figure else {}, language)
    return None


def claim_fields(text: str) -> dict[str, str]:
    found = _CLAIM.match(text)
    if not found:
        return {}
    fields = found.groupdict("")
    # English: a value that is compared.
    return fields | {"wording": "the source's" if fields["wording"] in ("conditions", "条件") else "ours"}


def generated_length(definition: Definition) -> int:
    """Where the generated text ends. What follows it is the author's."""
    end = _END_OF_TAG.search(definition.text) or _END_OF_WORDS.search(definition.text)
    return end.end() if end else 0


def squash(text: str) -> str:
    """The same for a footnote however it is wrapped, escaped, quoted or punctuated."""
    text = printable(text)
    if not text.isascii() or "&" in text:
        text = unicodedata.normalize("NFKC", html.unescape(html.unescape(text))).translate(_DASHES)
    return _NOISE.sub("", text)


def _take(text: str, forms: Iterable[str], names: Iterable[str]) -> tuple[str | None, str]:
    for form in forms:
        if text.startswith(form.partition("{")[0]):
            for name in sorted(set(names), key=len, reverse=True):
                if text.startswith(written := form.format(squash(name))):
                    return name, text[len(written) :]
    return None, text
