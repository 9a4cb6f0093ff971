"""A repository whose checks end as each commit says, so that a blame runs no test runner."""

from xml.sax.saxutils import quoteattr

from support.repo import Repo

BODIES = {"P": "", "F": '<failure message="no"/>', "E": '<error message="boom"/>', "S": "<skipped/>"}


def report(outcomes):
    """`outcomes` maps a check to P, F, E, S, or - to leave it out."""
    cases = (
        f"<testcase name={quoteattr(name)}>{BODIES[mark]}</testcase>"
        for name, mark in outcomes.items()
        if mark != "-"
    )
    return f"<testsuite>{''.join(cases)}</testsuite>"


class Blaming(Repo):
    @property
    def log(self):
        return self.path.parent / "runs.log"

    @property
    def command(self):
        """It gives second.xml on a commit's second run."""
        return (
            f"c=$(git rev-parse HEAD); f=first.xml; grep -qs $c '{self.log}' && f=second.xml;"
            f"echo $c >> '{self.log}'; cp $f {{report}}"
        )

    def history(self, **checks):
        """A commit for each letter of the checks' histories. A ? fails at first, and passes on a rerun."""
        return [
            self.stage(**dict(zip(checks, marks, strict=True)))
            for marks in zip(*checks.values(), strict=True)
        ]

    def stage(self, **outcomes):
        for name, flaky in (("first.xml", "F"), ("second.xml", "P")):
            self.write(name, report({check: mark.replace("?", flaky) for check, mark in outcomes.items()}))
        return self.commit(" ".join(outcomes.values()))

    def blame(self, commits, *options, code=0):
        self.log.unlink(missing_ok=True)
        return self.cli("blame", commits, "--junit", self.command, *options, code=code)

    def runs(self):
        """The commit of each run of the last blame."""
        return self.log.read_text().split() if self.log.exists() else []


def verdicts(result):
    return {check: (its["status"], its["commit"]) for check, its in result.json["checks"].items()}
