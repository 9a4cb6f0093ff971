"""The target: the system, with its outside calls answered from the recording."""

from pathlib import Path

from app.converter import convert
from vcr import VCR

CASSETTE = Path("suite/world/rates.yaml")


def without_headers(response: dict) -> dict:
    """A date or a request id would make every recording a new dataset."""
    kept = {name: value for name, value in response["headers"].items() if name.lower() == "content-type"}
    return response | {"headers": kept}


recorder = VCR(
    filter_headers=["authorization", "cookie", "user-agent"],
    before_record_response=without_headers,
    decode_compressed_response=True,
)


def answer(case: dict, run: dict) -> str:
    """A request that was not recorded is an error. It never goes out."""
    with recorder.use_cassette(str(CASSETTE), record_mode="none", allow_playback_repeats=True):
        return convert(case["input"], run["params"]["source"])
