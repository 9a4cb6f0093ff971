"""The footnote for somebody else's number."""

import json
import re

from evalcite.core.language import COMMA, Phrase
from evalcite.features.claims.model import Claim
from evalcite.output.citation import About, Citation

# The audit reads these back, so documents written with them must stay readable.
_CLAIM = Phrase(
    "reported by others, not measured here: {value}; source: {source}; read {date}; {conditions}",
    "他人报告，非本项目实测：{value}；来源：{source}；读取于 {date}；{conditions}",
)
_CONDITIONS = Phrase("conditions: {stated}", "条件：{stated}")
_OUR_CONDITIONS = Phrase("conditions as we noted them: {stated}", "我方记录的条件：{stated}")
_NOT_STATED = Phrase("not stated", "未说明")
_SAFE_ADDRESS = re.compile(r"https?://[^\s<>`\\\[\]|]+")


def cite_claim(claim: Claim) -> Citation:
    """Somebody else's number, marked as theirs."""
    text = _CLAIM(value=claim.value, source=claim.source, date=claim.read_on, conditions=_conditions(claim))
    link = claim.source if _SAFE_ADDRESS.fullmatch(claim.source) and claim.source.isprintable() else ""
    tag = f"[claim={claim.name}·id={claim.id}]"
    label = f"claim-{claim.name}-{claim.id}".replace(".", "-")
    return Citation(claim.value, label, text, tag, link=link, about=About(claim=claim.name))


def _conditions(claim: Claim) -> str:
    """Only conditions that were found in the source stand in quotation marks."""
    conditions, quoted = claim.conditions, claim.conditions_quoted
    items = [f'"{conditions}"' if quoted else conditions] if conditions else []
    items += [f"{name} = {_written(setting)}" for name, setting in claim.settings.items()]
    phrase = _OUR_CONDITIONS if items and not (quoted and conditions) else _CONDITIONS
    return phrase(stated=COMMA().join(items) or _NOT_STATED())


def _written(setting: object) -> str:
    return setting if isinstance(setting, str) else json.dumps(setting, ensure_ascii=False)
