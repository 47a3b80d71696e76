"""Reads a page's form as a browser would send it."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.data, self.open, self.in_template = {}, None, False

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.in_template |= tag == "template"
        if self.in_template:
            return
        if tag == "input" and "name" in attrs and attrs.get("type") not in ("submit", "file"):
            ticked = attrs.get("type") in ("checkbox", "radio")
            if not ticked or "checked" in attrs:
                self.data.setdefault(attrs["name"], []).append(attrs.get("value", "on" if ticked else ""))
        elif tag in ("select", "textarea"):
            self.open = self.data.setdefault(attrs["name"], [])
            self.open.append("" if tag == "textarea" else None)
        elif tag == "option" and self.open and (self.open[-1] is None or "selected" in attrs):
            self.open[-1] = attrs["value"]

    def handle_data(self, text):
        if self.open and self.lasttag == "textarea":
            self.open[-1] += text

    def handle_endtag(self, tag):
        self.in_template &= tag != "template"
        if tag in ("select", "textarea"):
            self.open = None


def form_data(response, **typed):
    """Every field on the page, with `typed` over it. In a name, `__` stands for `-`."""
    parser = _Fields()
    parser.feed(response.content.decode())
    data = {name: [value for value in values if value is not None] for name, values in parser.data.items()}
    return data | {name.replace("__", "-"): value for name, value in typed.items()}
