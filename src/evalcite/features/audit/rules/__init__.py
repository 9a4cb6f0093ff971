"""The audit's rules. A rule is a module whose `check` is marked `@rule`, and a line in this table."""

from importlib import import_module

from evalcite.features.audit.rules.page import Rule
from evalcite.features.trace.trace import SEVERITIES

# The findings of one line are listed in this order.
_MODULES = (
    "value_mismatch",
    "wrong_track",
    "wrong_model",
    "wrong_metric",
    "footnote_edited",
    "unknown_run",
    "altered_run",
    "incomparable",
    "wrong_delta",
    "superseded",
    "claim_changed",
    "not_reproduced",
    "wrong_scope",
    "wrong_rank",
    "within_noise",
    "mixed_denominators",
    "thin_sample",
    "config_changed",
    "bare_number",
    "claim_expired",
    "qualifier_dropped",
    "not_replayed",
    "unprinted_footnote",
    "bad_silence",
)
_CHECKS: list[Rule] = [import_module(f"{__name__}.{module}").check for module in _MODULES]
RULES = {rule.code: rule for rule in _CHECKS}
CODES = (*RULES, *(code for code in SEVERITIES if code not in RULES))
"""With those of `trace`, which shares the audit's settings and comments."""
