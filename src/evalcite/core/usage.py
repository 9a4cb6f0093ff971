"""Speed and cost as figures.

A native run records what each row spent apart from its scores, so that times stay out of the run id. The
figures are *metered*: `reporting` puts them among a run's metrics and its rows' scores, from where they are
measured as any other metric is, and `Run.bare` takes them out again.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from evalcite.core.aggregators import ratio
from evalcite.core.identity import digest, short
from evalcite.core.language import Phrase, worded
from evalcite.core.run import PASS, Record, Run
from evalcite.core.scale import Scale

LATENCY, P95, COST, PER_SUCCESS = "latency", "latency_p95", "cost", "cost_per_success"
TOKENS = {"input": "input_tokens", "output": "output_tokens"}
"""The count that each part of a price is for."""
AMOUNT = Scale(None, "lower", aggregator="amount")
SCALES = {
    LATENCY: replace(AMOUNT, unit="s"),
    P95: Scale(None, "lower", "s", "p95"),
    **dict.fromkeys([*TOKENS.values(), COST], AMOUNT),
    PER_SUCCESS: Scale(None, "lower", aggregator="per_success"),
}
SOURCES = {P95: LATENCY, PER_SUCCESS: COST}
"""The amount that each figure which is no mean is worked out from."""
SECONDS = {"ms": 0.001, "s": 1.0, "seconds": 1.0, "min": 60.0}
"""In each unit of time."""
DEFINITION = {"metered": 1}
"""Of each of them in a recipe, which tells it from a scorer or a column of the same name."""
PRICE_FORM = Phrase(
    "`price: {input: 0.5, output: 2}`, per million tokens,",
    "`price: {input: 0.5, output: 2}`（每百万 token 的价格）",
)

Amounts = Sequence[float | None]
"""One for each row. None where it is not known."""

_SPELLINGS = {
    LATENCY: "latency|延迟|时延|耗时",
    TOKENS["input"]: "input[ _]tokens",
    TOKENS["output"]: "output[ _]tokens",
    COST: "cost|成本|费用",
}
_UNIT = r"(?:[ _(（]+(?:(?P<ms>ms|毫秒)|(?P<s>s|sec|seconds|秒)|usd|eur|cny|rmb|[$€¥元]|美元)[)）]?)?"
_UNKNOWN = "-"
_PRICED_PER = 1_000_000


def encode(spent: Mapping[str, Amounts]) -> dict[str, str]:
    """For `Record.spent`. It is text, which costs a command that does not ask for it nothing to read."""
    return {
        name: " ".join(_UNKNOWN if each is None else f"{round(each, 6):.12g}" for each in amounts)
        for name, amounts in spent.items()
        if any(each is not None for each in amounts)
    }


def decode(amounts: str) -> Amounts:
    return [None if each == _UNKNOWN else float(each) for each in amounts.split()]


def proof(record: Record, metric: str) -> str:
    """The hash of what each row spent, for a figure that the run id does not prove. Otherwise empty."""
    return short(digest(dict(record.spent))) if record.spent and metric in record.metered else ""


def amount_named(name: str) -> str | None:
    """The amount that a scorer or a column has the name of: `cost` for `Cost (USD)`."""
    spelt = (each for each, words in _SPELLINGS.items() if re.fullmatch(f"(?:{words}){_UNIT}", name.lower()))
    return next(spelt, None)


def as_amount(name: str, scale: Scale) -> Scale:
    """A scorer's or a column's mean without a range is an amount, if it has the name of one."""
    if amount_named(name) and not scale.range and scale.aggregator in (Scale.aggregator, AMOUNT.aggregator):
        time = re.fullmatch(f"(?:{_SPELLINGS[LATENCY]}){_UNIT}", name.lower())
        return replace(AMOUNT, unit=scale.unit or (time and time.lastgroup) or "")
    return scale


def offered(record: Record) -> list[str]:
    """The figures that can be metered for the run, whether or not it reports them."""
    known = {*_own(record), *([LATENCY, *TOKENS.values()] if record.spent else [])}
    known |= {COST} if record.spent and record.recipe.price else set()
    known |= {P95} if LATENCY in known else set()
    known |= {PER_SUCCESS} if COST in known and record.metrics.get(PASS) == Scale() else set()
    return [name for name in SCALES if name in known and name not in record.bare.metrics]


def how_to_get(record: Record, metric: str) -> str:
    """What would give a run one of these figures that it does not offer."""
    source = SOURCES.get(metric, metric)
    if record.is_imported:
        return worded(
            f"Import it from a column `{source}`, with no range.",
            f"请从 `{source}` 列导入它，且不设取值范围。",
        )
    if source == COST and not record.recipe.price:
        return worded(
            f"Give the track {PRICE_FORM.en} in params.yaml, and run it: no call is made again.",
            f"请在 params.yaml 中为轨道加上 {PRICE_FORM.zh}，然后运行：不会重新调用。",
        )
    return worded(
        f"Add `{metric}` to `metrics` in suite.yaml, and run the track: no call is made again.",
        f"请把 `{metric}` 加入 suite.yaml 的 `metrics`，然后运行该轨道：不会重新调用。",
    )


def reporting(run: Run, names: Iterable[str]) -> Run:
    """The run with those of these figures that it offers and does not report yet. Its id stays."""
    record = run.record
    if not (wanted := [name for name in names if name in SCALES and name not in record.metrics]):
        return run
    if not (wanted := [name for name in offered(record) if name in wanted]):
        return run
    scales = {name: _scale(record, name) for name in wanted}
    record = replace(record, metrics={**record.metrics, **scales}, metered=(*record.metered, *wanted))
    return filled(Run(record, run.rows))


def under_usual_names(run: Run) -> Run:
    """The run with `cost` too, if a scorer or a column gives that as `cost_usd`, and so on."""
    return reporting(run, [name for name in _own(run.record) if name not in run.record.spent])


def filled(run: Run) -> Run:
    """The run with its record's metered figures in its rows, of which it must have all."""
    if not run.record.metered:
        return run
    scores = [dict(row.scores) for row in run.rows]
    for name in run.record.metered:
        for own, amount in zip(scores, _amounts(run, name), strict=True):
            if amount is not None and name != PER_SUCCESS:
                own[name] = amount
            elif amount is not None and PASS in own:
                own |= ratio.scores(name, amount, own[PASS])
    return Run(run.record, [replace(row, scores=own) for row, own in zip(run.rows, scores, strict=True)])


def cost_of(tokens: Mapping[str, float], price: Mapping[str, float]) -> float | None:
    """None without a price, or without the count of any tokens that are not free."""
    paid = {TOKENS[part]: each for part, each in price.items() if each}
    if not price or paid.keys() - tokens.keys():
        return None
    return sum(tokens[name] * each for name, each in paid.items()) / _PRICED_PER


def _own(record: Record) -> dict[str, str]:
    """The scorer or imported column that gives each amount. Of several, it is the first."""
    own = [name for name, scale in record.bare.metrics.items() if scale.is_amount]
    return {amount_named(name) or name: name for name in reversed(own)} | {name: name for name in own}


def _scale(record: Record, name: str) -> Scale:
    """It has the unit of a scorer's or a column's amount, if it is worked out from one."""
    source = SOURCES.get(name, name)
    own = None if source in record.spent else _own(record).get(source)
    return replace(SCALES[name], unit=record.metrics[own].unit) if own else SCALES[name]


def _amounts(run: Run, name: str) -> Amounts:
    source, spent = SOURCES.get(name, name), run.record.spent
    if source in spent:
        return decode(spent[source])
    if source == COST and COST not in run.record.bare.metrics and run.record.recipe.price:
        return _costs(run)
    own = _own(run.record).get(source, "")
    return [row.scores.get(own) for row in run.rows]


def _costs(run: Run) -> Amounts:
    """A row that lacks a count has no cost, unless those tokens are free."""
    costs: Amounts = [0.0] * len(run.rows)
    for part, price in run.record.recipe.price.items():
        if price:
            pairs = zip(costs, _amounts(run, TOKENS[part]), strict=True)
            costs = [
                None if cost is None or count is None else cost + count * price / _PRICED_PER
                for cost, count in pairs
            ]
    return costs
