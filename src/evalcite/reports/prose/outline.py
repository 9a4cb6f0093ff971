"""Follow a document's blocks, to know what each of them stands under."""

from markdown_it.token import Token

from evalcite.reports.prose.document import MARKER, Context, Sentence

_LISTS = ("bullet_list", "ordered_list")


class Outline:
    def __init__(self) -> None:
        self._section = Context()
        self._leads: list[str] = []
        self._last = ""
        self._in_heading = False

    @property
    def context(self) -> Context:
        return self._section._replace(leads=tuple(filter(None, reversed(self._leads))))

    @property
    def table_context(self) -> Context:
        context = self.context
        return context._replace(leads=(self._last, *context.leads)) if self._last else context

    def take(self, token: Token) -> None:
        block, _, edge = token.type.rpartition("_")
        if block == "heading":
            self._in_heading = edge == "open"
        elif block in _LISTS and edge == "open":
            self._leads.append(self._last)
        elif block in _LISTS:
            self._leads.pop()
        elif block == "footnote_reference":
            self._section = Context(self._section.section + 1)
        if token.type not in ("paragraph_open", "inline", "paragraph_close"):
            self._last = ""

    def read(self, sentences: list[Sentence]) -> None:
        """Take note of a paragraph or a heading. Only an unfinished sentence can lead into a list."""
        text = sentences[-1].text.strip() if sentences else ""
        if self._in_heading:
            self._section = Context(self._section.section + 1, " ".join(its.text for its in sentences))
        else:
            self._last = "" if MARKER in text or text.endswith(tuple(".!?。！？")) else text
