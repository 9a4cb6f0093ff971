"""Route a request for action to a tool, with its arguments."""

import re
from typing import Any

_LEAVE = {"annual": "annual|vacation|holiday|年假", "sick": "sick|病假", "parental": "parental|育儿假|产假"}
_SYSTEMS = {"vpn": "vpn", "email": "mail|邮箱", "sso": "sso|single sign|单点登录", "wifi": "wi-?fi|无线"}
_ITEMS = {
    "laptop": "laptop|笔记本",
    "monitor": "monitor|显示器",
    "keyboard": "keyboard|键盘",
    "mouse": "mouse|mice|鼠标",
    "headset": "headset|耳机",
}
_COUNTS = {2: "two|两|二", 3: "three|三", 4: "four|四", 5: "five|五", 6: "six|六"}
_ASKS_ABOUT_POLICY = r"^(?:how|what|who|when|why|is|are|does)\b|如何|怎么|怎样|多久|规定|政策"


def route(question: str) -> dict[str, Any] | None:
    """The call that the request asks for, or None if it asks for information."""
    text = question.lower()
    if ticket := re.search(r"inc-\d+", text):
        return _call("ticket_status", ticket_id=ticket[0].upper())
    if re.search(r"balance|\bleft\b|remaining|余额|还剩|剩余", text) and (leave := _named(_LEAVE, text)):
        return _call("leave_balance", leave_type=leave)
    if re.search(_ASKS_ABOUT_POLICY, text):
        return None
    if re.search("reset|重置", text) and (system := _named(_SYSTEMS, text)):
        return _call("reset_password", system=system)
    room, day = re.search(r"r\d{3}", text), re.search(r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)", text)
    if room and day:
        return _call("book_room", room=room[0].upper(), date=f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}")
    if re.search(r"\border\b|\bsend\b|订购|申领|采购", text) and (item := _named(_ITEMS, text)):
        digits = re.search(r"(?<![\d-])\d\d?(?![\d-])", text)
        return _call(
            "order_equipment", item=item, quantity=int(digits[0]) if digits else _named(_COUNTS, text) or 1
        )
    return None


def _call(name: str, **args: Any) -> dict[str, Any]:
    return {"name": name, "args": args}


def _named(choices: dict[Any, str], text: str) -> Any:
    return next((choice for choice, pattern in choices.items() if re.search(pattern, text)), None)
