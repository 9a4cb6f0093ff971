"""A repository whose documents cite runs that have since been replaced."""

import re

from support.cited import Evidence, make_run

TODAY = make_run("offline", {"pass": 207, "recall@5": 190, "latency": 1234.56, "leak": 11}, day="2026-09-30")
"""It replaces `OFFLINE`: pass goes from 0.900 to 0.941, and recall@5 from 0.932 to 0.864."""


class Outdated(Evidence):
    @classmethod
    def create(cls, path):
        repo = super().create(path)
        repo.write("params.yaml", "{}\n")
        repo.publish(TODAY)
        return repo

    def refresh(self, *arguments, code=None):
        done = self.cli("refresh", *arguments, "--json", code=code)
        assert done.code in (0, 1), done.err
        return done.json

    def refreshed(self, text):
        """The text afterwards, without its footnotes, and the result."""
        self.write("doc.md", self.footnoted(text))
        found = self.refresh("doc.md")
        return re.split(r"\n\n\[\^[^\]]+\]:", self.read("doc.md"))[0], found

    def errors(self, name="doc.md"):
        found = self.cli("audit", name, "--current", "--json", code=None).json
        assert found["citations"]
        return [(each["code"], each["line"]) for each in found["findings"] if each["severity"] == "error"]


def reasons(entries):
    return [entry["reason"] for entry in entries]
