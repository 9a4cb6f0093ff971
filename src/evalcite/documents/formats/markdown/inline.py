"""The spans of a paragraph or a cell of Markdown."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from evalcite.documents.blocks import Span
from evalcite.documents.formats.latex import formula
from evalcite.documents.formats.spans import Spans
from evalcite.documents.text import OPAQUE

_MARKER = re.compile(r"\[\^([^\]\[\s]+)\]")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)")
_HIDDEN = {"script", "style", "pre", "svg", "math", "del", "s", "strike"}
_BREAKING = {"br", "p", "div", "li", "tr", "td", "th", "summary", "caption", "dd", "dt", "h1", "h2", "h3"}
_CHINESE = re.compile(r"[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")
_PLAIN = re.compile(r"[^\n\\`*_~\[<&{$]*")
# MDX's comment, and the attributes that Pandoc and Jekyll put after an image or on a division
_BRACED = re.compile(
    r"\{/\*(?P<comment>.{0,2000}?)\*/\}|(?:(?<=[)\]:])|(?<=: ))\{[:#.]?[^{}\n=]{1,80}=[^{}\n]{1,200}\}",
    re.DOTALL,
)
_ESCAPED_TIMES = re.compile(r"(?<=\d)\\\*(?=\d)")
# By Pandoc's rule, which prices do not meet
_FORMULA = re.compile(r"(?<!\$)\$(?!\s)((?:(?!\[\^|\*\*|</)[^$`\n]){1,300})(?<![\s\\])\$(?![\d$])")
_TEX = re.compile(r"[\\^_{]")
_PLUS_MINUS = re.compile(r"\$?\\pm\b\$?")


def inline_spans(source: str, first: int, references: dict[str, object]) -> tuple[Span, ...]:
    """`first` counts the lines before the source."""
    if _PLAIN.fullmatch(source):
        return (Span("text", source, first + 1),)
    spans: list[Span] = []
    line, hidden, bold, code_start, script_start = first + 1, 0, 0, 0, 0
    # An escaped sign would be a token of its own, and be dropped as a mark is: `224\*224`.
    for token in parser().inline.parse(_ESCAPED_TIMES.sub("×", source), parser(), references, []):
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name, closes = (tag[2].lower(), bool(tag[1])) if tag else ("", False)
        if token.type == "line":
            line = first + 1 + token.meta["line"]
        elif token.type == "formula":
            parts = formula(token.content, line) if hidden <= 0 else []
            spans += [span._replace(is_bold=span.is_bold or bold > 0) for span in parts]
        elif token.type in ("s_open", "s_close"):
            hidden += token.nesting
        elif token.tag == "strong" or name in ("b", "strong"):
            bold += token.nesting or (-1 if closes else 1)
        elif name in _HIDDEN and not token.content.endswith("/>"):
            hidden = max(hidden + (-1 if closes else 1), 0)
        elif name in _BREAKING:
            spans.append(Span("break", "", line))
        elif name in ("sup", "sub") and closes and script_start:
            spans[script_start - 1 :] = _with_script(spans[script_start - 1], spans[script_start:], name)
            script_start = 0
        elif name in ("sup", "sub"):
            script_start = len(spans)
        elif name == "code" and closes:
            spans[code_start:] = [span._replace(in_code=True) for span in spans[code_start:]]
        elif name == "code":
            code_start = len(spans)
        elif (span := _span(token, line)) and (hidden <= 0 or span.kind == "comment"):
            spans.append(span._replace(is_bold=True) if bold > 0 else span)
    return tuple(spans)


def _with_script(before: Span, script: Sequence[Span], tag: str) -> list[Span]:
    """`93.1<sup>2</sup>` is not 93.12."""
    text = Spans()
    text.spans, text.tail, text.line = [before], before.text if before.kind == "text" else "", before.line
    text.add_script(script, tag == "sup")
    return text.spans


def _span(token: Token, line: int) -> Span | None:
    match token.type:
        case "text" | "text_special":
            return Span("text", _PLUS_MINUS.sub("±", token.content), line)
        case "marker":
            return Span("marker", token.content, line)
        case "code_inline":
            return Span("literal", token.content if len(token.content.split()) == 1 else OPAQUE, line, True)
        case "link_open":
            return Span("link", str(token.attrs["href"]), line)
        case "image":
            return Span("literal", OPAQUE, line)
        case "softbreak" | "hardbreak":
            return Span("wrap" if token.type == "softbreak" else "break", "", line)
        case "html_inline" if token.content.startswith("<!--"):
            return Span("comment", token.content[4:-3].strip(), line)
    return None


@cache
def parser() -> MarkdownIt:
    """Inline text is parsed on demand, which spares the generated footnotes."""
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["inline", "text_join"])
    reader.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    reader.block.ruler.before("blockquote", "too_deep", _too_deep)
    reader.inline.ruler.before("text", "line", _note_line)
    reader.inline.ruler.before("link", "marker", _marker)
    reader.inline.ruler.before("link", "braced", _braced)
    reader.inline.ruler.before("link", "formula", _formula)
    reader.inline.ruler.at("emphasis", _emphasis)
    return reader


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its depth the library drops the rest of the document. A list takes two levels."""
    return state.level >= state.md.options.maxNesting - 2 and paragraph(state, start, end, silent)


def _note_line(state: StateInline, silent: bool) -> bool:
    """Code, links and tags may span lines, so counting the line breaks between tokens would not do."""
    line = bisect_left(_line_ends(state.src), state.pos)
    if not silent and state.env.get("line", 0) != line:
        state.env["line"] = line
        state.push("line", "", 0).meta = {"line": line}
    return False


@lru_cache(maxsize=4)
def _line_ends(source: str) -> list[int]:
    return [found.start() for found in re.finditer("\n", source)]


def _marker(state: StateInline, silent: bool) -> bool:
    """Unlike the plugin's rule, this one also takes a marker that has no definition or precedes `(`."""
    found = _MARKER.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("marker", "", 0).content = found[1]
        state.pos = found.end()
    return bool(found) and not silent


def _formula(state: StateInline, silent: bool) -> bool:
    """One with no markup of TeX's stays as it is written, and its closing sign opens no other."""
    if silent or not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if _TEX.search(found[1]):
        state.push("formula", "", 0).content = found[1]
    elif _PLAIN.fullmatch(found[1]):
        state.pending += found[0]
    else:
        return False
    state.pos = found.end()
    return True


def _braced(state: StateInline, silent: bool) -> bool:
    found = _BRACED.match(state.src, state.pos, state.posMax)
    if found and not silent:
        if found["comment"]:
            state.push("html_inline", "", 0).content = f"<!--{found['comment']}-->"
        state.pos = found.end()
    return bool(found) and not silent


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark does not close `**93%**` before a letter, and Chinese has no space to put there."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src.startswith("**", start) and _CHINESE.search(before + after):
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True
