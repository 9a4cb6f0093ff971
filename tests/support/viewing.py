"""A help desk with a judge, passages and a past, and the viewer on it."""

import http.client
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from support.project import Project

JUDGE = """\
def verdict(case, run):
    is_good = "不知道" not in case["input"] and "no idea" not in case["input"]
    reason = "It keeps to the policy." if is_good else "It dodges the question."
    return {"score": int(is_good), "reason": reason}
"""
MARKUP = '</template></script><img src="x" onerror="document.title=1"><script>document.title=1</script>'
LONG = "".join(f"第 {n} 条：员工请假须提前在系统中申请，由直属主管审批后生效。\n" for n in range(40))
LONG += "https://example.org/" + "a" * 300

CORPUS = [
    {
        "id": "hr_01",
        "title": "Annual leave",
        "text": "Staff have 15 days of annual leave, booked a week ahead.",
    },
    {"id": "hr_02", "title": "年假", "text": "员工每年享有 15 天年假，须提前一周申请。"},
    {"id": "it_01", "title": "Passwords", "text": "A password is changed every 90 days."},
]


def cases(count=30):
    english = {"input": "How many days of annual leave do I have?", "stratum": "leave", "gold": ["hr_01"]}
    chinese = {"input": "我每年有多少天年假？", "stratum": "中文", "gold": ["hr_02"]}
    return [{"id": f"c{n:02}", "key_facts": ["15"], **(chinese if n % 2 else english)} for n in range(count)]


def reply(text, *retrieved, **more):
    return {"text": text, "retrieved": list(retrieved or ["hr_01", "hr_02", "it_01"]), **more}


def conversation(days):
    call = {"name": "find_policy", "args": {"topic": "leave" if days == 15 else "travel"}}
    transcript = [
        {"role": "user", "content": "How many days of annual leave do I have?"},
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "content": '{"days": 15}'},
        {"role": "assistant", "content": f"You have {days} days."},
    ]
    return reply(f"You have {days} days.", transcript=transcript)


BEFORE = {case["id"]: reply(f"You have 15 days of annual leave ({case['id']}).") for case in cases(40)} | {
    "c02": reply("You have 15 days of annual leave, booked a week ahead."),
    "c03": reply(f"您每年有 15 天年假。\n{LONG}".replace("第 15 条", "另")),
    "c04": reply("I have no idea."),
    "c06": conversation(15),
}
AFTER = BEFORE | {
    "c02": reply("<think>Was it ten?</think>You have 10 days of sick leave, booked a week ahead.", "it_01"),
    "c03": reply(
        f"我不知道您有几天年假。\n{LONG}".replace("第 15 条", "另").replace(
            "第 30 条：员工", "第 30 条：实习生"
        )
    ),
    "c04": reply("It is 15 days."),
    "c06": conversation(12),
    "c08": reply(f"15 {MARKUP}"),
    "c10": reply("You have 15 days, and", finish_reason="length"),
}


def help_desk(path):
    """HEAD has a run. In the workspace's, c02, c03 and c06 broke and c04 was fixed."""
    project = Project.create(path)
    project.write_lines("suite/corpus/all.jsonl", CORPUS)
    project.set_cases(cases())
    project.write("suite/good.txt", "Does the reply answer the question by the policy?\n\n{input}\n{text}\n")
    project.write("suite/judge.py", JUDGE)
    judge = {"target": "python:suite.judge:verdict", "model": "j1", "rubric": "suite/good.txt"}
    project.set_suite(metrics=["pass", "recall@5", {"name": "good", "judge": judge}])
    project.write("results/.gitignore", "")  # Without DVC, git keeps the replies.
    project.write(".gitignore", "__pycache__/\n")
    project.set_replies(BEFORE)
    project.stages()
    project.commit("Answer from the policy")
    project.set_replies(AFTER)
    project.stages()
    project.take_calls()
    return project


class Got(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


def ask(viewer, path, form=None, **headers):
    """One request, as the viewer's own page would make it unless `headers` say otherwise."""
    connection = http.client.HTTPConnection(urlsplit(viewer.url).netloc)
    if form is not None:
        headers = {"Origin": viewer.url[:-1], "Content-Type": "application/x-www-form-urlencoded"} | headers
    given = {name: value for name, value in headers.items() if value is not None}
    connection.request("GET" if form is None else "POST", path, form and urlencode(form), given)
    with connection.getresponse() as response:
        found = Got(response.status, response.headers, response.read().decode())
    connection.close()
    return found
