"""What Chromium 79, the browser of a TV from about 2021, doesn't know. Each pattern has a version that does."""

import re
from pathlib import Path

from django.contrib.staticfiles import finders

_SCRIPT = {
    r"\?\.(?!\d)|\?\?": 80,
    r"\|\|=|&&=|\.replaceAll\(|Promise\.any": 85,
    r"\.replaceChildren\(": 86,
    r":(?:is|where)\(": 88,
    r"(?m)^(?:(?:const|let) .* = )?await ": 89,
    r"\.at\(|randomUUID": 92,
    r"Object\.hasOwn\b": 93,
    r"\.findLast|structuredClone": 98,
    r"AbortSignal\.(?:timeout|any)|:has\(": 105,
    r"\.to(?:Sorted|Reversed|Spliced)\(|\.groupBy\(": 117,
}
# An old browser drops these rules or declarations whole, and the page's layout with them.
_LAYOUT = {
    r"(?<![-\w])(?:inset|(?:margin|padding|inset)-(?:inline|block)) *:": 87,
    r":(?:is|where)\(|:not\([^)]*[, ]|(?<![-\w])aspect-ratio *:": 88,
    r"@layer|@container|\d[dsl]v[hw]\b|\dcq[whib]\b": 108,
    r"(?<![-\w])(?:translate|rotate|scale) *:|@media[^{]*[<>]": 104,
    r"(?<![-\w])mask(?:-\w+)? *:|&": 120,
}
# Without these a page is only plainer or tighter. That will do on a phone, but not on a TV.
_FINISH = {
    r"display: *(?:inline-)?flex[^}]*gap:|gap:[^}]*display: *(?:inline-)?flex|overflow-wrap: *anywhere": 84,
    r":focus-visible|overflow: *clip": 90,
    r":has\(|color-mix\(|oklch\(|light-dark\(|text-wrap": 123,
}


def too_new(name, text, *, finish=True):
    """The parts of a script or stylesheet that Chromium 79 doesn't know."""
    text = re.sub(r"(?ms)/\*.*?\*/|^ *//.*?$", "", text)
    patterns = _SCRIPT if name.endswith(".js") else _LAYOUT | (_FINISH if finish else {})
    return [f"{name}: {found}" for pattern in patterns for found in re.findall(pattern, text)]


def static_files(markup):
    """The name and text of each script and stylesheet that a page links to."""
    names = re.findall(r'"/static/([^"]+\.(?:css|js))"', markup)
    return {name: Path(finders.find(name)).read_text("utf-8") for name in names}
