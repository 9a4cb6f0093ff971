"""Run a command while the runtime track's model is served on loopback, then stop the server.

Usage: python examples/with_model.py COMMAND...

If the track points at another endpoint, or something already listens on its port, nothing is started.
"""

import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import yaml

HOST = "127.0.0.1"
STARTUP_SECONDS = 900  # The first start downloads the model.


def main(command: list[str]) -> int:
    track = yaml.safe_load(Path("params.yaml").read_bytes())["live"]["runtime"]
    endpoint = urlsplit(track["params"]["base_url"])
    if endpoint.hostname != HOST or not endpoint.port or is_listening(endpoint.port):
        return subprocess.call(command)
    serve = [Path(sys.executable).with_name("transformers"), "serve", track["model"]]
    options = ["--host", HOST, "--port", str(endpoint.port), "--dtype", "float32", "--log-level", "error"]
    with subprocess.Popen([*serve, *options], stdout=sys.stderr) as server:
        try:
            deadline = time.monotonic() + STARTUP_SECONDS
            while not is_listening(endpoint.port):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit("The model server did not start. See its output above.")
                time.sleep(0.5)
            return subprocess.call(command)
        finally:
            server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
