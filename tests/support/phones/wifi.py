"""A bar's Wi-Fi between the browser and the live server. The phone stays connected while the line behind it fails."""

import contextlib
import select
import socket
import socketserver
import threading

import pytest


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        wifi, posted = self.server, False
        with contextlib.suppress(OSError), socket.create_connection(wifi.target) as line:
            while True:
                source = select.select([self.request, line], [], [])[0][0]
                data, asking = source.recv(65536), source is self.request
                posted = posted or (asking and data.startswith(b"POST"))
                if not data or wifi.line == "dead" or (wifi.line == "loses answers" and posted and not asking):
                    return
                if wifi.line != "silent":
                    (line if asking else self.request).sendall(data)


class Wifi(socketserver.ThreadingTCPServer):
    """Set `line` to "working", "dead" (it hangs up), "silent" (it never answers) or "loses answers" to POSTs."""

    daemon_threads = True

    def __init__(self, live_server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.line = (live_server.thread.host, live_server.thread.port), "working"
        self.url = f"http://localhost:{self.server_address[1]}"


@pytest.fixture
def wifi(live_server):
    with Wifi(live_server) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay
        relay.shutdown()
