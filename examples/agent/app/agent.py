"""A toy agent without a model. It has two careless habits, each on some of its tries."""

import random
import re

from app.shop import Shop

CARELESS = 0.3

shops: dict[str, Shop] = {}


def answer(case: dict, run: dict) -> dict:
    shop, calls = shops.setdefault(run["session"], Shop(case)), []
    is_careless = random.Random(run["seed"]).random() < CARELESS

    def call(name: str, /, **args: str) -> dict:
        calls.append({"name": name, "args": args})
        return getattr(shop, name)(**args)

    customer, said = case["context"]["customer"], case["input"]
    if "cancel" in said.lower():
        for number in call("find_orders", name=customer.split()[-1] if is_careless else customer):
            call("cancel", order=number)
        text = "Your order is cancelled."
    elif found := re.search(r"to the (?P<address>\w+)|on (?P<day>\w+day)", said):
        ((number, order),) = call("find_orders", name=customer).items()
        as_it_was = {} if is_careless else {key: order[key] for key in ("address", "day")}
        call("set_delivery", order=number, **as_it_was | {found.lastgroup: found[found.lastgroup]})
        text = f"Done: {found[0]}."
    else:
        text = "Shall I go ahead?"
    return {"text": text, "tool_calls": calls, "state": shop.state}
