"""Recognise what a server sends in place of the page."""

import re
from collections.abc import Sequence

from evalcite.core.language import Phrase, worded
from evalcite.documents.blocks import Block, DataTable, Paragraph

SAVE_A_COPY = Phrase(
    "Save a copy from your browser into the project, and use that file as the source.",
    "请用浏览器把页面保存到项目中，并以该文件为来源。",
)
BOT_WALL = Phrase(
    f"a bot wall or a sign-in page stands in front of it. {SAVE_A_COPY.en}",
    f"该页面被反爬验证或登录页挡住了。{SAVE_A_COPY.zh}",
)
NEEDS_SCRIPTS = Phrase(
    f"the page is empty without JavaScript. {SAVE_A_COPY.en}",
    f"不运行 JavaScript 时该页面没有内容。{SAVE_A_COPY.zh}",
)

_WALL = re.compile(
    r"just a moment\.|checking (?:if the site|your browser)|verify(?:ing)? (?:that )?you are (?:a )?human"
    r"|are you a robot|unusual traffic|access denied|attention required|not a (?:ro)?bot|cf[-_]chl"
    r"|(?:sign|log) ?in to (?:continue|view)|人机验证|安全验证|环境异常|访问验证|请先登录|请输入验证码",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|need|启用|开启)[^<.]{0,20}javascript"
    r"|<div id=.(?:root|app|__next|__nuxt).>\s*</div>",
    re.IGNORECASE,
)
_SHORT, _NEXT_TO_NOTHING = 1000, 20


def obstacle(html: str, blocks: Sequence[Block]) -> str:
    """What a page with little text on it appears to be. Empty if it appears to be itself."""
    text = " ".join(block.text for block in blocks if isinstance(block, Paragraph)).strip()
    if len(text) > _SHORT or any(isinstance(block, DataTable) for block in blocks):
        return ""
    if is_wall(html) or "captcha" in text.lower():
        return worded(*BOT_WALL)
    scripted = "<script" in html.lower() and (len(text) < _NEXT_TO_NOTHING or "loading" in text.lower())
    return worded(*NEEDS_SCRIPTS) if scripted or _ASKS_FOR_SCRIPTS.search(html) else ""


def is_wall(html: str) -> bool:
    return _WALL.search(html) is not None
