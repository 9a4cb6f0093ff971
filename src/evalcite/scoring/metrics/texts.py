"""`bleu` and `chrf` by sacreBLEU's counts, and `wer` and `cer` by jiwer's, each at the library's defaults."""

from collections.abc import Callable, Mapping
from typing import Any

from evalcite.core.aggregators import ngrams, ratio
from evalcite.core.language import Phrase, worded
from evalcite.scoring.metric import Answers, Counting
from evalcite.scoring.patterns import lazy
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules

_HAN = lazy("[\u3400-\u9fff\U00020000-\U0003ffff]")
# Kana, Thai, Lao, Tibetan, Burmese and Khmer
_OTHER_UNSPACED = lazy("[\u3041-\u3096\u30a1-\u30fa\u0e00-\u109f\u1780-\u17ff]")
_NOTABLE_SHARE = 0.05
_UNSPACED = Phrase(
    "`wer` splits words at spaces, and these answers are written without. Use `cer`, or segment both sides.",
    "`wer` 按空格分词，而这些答案中没有空格。请改用 `cer`，或先对答案和回复分词。",
)


def bleu(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    from sacrebleu import BLEU

    tokenizer = _tokenizer(answers) if rules.tokenize == "auto" else rules.tokenize
    return _by_sacrebleu("bleu", ngrams.BLEU, BLEU(tokenize=tokenizer), answers)


def chrf(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    from sacrebleu import CHRF

    return _by_sacrebleu("chrf", ngrams.CHRF, CHRF(), answers)


def wer(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    from jiwer import process_words

    return _by_jiwer("wer", process_words)._replace(
        caution=worded(*_UNSPACED) * (_tokenizer(answers) != "13a")
    )


def cer(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    from jiwer import process_characters

    return _by_jiwer("cer", process_characters)


def _by_sacrebleu(
    name: str, aggregator: ngrams.Ngrams, metric: Any, answers: Mapping[str, Answers]
) -> Counting:
    references = set(map(len, answers.values()))
    metric.num_refs = references.pop() if len(references) == 1 else -1

    def count(prediction: str | None, wanted: Answers) -> dict[str, float]:
        # sacreBLEU has no public way to chrF's counts.
        (counts,) = metric._extract_corpus_statistics([prediction or ""], [[each] for each in wanted])
        return aggregator.scores(name, counts)

    return Counting({"version": 1, "signature": str(metric.get_signature())}, _text, count)


def _by_jiwer(name: str, process: Callable[[str, str], Any]) -> Counting:
    def edits(prediction: str, answer: str) -> tuple[int, int]:
        found = process(answer, prediction)
        missed = found.substitutions + found.deletions
        return missed + found.insertions, missed + found.hits

    def count(prediction: str | None, wanted: Answers) -> dict[str, float]:
        return ratio.scores(name, *min(edits(prediction or "", answer) for answer in wanted))

    return Counting({"version": 1}, _text, count)


def _text(reading: Reading) -> str:
    """The whole reply, without its reasoning, unless the suite says what to `extract`."""
    return next((said.text for said in reading.declared), "") if reading.extract else reading.response.text


def _tokenizer(answers: Mapping[str, Answers]) -> str:
    """sacreBLEU's default splits at spaces, and would take a whole Chinese sentence for one word."""
    texts = [text for own in answers.values() for text in own]
    unspaced = [text for text in texts if _is_unspaced(text)]
    if len(unspaced) <= _NOTABLE_SHARE * len(texts):
        return "13a"
    others = sum(bool(_OTHER_UNSPACED.search(text)) for text in unspaced)
    return "char" if others > _NOTABLE_SHARE * len(unspaced) else "zh"


def _is_unspaced(text: str) -> bool:
    """Text that was segmented beforehand has about two characters to a space."""
    return len(_HAN.findall(text)) + len(_OTHER_UNSPACED.findall(text)) > 3 * len(text.split())
