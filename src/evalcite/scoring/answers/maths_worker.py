"""A script that reads lines of `[given, wanted]`, and writes `true`, `false` or `null` for each.

The library's own timeouts need a Unix signal and the main thread, and cannot stop a call into C. Here a
watchdog ends the whole process instead, even if its parent is gone.
"""

import faulthandler
import json
import sys


def are_equal(given: str, wanted: str) -> bool | None:
    from math_verify import LatexExtractionConfig, parse, verify

    latex = [LatexExtractionConfig(boxed_match_priority=0)]
    ours, theirs = (
        parse(rf"\boxed{{{text}}}", latex, "no_fallback", "first_match", parsing_timeout=None)
        for text in (given, wanted)
    )
    return bool(verify(theirs, ours, timeout_seconds=None)) if ours and theirs else None


def main(seconds: float) -> None:
    verdicts, sys.stdout = sys.stdout, sys.stderr
    try:
        # English: it is quoted like the library's own errors.
        greeting = "ready" if are_equal("1+1", "2") else "it cannot parse 1+1"
    except Exception as error:
        greeting = repr(error)
    print(greeting, file=verdicts, flush=True)
    for line in sys.stdin:
        faulthandler.dump_traceback_later(seconds, exit=True)
        print(json.dumps(are_equal(*json.loads(line))), file=verdicts, flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(float(sys.argv[1]))
