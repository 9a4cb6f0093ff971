"""Find the English in the source that has no Chinese beside it."""

import ast
import re

PAIRS = {"worded", "Phrase", "Help"}
# What these are given is not said to a person: patterns, commands, and faults that would be bugs.
NOT_SAID = re.compile(
    r"re\.\w+|.*\.(startswith|endswith|removeprefix|removesuffix|r?partition|split|replace|strftime|xpath)|in_chinese"
    r"|(Value|Type|Key|Runtime|Assertion|Attribute|NotImplemented|Lookup|Index)Error"
    r"|CallError|TransportError|cut_short|Kind"  # Stored with a run, and so in English for everyone.
)
SAID = re.compile(r"\w*Error|(\w+\.)*_?log(ger)?\.(warning|info)|(\w+\.)*_?problems\.add|output\.(tell|say)")
SMALL_WORDS = (
    "a|an|the|is|are|was|were|be|has|have|no|not|of|to|in|on|at|by|for|from|with|and|or|it|its|this|that"
    "|must|cannot|than|but|as|if|such|more|which|does|may"
)
_WORD = r"[A-Za-z][a-z']+"
PROSE = re.compile(
    rf"(?i:(?<![\w\\|/.-])(?:{SMALL_WORDS})(?= )|(?<= )(?:{SMALL_WORDS})(?![\w=|/-]))"
    rf"|{_WORD} {_WORD} {_WORD}(?=.*[.,:{{])"
    rf"|[.,:}}].*{_WORD} {_WORD} {_WORD}"
)
SENTENCE = re.compile(r"^[A-Z][a-z]+ .*[.?]$|^Run `|\b(line|case|turn|paragraph|slide) \{\}[:, ]")
CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
KEPT = "# English:"


def text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def untranslated(source):
    """The literals that a message is given, and those anywhere else that read as prose."""
    lines = source.splitlines()

    def walk(node, is_said):
        if isinstance(node, ast.Expr) and text_of(node.value) is not None:
            return
        if text_of(node) is not None and KEPT in lines[node.lineno - 1]:
            return
        if isinstance(node, ast.stmt) and lines[node.lineno - 2].lstrip().startswith(KEPT):
            return
        if (text := text_of(node)) is not None:
            words = re.sub(r"`[^`]*`", "", text)
            is_english = PROSE.search(words) or SENTENCE.search(text)
            is_english = is_english or (is_said and re.search(f"{_WORD}[ .]| {_WORD}", words))
            if (
                is_english
                and not CHINESE.search(text)
                and not re.search(r"^(git|dvc|evalcite) [^A-Z`]*[^.]$|\[href|\(\?|\\[bsdw]|</", text)
            ):
                yield node
                return
        if isinstance(node, ast.Dict) and any(CHINESE.search(text_of(each) or "") for each in node.values):
            return
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            if called in PAIRS or NOT_SAID.fullmatch(called):
                return
            is_said = bool(SAID.fullmatch(called)) or (is_said and called.endswith((".join", ".format")))
        elif isinstance(node, ast.keyword) and node.arg == "help":
            is_said = True
        for child in ast.iter_child_nodes(node):
            yield from walk(child, is_said)

    return list(walk(ast.parse(source), False))
