"""What `--cite` did, as lines."""

from collections import Counter

from evalcite.core.escape import one_line
from evalcite.features.cite.keep import to_commit
from evalcite.features.trace.citing import words
from evalcite.features.trace.result import Cited


def lines(cited: Cited, everything: bool) -> list[str]:
    reasons = Counter((each.reason, each.message) for each in cited.not_cited)
    found = [
        *(words.NOT_CITED(**vars(each)) for each in cited.not_cited if everything),
        words.CITED(added=cited.added, already=cited.already, left=len(cited.not_cited)),
        *(
            words.COUNTED(count=n, reason=reason, message=message)
            for (reason, message), n in reasons.most_common()
        ),
        words.LISTED() if reasons and not everything else "",
        words.COMMIT(files=to_commit(cited.kept, cited.files)) if cited.files else "",
    ]
    return [one_line(line) for line in found if line]
