"""The environment: a shop's orders, and the tools with which an agent changes them."""


class Shop:
    def __init__(self, case: dict) -> None:
        """Each conversation gets a new one. The customer owns A1, and a namesake owns B2."""
        surname = case["context"]["customer"].split()[-1]
        owners = {"A1": case["context"]["customer"], "B2": f"Robin {surname}"}
        order = {"status": "open", "address": "home", "day": "Monday"}
        self.state = {"orders": {number: {"owner": owner, **order} for number, owner in owners.items()}}

    def find_orders(self, name: str) -> dict:
        return {number: order for number, order in self.state["orders"].items() if name in order["owner"]}

    def set_delivery(self, order: str, address: str = "home", day: str = "Monday") -> dict:
        """It replaces the whole delivery, as a PUT does."""
        self.state["orders"][order] |= {"address": address, "day": day}
        return self.state["orders"][order]

    def cancel(self, order: str) -> dict:
        self.state["orders"][order]["status"] = "cancelled"
        return self.state["orders"][order]
