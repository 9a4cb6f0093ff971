"""Put every case to the system once with its real source, and record the calls."""

import csv
from pathlib import Path

import yaml
from app.converter import convert
from app.frozen import CASSETTE, recorder


def main() -> None:
    source = yaml.safe_load(Path("params.yaml").read_bytes())["params"]["source"]
    with Path("suite/cases/prices.csv").open(encoding="utf-8", newline="") as file:
        questions = [row["input"] for row in csv.DictReader(file)]
    # Built aside, so that a failure keeps the old recording. A request made twice is fetched once.
    new = CASSETTE.with_name(".recording")
    new.unlink(missing_ok=True)
    for question in questions:
        with recorder.use_cassette(str(new), record_mode="new_episodes", allow_playback_repeats=True):
            convert(question, source)
    new.replace(CASSETTE)


if __name__ == "__main__":
    main()
