"""The system under test. It asks a third party for today's rate, and knows nothing of recordings."""

import json
import re
from decimal import Decimal
from urllib.request import urlopen


def convert(question: str, source: str) -> str:
    found = re.search(r"(\d+) ([A-Z]{3})", question)
    if not found:
        return "Give an amount and its currency."
    with urlopen(f"{source}/rates/{found[2]}", timeout=10) as reply:
        rate = json.load(reply, parse_float=Decimal)["rate"]
    return f"It is {int(found[1]) * rate:.2f} CNY."
