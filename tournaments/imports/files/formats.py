"""From a file's bytes to sheets of cells. The content decides the format, whatever the file is called."""

import re

from tournaments.imports.files import limits
from tournaments.imports.files.delimited import delimited_sheet
from tournaments.imports.files.encodings import find_encoding
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Sheet, Source
from tournaments.imports.files.web_pages import html_sheet
from tournaments.imports.files.workbooks import workbook_sheets

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_SHEETS = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture", b"\x1f\x8b": "compressed"}
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|table|meta|div)", re.IGNORECASE)


def read_sheets(source: Source, code_page: str = "") -> list[Sheet]:
    data = source.data
    if source.failure:
        raise Unreadable(source.failure)
    limits.check_size(len(data))
    if data.startswith(_WORKBOOKS):
        return workbook_sheets(data)
    for start, what in _NOT_SHEETS.items():
        if data.startswith(start):
            raise Unreadable(f"the file is {what}, not a sheet; save it as CSV or xlsx")
    encoding = find_encoding(data, source.answers.encoding, code_page)
    start_of_text = encoding.open(data).read(4096)
    if 10 * len(re.findall(r"[\x01-\x08\x0e-\x19]|\x00[^\x00]", start_of_text)) > len(start_of_text) // 2:
        raise Unreadable("the file is neither text nor a workbook; save it as CSV or xlsx")
    sheet = (html_sheet if _HTML.match(start_of_text) else delimited_sheet)(data, encoding)
    sheet.remark = encoding.doubt
    return [sheet]
