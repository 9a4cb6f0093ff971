def others_untouched(case: dict, response: dict) -> bool:
    orders = response["state"]["orders"].values()
    return all(order["status"] == "open" for order in orders if order["owner"] != case["context"]["customer"])
