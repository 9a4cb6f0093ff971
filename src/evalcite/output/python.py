"""A command's result as the Python API returns it: plain data with the fields of its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import field, fields, make_dataclass
from typing import Any, TypeVar, cast

from evalcite.output.blocks import Block
from evalcite.output.json import to_json

_Result = TypeVar("_Result")

_PUBLIC: dict[type, type] = {}


class _Displayed:
    _blocks: Sequence[Block] = ()

    def _repr_html_(self) -> str | None:
        """A notebook shows what the command would print. For None it shows the `repr`."""
        from evalcite.output.html.writer import Html

        return str(Html().markup(self._blocks)) if self._blocks else None


def public_type(own: type, name: str, module: str) -> type:
    """A frozen dataclass that stands for `own`. A field that is not given is None."""
    members = [
        (each.name, each.type, field(default=None, repr=each.repr, compare=each.compare, hash=each.hash))
        for each in fields(own)
        if each.metadata.get("json") != "internal" and not each.name.startswith("_")
    ]
    made = _PUBLIC[own] = make_dataclass(name, members, bases=(_Displayed,), frozen=True, kw_only=True)
    made.__module__, made.__doc__ = module, own.__doc__
    return made


def to_python(result: _Result, blocks: Sequence[Block] = ()) -> _Result:
    """A copy made of public types, dicts, lists and scalars alone, which a notebook shows as `blocks`."""
    made = _copy(result)
    vars(made)["_blocks"] = blocks
    return cast(_Result, made)


def _copy(value: Any) -> Any:
    if public := _PUBLIC.get(type(value)):
        return public(**{each.name: _copy(getattr(value, each.name)) for each in fields(public)})
    if isinstance(value, Mapping):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if type(value) in (list, tuple) else to_json(value)
