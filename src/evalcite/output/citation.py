"""A citation: a value to put in a sentence, with the footnote that backs it."""

from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from evalcite.core.escape import markdown

if TYPE_CHECKING:
    from evalcite.core.run import Run


class About(NamedTuple):
    """What a figure or a cell stands for, so that the viewer can cite it or lead to it."""

    runs: tuple[str, ...] = ()
    """Their ids, base first."""
    metric: str = ""
    stratum: str | None = None
    case: str | None = None
    claim: str | None = None


@dataclass(frozen=True)
class Citation:
    """No field is escaped. Only `marker` and `footnote` are Markdown."""

    value: str
    label: str
    text: str
    tag: str
    runs: "tuple[Run, ...]" = ()
    """The runs that it rests on, base first."""
    link: str = ""
    """An address in `text` that a reader should be able to follow."""
    about: About | None = None

    @property
    def marker(self) -> str:
        return f"[^{self.label}]"

    @property
    def footnote(self) -> str:
        text = markdown(self.text)
        if self.link:
            text = text.replace(markdown(self.link), f"<{self.link}>", 1)
        return f"{self.marker}: {text}\n    [{markdown(self.tag[1:-1])}]"


class Note(NamedTuple):
    mark: str
    """A letter for the run and a number, such as `B3`."""
    cited: Citation


class Notes:
    """The footnotes of one document. Those of one run stand together, in the order of their first use."""

    def __init__(self) -> None:
        self.by_tag: dict[str, list[Note]] = {}
        self._known: dict[tuple[str, str], Note] = {}
        self._labels: set[str] = set()

    def add(self, cited: Citation) -> Note:
        """The citation gets a label of its own, as `recall@5` and `Recall5` would share one."""
        if (key := (cited.text, cited.tag)) not in self._known:
            of_run = self.by_tag.setdefault(cited.tag, [])
            rounds, letter = divmod(list(self.by_tag).index(cited.tag), len(ascii_uppercase))
            mark = f"{ascii_uppercase[letter] * (rounds + 1)}{len(of_run) + 1}"
            if cited.label.casefold() in self._labels:
                cited = replace(cited, label=f"{cited.label}-{mark.lower()}")
            self._labels.add(cited.label.casefold())
            of_run.append(self._known.setdefault(key, Note(mark, cited)))
        return self._known[key]

    def citations(self) -> list[Citation]:
        return [note.cited for of_run in self.by_tag.values() for note in of_run]
