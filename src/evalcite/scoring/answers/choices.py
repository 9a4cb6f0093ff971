"""An answer that is the letter of an option, or several."""

import re
import unicodedata

from evalcite.scoring.answers.given import Given, ending, unwrapped
from evalcite.scoring.declared import REACH, Declared, first_clause
from evalcite.scoring.patterns import lazy

Letters = frozenset[str]

# Capitals that stand alone, and are not the word "A" or "I", an initial, `E_0`, or the C of "20°C".
_LETTER = (
    r"(?<![A-Za-z0-9'’°])(?![AI] (?!(?:is|or|and|because|since|as)\b)[a-z])(?:[A-H]{2,8}|[A-Z])"
    r"(?![A-Za-z0-9'’^]|_[\w{]|\.[A-Z]\.)"
)
_OPTION = r"(?:(?i:options?|choices?) |选项 ?)?[(\[【]?"
_AND = r"[)\]】]?(?:, and |, or | ?(?:[,、&/和与及]|and\b|or\b|或者?) ?| )"
# In "B, A is wrong" the second letter begins another clause.
_OWN_CLAUSE = r"\)? ?(?:选?项)?(?:(?!and\b|or\b|are\b|because\b|since\b)[a-z]|[是错不则的太])"
_RUN = rf"(?P<run>{_LETTER}(?:{_AND}{_OPTION}{_LETTER}(?!{_OWN_CLAUSE})){{0,25}}+)"
_LETTERS = lazy(_LETTER)
_MENTION = lazy(_RUN)
_OPENING = lazy(rf"[\W_]*+(?:(?i:both) |应?选择?(?!项))?{_OPTION}{_RUN}")
_ALONE = lazy(r"\W*+(?i:option )?\(?(?P<run>[A-Za-z](?:[,、] ?[a-z])*+)(?:[):.]|\W*+$)(?![A-Za-z]\.)")
_CHOSEN = [
    lazy(
        rf"(?:(?<!不)(?<!不能|不应|不要)选择?(?!项)"
        rf"|(?<!not )(?<!n't )\b(?:choose|pick|select|go with) ) ?:? ?{_OPTION}{_RUN}"
    ),
    lazy(
        rf"{_RUN}\)? ?(?:(?:is|are|:)(?: both)?(?: the)? (?:correct|right|best|answer)\b"
        r"|(?:选?项)?[都均]?是?(?:正确|对的|符合题意))"
    ),
]
# A question may ask for the wrong option, and then the reply ends by naming that one.
_CONCLUDED = lazy(
    r"(?:(?P<wrong>错误|有误|不正确|不符合|(?i:\bthe (?:incorrect|false)))"
    r"|正确|符合|合适|恰当|(?i:\bthe (?:correct|true|closest)))"
    rf"(?:\w{{0,8}}?的\w{{0,6}}?是| [a-z]{{1,20}} is)[:\s$(]*+{_OPTION}{_RUN}(?!{_OWN_CLAUSE})"
)
_REJECTED = lazy(r"\)? ?(?:(?:is|are) (?:wrong|incorrect|not|false)|(?:选?项)?[都均]?是?[错不])")
_NEGATED = lazy(r"(?:\bnot|rather than|不是|不选|而非|排除) ?(?:option |选项)?\(?$")
_REASON = lazy(r"(?<=\S)(?: (?:because|since|whereas|while) |因为)(?:(?!\bso\b|所以|因此|故)[^.。\n])*+")
_LISTED = lazy(r"^\W{0,4}[A-Z][.):、]", re.MULTILINE)
# In working, a capital is a unit or a variable, unless it is set as an option or the reply ends on it.
_WORKING = lazy(r"[=≈]")
_SET_AS_OPTION = lazy(r"(?:^|\W\(|(?i:option|choice|\bis|\bso,?) |选项 ?|[是为:] ?)\Z", re.MULTILINE)
_ENDS_AN_OPTION = lazy(r" ?选?项|[.。\s]*+\Z")
_NEXT_LISTED = lazy(
    r"[.)、] ?\S.*\n\s*+\(?([B-J])(?=[.)、](?!.*(?:[错不]|wrong|incorrect|\bnot\b)))"
    r"|\. ?\S.{0,80}? ([B-J])(?=\. ?\S.{0,80} [C-J]\.)"
)
_CALLED_WRONG = lazy(
    r"(?:(?i:option) |选项 ?)(?P<run>[A-H])"
    r"(?: is (?:incorrect|false)| ?(?:的\w\w)?是?(?:错误|不正确)的?)[.。,]"
)
_FAULT = lazy(r"错误|不正确|incorrect|wrong|false")
# An answer key may set its letters as the question does, or quote the option. "A. Lincoln" is a name.
_KEY_MARK = lazy(
    r"(?:选项|(?i:option) )?[(【]([A-Z]+)[)】]|(?:选项|(?i:option) )([A-Z])\b|\b([A-Z])[.)、。]\Z"
)
_QUOTED_KEY = lazy(r"(?:\((?=.\) )|(?=.(?:\) |[.、] ?[^\sA-Za-z])))([A-J]).(?!.*\b[A-J][.、:)]).+")


def letters_of(answer: str) -> Letters | None:
    """The options that an expected answer names: `b`, `(B)`, `AC` or `A, C`. `CA` and `US` are words."""
    answer = _KEY_MARK.sub(r"\1\2\3", _prepared(answer))
    is_ordered = re.fullmatch("(?=..)A?B?C?D?E?F?G?H?", answer)
    if is_ordered or re.fullmatch(r"[A-Za-z]|[A-H](?:(?:[,、] ?| )[A-H])+", answer):
        return frozenset(re.findall("[A-Z]", answer.upper()))
    return None


def quoted_by(answer: str) -> Letters | None:
    """The option that an expected answer gives with its text, as in `(B) Lisbon`."""
    return frozenset(found[1]) if (found := _QUOTED_KEY.fullmatch(_prepared(answer))) else None


def declared(said: Declared, wanted: Letters) -> Given | None:
    text = _prepared(said.text[:REACH])
    if opening := _OPENING.match(text):
        if said.kind != "heading" or not _is_discussion(text, opening):
            return _given(opening, wanted)
    elif alone := _ALONE.match(first_clause(text)):
        return _given(alone, wanted)
    return by_position(first_clause(text) if said.kind == "phrase" else said.text, wanted)


def by_position(text: str, wanted: Letters) -> Given | None:
    """The option that the text picks, concludes on, calls right, opens with, or last leaves standing."""
    start, end = _prepared(text[:REACH]), _prepared(ending(text))
    picked, praised = ([*filter(_stands, pattern.finditer(end))] for pattern in _CHOSEN)
    if picked:
        return _given(picked[-1], wanted)
    if (concluded := _conclusion(end)) and all(each.start() < concluded.end() for each in praised[-1:]):
        return _given(concluded, wanted)
    if len(wanted) == 1 and (odd := _odd_one_out(start)):
        return _compared(odd, wanted)
    opening = _OPENING.match(start) or _ALONE.match(start)
    opening = None if opening and _is_discussion(start, opening) else opening
    # "A is correct. B is wrong. C is correct" names two, unless it explains an opening "B".
    if praised and not (opening and len({found["run"] for found in praised}) > len(wanted)):
        return _compared(", ".join(found["run"] for found in praised), wanted)
    if opening or (opening := concluded):
        return _given(opening, wanted)
    for part in (_REASON.sub("", end), end):
        mentions = [found for found in _MENTION.finditer(part) if _stands(found)]
        mentions = [*filter(_is_option, mentions)] if _WORKING.search(part) else mentions
        if mentions := [found for found in mentions if len(wanted) > 1 or not found["run"][1:2].isupper()]:
            labels = [label.end() - 1 for label in _LISTED.finditer(part)]
            is_only_a_list = len(labels) > 1 and labels[-1] == mentions[-1].end() and _in_order(part, labels)
            return Given(first_clause(part), None) if is_only_a_list else _given(mentions[-1], wanted)
    return None


def _conclusion(text: str) -> re.Match[str] | None:
    """The last option called right, or else a single one called wrong, which a question may ask for."""
    found = [*_CONCLUDED.finditer(text)]
    right = [each for each in found if not each["wrong"]]
    return next(reversed(right or [each for each in found if len(each["run"]) == 1]), None)


def _odd_one_out(text: str) -> str:
    """The option that a reply opens by calling wrong, if it goes on to the others and rejects none."""
    if not (opening := _CALLED_WRONG.match(text)):
        return ""
    letter = opening["run"]
    rest = "\n".join(line for line in text.splitlines() if letter not in _LETTERS.findall(line))
    others = {found["run"] for found in _MENTION.finditer(rest) if _is_option(found)}
    return letter if len(others) > 2 and not _FAULT.search(rest) else ""


def _in_order(text: str, labels: list[int]) -> bool:
    """Whether the last label goes on with a list, and does not repeat an option as the answer."""
    return text[labels[-2] - 1] < text[labels[-1] - 1]


def _prepared(text: str) -> str:
    return unicodedata.normalize("NFKC", unwrapped(text)).strip()


def _stands(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span("run")
    return not _REJECTED.match(text, end) and not _NEGATED.search(text, max(start - 20, 0), start)


def _is_option(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span("run")
    return bool(_SET_AS_OPTION.search(text, max(start - 9, 0), start) or _ENDS_AN_OPTION.match(text, end))


def _is_discussion(text: str, opening: re.Match[str]) -> bool:
    """Whether an opening letter is the subject of a sentence, or the first in a list of the options."""
    rest = text[opening.end("run") :]
    if not re.search(r"\w", rest.partition("\n")[0]):
        return opening["run"] == "A" and bool(re.match(r"\W*+B\W*+C\b", rest))
    is_listed = opening["run"] == "A" and bool(_LISTED.search(rest, 1))
    return is_listed or not re.match(r" ?[^\w\s]| (?:because|since)\b", rest)


def _given(found: re.Match[str], wanted: Letters) -> Given:
    """The options that were found, with any that are listed right after them."""
    run, end = found["run"].upper() if found.re.pattern == _ALONE.pattern else found["run"], found.end("run")
    while (listed := _NEXT_LISTED.match(found.string, end)) and (letter := listed[1] or listed[2]) > run[-1]:
        run, end = f"{run}, {letter}", listed.end()
    return _compared(run, wanted)


def _compared(run: str, wanted: Letters) -> Given:
    is_hedged = re.search(r"\bor\b|或|/", run)
    letters = frozenset(re.findall("[A-Z](?![a-z])", run))
    return Given(run, None if is_hedged else letters == wanted)
