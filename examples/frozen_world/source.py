"""A stand-in for a third party: made-up exchange rates on loopback. Its argument is the euro's rate."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


def server(euro: float, port: int = 8642) -> HTTPServer:
    rates = {"/rates/EUR": euro, "/rates/USD": 7.2, "/rates/GBP": 9.1}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in rates:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"rate": rates[self.path]}).encode())

    return HTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    server(float(sys.argv[1])).serve_forever()
