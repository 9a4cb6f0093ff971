"""What `--cite` did, as lines."""

from collections import Counter

from evalcite.core.escape import one_line
from evalcite.core.names import listing
from evalcite.features.cite.keep import home_of
from evalcite.features.trace.citing import words
from evalcite.features.trace.result import Cited


def lines(cited: Cited, everything: bool) -> list[str]:
    reasons = Counter((each.reason, each.message) for each in cited.not_cited)
    homes = dict.fromkeys(f"{home_of([folder])}/" for folder in cited.kept)
    found = [
        *(words.NOT_CITED(**vars(each)) for each in cited.not_cited if everything),
        words.CITED(added=cited.added, already=cited.already, left=len(cited.not_cited)),
        *(
            words.COUNTED(count=n, reason=reason, message=message)
            for (reason, message), n in reasons.most_common()
        ),
        words.LISTED() if reasons and not everything else "",
        words.COMMIT(files=listing([*homes, *cited.files])) if cited.files else "",
    ]
    return [one_line(line) for line in found if line]
