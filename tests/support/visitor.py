"""One person on one of the tests' own servers: a kept connection, cookies, and the forms that they send."""

import html
import http.client
import re
import time
import uuid
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

_SECONDS = 300
# The server hangs up on an idle connection, well after this.
_IDLE_SECONDS = 5


class Reply(NamedTuple):
    status: int
    text: str
    location: str

    def rows(self):
        """The text of each cell in the body of the page's first table."""
        body = re.search(r"<tbody.*?</tbody>", self.text, re.S)
        rows = re.findall(r"<tr.*?</tr>", body[0], re.S) if body else []
        return [[_text(cell) for cell in re.findall(r"<t[dh].*?</t[dh]>", row, re.S)] for row in rows]


def _text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Visitor:
    def __init__(self, url):
        self.connection = http.client.HTTPConnection("127.0.0.1", urlsplit(url).port, timeout=_SECONDS)
        self.cookies, self.used_at = SimpleCookie(), time.monotonic()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.connection.close()

    def get(self, path):
        reply = self.send("GET", path)
        assert reply.status == 200, f"{path} gave {reply.status}"
        return reply

    def post(self, path, fields):
        return self.send("POST", path, urlencode({**fields, "csrfmiddlewaretoken": self.cookies["csrftoken"].value}))

    def send(self, method, path, body=None):
        headers = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
        if body:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        if time.monotonic() - self.used_at > _IDLE_SECONDS:
            self.connection.close()
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise
        self.used_at = time.monotonic()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        # A host's messages are shown once, on the page that a browser would go on to.
        self.cookies.pop("messages", None)
        return Reply(response.status, text, response.headers.get("Location", ""))

    def log_in(self, username, password):
        self.get("/admin/login/")
        reply = self.post("/admin/login/", {"username": username, "password": password, "next": "/admin/"})
        assert reply.status == 302, f"{username} could not log in"
        return self

    def save_game(self, form):
        """Whether the game screen stored it. Sending the same form again is a double submit."""
        reply = self.post("/admin/tournaments/game/add/", form)
        while reply.status == 503 and "The league is busy" in reply.text:
            reply = self.post("/admin/tournaments/game/add/", form)
        assert reply.status != 200, f"The game was refused: {_text(reply.text)[:1500]}"
        return reply.location.endswith("/result/")


def game_form(venue_id, date, label, names):
    """The game screen filled in with names in finishing order."""
    form = {"venue": venue_id, "date": date, "label": label, "token": uuid.uuid4()}
    for prefix, rows in (("row", len(names)), ("award", 0)):
        form |= {f"{prefix}-TOTAL_FORMS": rows, f"{prefix}-INITIAL_FORMS": 0}
    for index, name in enumerate(names):
        form |= {f"row-{index}-place": index + 1, f"row-{index}-player": name}
    return form
