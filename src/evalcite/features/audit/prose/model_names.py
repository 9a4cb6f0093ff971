"""How prose names a model: `meta-llama/Llama-3-8B-Instruct` may be "Llama 3 8B", or just "Llama"."""

import re
from collections.abc import Iterable, Mapping

from evalcite.core.pipeline import UNRECORDED
from evalcite.core.recipe import NONE
from evalcite.features.audit.prose.names import NameInText, Names, key

_PART = re.compile(r"\d+(?:\.\d+)*[a-z]?(?![a-z])|\d+|[^\W\d_]+", re.IGNORECASE)
_DATED = re.compile(r"[-@](?:\d{4}-?\d\d-?\d\d|latest)$")


class ModelNames:
    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        spellings, self._whole = {}, dict[str, set[str]]()
        for model in aliases.keys() - {NONE, UNRECORDED}:
            name = _DATED.sub("", model.rpartition("/")[2])
            parts = _PART.findall(name)
            starts = (" ".join(parts[:end]) for end in range(1, len(parts) + 1) if not parts[0][0].isdigit())
            spellings[model] = [*aliases[model], name, *starts]
            for whole in (model, *aliases[model], name):
                self._whole.setdefault(key(whole), set()).add(model)
        self._names = Names(spellings)

    def find(self, text: str) -> list[NameInText]:
        """A shortened name or a plain word is certain only as a whole label, or beside another model."""
        found = [
            mention._replace(names=frozenset(self._whole.get(key(mention.text), mention.names)))
            for mention in self._names.find(text)
        ]
        return [mention._replace(certain=self._is_certain(mention, text, found)) for mention in found]

    def named(self, text: str, *models: str) -> set[str]:
        """Those of the models that the text calls by what none of the others is called, if only "Opus"."""
        parts = Names({model: [part for part in _PART.findall(model) if len(part) > 2] for model in models})
        meant = (mention.names.intersection(models) for mention in (*self.find(text), *parts.find(text)))
        return {model for names in meant if len(names) == 1 for model in names}

    def _is_certain(self, mention: NameInText, text: str, found: list[NameInText]) -> bool:
        if re.match(r"[-+/]\w| ?\+", text[mention.end :]):  # "X-distilled" is another, and "X-7B/72B" two.
            return False
        if mention.text != text and not any(map(str.isalpha, mention.text)):  # A version may be any number.
            return False
        is_word = mention.text.isalpha() and mention.text[1:].islower()
        is_beside_another = any(mention.names.isdisjoint(other.names) for other in found)
        return mention.text == text or is_beside_another or (key(mention.text) in self._whole and not is_word)
