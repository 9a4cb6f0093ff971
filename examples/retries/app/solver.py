"""A system that answers by trial, and so, like a model that samples, may succeed when it is asked again."""

import math
import random
from typing import Any


def answer(case: dict[str, Any], run: dict[str, Any]) -> str:
    """Guess at numbers, and give the least factor that any guess shares with the one asked about."""
    number, chance = int(case["input"].split()[-1].rstrip("?")), random.Random(run["seed"])
    shared = {math.gcd(number, int(chance.random() * number)) for _ in range(run["params"]["guesses"])}
    factors = shared - {1, number}
    return f"It is {min(factors)}." if factors else "I found none."
