"""A project with a judged metric, `good`, and a judge for it on a loopback address."""

import json
import re

from support.running import Running
from support.service import completion

RUBRIC = "Is this a good reply to {input}?\n{text}\n"


def asked(request):
    return request.body["messages"][-1]["content"]


def quoted(request, field="text"):
    return re.search(rf"<{field}-(\w+)>\n(.*)\n</{field}-\1>", asked(request), re.DOTALL)[2]


def verdict(score, reason="so it is", model="j1-0101"):
    return completion(json.dumps({"reason": reason, "score": score}), model)


def fair(request, model="j1-0101"):
    """A good reply begins with "ok"."""
    is_good = quoted(request).startswith("ok")
    return verdict(int(is_good), "it is fine" if is_good else f"it says {quoted(request)}", model)


class Judged(Running):
    def judge_by(self, service, **settings):
        service.answer = fair
        self.write("suite/good.txt", RUBRIC)
        self.judge = {"target": f"openai:{service.url}/v1", "model": "j1", "rubric": "suite/good.txt"}
        self.set_judge(**{"runner": {"backoff": 0.001, "resends": 1}} | settings)
        return self

    def set_judge(self, **changes):
        self.judge |= changes
        self.set_suite(metrics=["pass", {"name": "good", "judge": self.judge}])


def replies(service):
    """The replies that the judge has been shown since this was last asked."""
    return sorted(map(quoted, service.take()))
