"""The error for a case that is not there."""

from collections.abc import Iterable

from evalcite.core.errors import InputError
from evalcite.core.language import worded

_MOST = 3
_LEAST_ALIKE = 60


def unknown_case(id_: str, known: Iterable[str]) -> InputError:
    from rapidfuzz import fuzz, process

    ids = list(dict.fromkeys(known))
    near = process.extract(
        id_, ids, scorer=fuzz.WRatio, processor=str.casefold, limit=_MOST, score_cutoff=_LEAST_ALIKE
    )
    names = [f"`{name}`" for name in [name for name, *_ in near] or ids[:_MOST]]
    en, zh = ", ".join(names), "、".join(names)
    advice = (
        worded(f"Did you mean {en}?", f"是否想写 {zh}？")
        if near
        else worded(
            f"Ids look like {en}, and `evalcite show --cases` lists those that failed.",
            f"用例 id 形如 {zh}。请用 `evalcite show --cases` 列出未通过的用例。",
        )
    )
    return InputError(worded(f"there is no case `{id_}`. {advice}", f"没有用例 `{id_}`。{advice}"))
