"""The words with which a sentence compares two figures, in English and Chinese."""

import re
from typing import Literal, NamedTuple

from evalcite.documents.clauses import FLAGS, ends_with, is_denied

Sense = Literal["up", "down", "better", "worse", "gain", "loss", "same", "held", "differs"]
"""`up` and `down` speak of the number, `better` and `worse` of its merit, `gain` and `loss` of either.
`held` says that it is no worse."""

Form = Literal["change", "rank", "adjective", "gap"]
"""As in "rose to", "is above", "is higher" and "a gap of"."""

# "rising to" is a change, and the "reducing" of "reducing the chunk size" is not.
_ONGOING = r"ing(?= +(?:from|to|by|\d))"
# A cited number has been blanked by now, and shows as spaces.
_AN_AMOUNT = r"(?=  | \d)"
# Each kind of word, in English and in Chinese
# English: words to look for.
_WORDS: list[tuple[Sense, Form, str, str]] = [
    (
        "up",
        "rank",
        r"above|exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?|dwarfs",
        "高于|高出|高过|超过|超出|大于|多于",
    ),
    ("down", "rank", r"below|short of", "低于|小于|少于"),
    (
        "better",
        "rank",
        r"beat(?:s|ing)?|out(?:perform|score)(?:s|e?d|ing)?|ahead(?: of)?|superior to|leads(?! to)|wins"
        r"|edge[sd] (?:out|past)",
        "优于|好于|强于|胜过|好过|领先|超越|反超|快于",
    ),
    (
        "worse",
        "rank",
        r"behind|trail(?:s|ed|ing)?|lag(?:s|ged|ging)?|underperform(?:s|ed|ing)?|inferior to",
        "不如|不及|劣于|差于|弱于|逊于|落后|慢于",
    ),
    ("same", "rank", r"on (?:a )?par with|level with|same as|match(?:es|ed)|ties|tied with", "相当于"),
    (
        "up",
        "change",
        rf"up|r[io]ses?|risen|(?:increas|rais|doubl)(?:e[sd]?|{_ONGOING})|ris{_ONGOING}|grew|grow[sn]|growth"
        rf"|(?:climb|jump|soar)(?:s|ed|{_ONGOING})?|surge[sd]|add(?:s|ed){_AN_AMOUNT}",
        "上升|上涨|增长|增加|升高|回升|攀升|跃升|翻倍|翻了?一?[倍番]|[升涨增](?=[至到了幅])|[↑▲⬆]",
    ),
    (
        "down",
        "change",
        rf"down|fell|fall(?:s|en|{_ONGOING})?|(?:drop|slip|dip)(?:s|ped|p{_ONGOING})?|sank|lower(?:s|ed)|cuts?"
        rf"|(?:decreas|reduc|halv|plung)(?:e[sd]?|{_ONGOING})|reduction|shr[ai]nks?"
        r"|slid|slump(?:s|ed)|tumble[sd]|plummet(?:s|ed)|shave[sd]",
        "降低|下跌|减少|回落|缩短|减半|[降跌掉减](?=[至到了为幅])|[↓▼⬇]",
    ),
    (
        "better",
        "change",
        rf"improv(?:e[sd]?|ements?|{_ONGOING})|(?:recover|rebound)(?:s|ed)|(?:got|gets) better|win",
        "改善|改进|进步|好转|变好|优化(?=[至到了])",
    ),
    (
        "worse",
        "change",
        r"regress(?:es|ed|ions?)?|worsen(?:s|ed)?|(?:degrad|deteriorat)(?:e[sd]?|ation|ion)"
        rf"|(?:got|gets) worse|costs? us{_AN_AMOUNT}",
        "退步|退化|恶化|变差|劣化|倒退|回退(?= ?了? ?[0-9])",
    ),
    ("gain", "change", rf"(?:gain|boost|lift)(?:s|ed|{_ONGOING})?|uplift", "提升|提高"),
    ("loss", "change", rf"lost|loses?|loss(?= of)|declin(?:e[sd]?|{_ONGOING})", "下降|下滑"),
    (
        "same",
        "change",
        r"unchanged|flat|(?:held|holds|stay(?:s|ed)) (?:steady|the same)",
        "持平|不变|未变|保持稳定",
    ),
    (
        "held",
        "change",
        r"no (?:regressions?|degradation)|(?:did|does|has)(?: not|n't) (?:regress|degrade)(?:e?d)?",
        "(?:没有?|无|未)(?:出现|见)?(?:退化|劣化|回退|变差)",
    ),
    (
        "differs",
        "change",
        r"went|go(?:es|ne|ing)|mov(?:e[sd]|ing)|took|takes|brought|chang(?:e[sd])",
        "变[为成到]",
    ),
    (
        "up",
        "adjective",
        r"higher|greater|larger|more",
        "更高|较高|高(?= ?[了约近]? ?[0-9]|[得很]|不少|[，。；]|$)",
    ),
    (
        "down",
        "adjective",
        r"lower|less|smaller|fewer",
        "更低|较低|低(?= ?[了约近]? ?[0-9]|[得很]|不少|[，。；]|$)",
    ),
    (
        "better",
        "adjective",
        r"better|stronger|faster|cheaper",
        "更[好优强快]|快了|好(?=[得很了，。；]|不少|$)",
    ),
    ("worse", "adjective", r"worse|weaker|slower|poorer", "更[差弱慢]|慢了|差(?=[得很]|不少)"),
    ("differs", "gap", r"gap|differ(?:s|ence)?|delta", "差距|相差|差值|差了|Δ"),
]
_CUE = re.compile("|".join(rf"(\b(?:{en})\b|{zh})" for *_, en, zh in _WORDS), FLAGS)
# Phrases that only look like comparisons
_IDIOM = re.compile(
    r"end[- ]to[- ]end|\b(?:set|sets|follow|warm|ma[dk]es?|end(?:s|ed)?|clean|look|scal(?:e|ed)|sum)[- ]up\b"
    r"|\bup[- ]to(?=[- ]date)|\bbr[eo]a?ke?[ns]? down\b|\bdrop-in\b"
    r"|\b(?:lower|higher) (?:bound|is better)"
    r"|\bregression (?:tests?|suite|set|cases?)\b"
    r"|\b(?:see|shown|table|figure|listed|described) (?:above|below)"
    r"|端到端|越[高低大小]越好|来自|由于|比[如例率]|[占百分]比|[达得看]到",
    FLAGS,
)
_SUPPOSED = re.compile(
    r"(?:\b(?:if|whether|would|must|should)\b[^,;]*|(?:如果|是否|若|假如)[^，；]*)$", FLAGS
)

# The author says that the two cannot be compared.
DISCLAIMER = re.compile(
    r"(?:\b(?:not|cannot|never)|n't)(?: \w+){0,3} compar(?:able|ed?)\b|\b(?:in|non-?)comparable\b"
    r"|\bbackground only\b|\bapples (?:to|and) oranges\b"
    r"|(?:\bnot|n't) (?:an? )?(?:like.for.like|fair comparison)"
    r"|(?:不可|不能|无法|不宜|不应|不要|不作|不做|不具[有备]?|没有)[^，。；]{0,6}?比|仅作背景",
    FLAGS,
)
# The author says that the change may be noise.
HEDGE = re.compile(
    r"\bnoise\b|\binconclusive\b|\binsignificant|\bn\.s\b"
    r"|(?:\bnot?|n't)(?: \w+){0,2} (?:significan|conclusive)"
    r"|\btoo (?:small|close) to\b|\bby chance\b|\bmargin of error\b"
    r"|\bwithin (?:the |its |our )?(?:\S+ ){0,2}(?:interval|error|CI)\b"
    r"|\b(?:holds|includes|contains|spans|crosses|covers) (?:zero|0)\b|\b(?:may|might|nominally)\b(?! \d)"
    r"|噪[声音]|不显著|[无未没]有?定论|[无未没][^，。]{0,4}显著|误差(?:范围|之?内)"
    r"|波动范围|(?:正常|随机)的?波动|(?:包含|跨过?|含) ?[零0]|可能",
    FLAGS,
)


class Cue(NamedTuple):
    start: int
    end: int
    text: str
    sense: Sense
    form: Form
    asserted: bool = True
    """False if it is denied or only supposed."""

    @property
    def has_direction(self) -> bool:
        return self.sense not in ("same", "held", "differs")


def without_idioms(text: str) -> str:
    """The text with phrases blanked that only look like comparisons. Offsets stay as they are."""
    return _IDIOM.sub(lambda found: "_" * len(found[0]), text)


def cues(text: str) -> list[Cue]:
    found = []
    for word in _CUE.finditer(text):
        sense, form, *_ = _WORDS[(word.lastindex or 1) - 1]
        asserted = not (is_denied(text, word.start()) or ends_with(_SUPPOSED, text, word.start()))
        found.append(Cue(*word.span(), word[0], sense, form, asserted))
    return found
