"""Two systems' translations and their references, for the benchmarks of corpus metrics."""

import os
import random
from pathlib import Path
from typing import NamedTuple


class Translations(NamedTuple):
    name: str
    references: list[str]
    base: list[str]
    head: list[str]


def translations(count: int = 2000) -> Translations:
    """WMT22's German to English if EVALCITE_WMT22 names a copy of wmt22-news-systems, and else made up."""
    if folder := os.environ.get("EVALCITE_WMT22"):
        names = (
            "references/{}ref.A.en",
            "system-outputs/{}hyp.Online-A.en",
            "system-outputs/{}hyp.Online-B.en",
        )
        files = (Path(folder, "txt", name.format("generaltest2022.de-en.")) for name in names)
        return Translations("WMT22 de-en", *(file.read_text("utf-8").split("\n")[:-1] for file in files))
    draw = random.Random(0)
    words = ["".join(draw.choices("etaoinshrdlucmf", k=draw.randint(2, 8))) for _ in range(3000)]
    references = [draw.choices(words, k=1 + int(draw.lognormvariate(2.6, 0.6))) for _ in range(count)]

    def damaged(sentences: list[list[str]], rate: float) -> list[list[str]]:
        rates = (draw.uniform(0, 2 * rate) for _ in sentences)
        return [
            [draw.choice(words) if draw.random() < own else word for word in sentence]
            for sentence, own in zip(sentences, rates, strict=True)
        ]

    shared = damaged(references, 0.25)
    sides = references, damaged(shared, 0.15), damaged(shared, 0.15)
    return Translations("made-up text", *([" ".join(sentence) for sentence in side] for side in sides))
