import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootcamp.errors import InputError
from bootcamp.tables import SEPARATORS, Columns, Row, read_table

COLUMNS = Columns(["user_name"], ["id"], {"user_name": ["login"]})
CELL = st.text('aé0 ,;|\t"\n', max_size=6).map(lambda text: f"x{text}".strip())


def read(folder, content):
    (path := folder / "table.csv").write_bytes(content)
    return read_table(path, COLUMNS)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(CELL, CELL), max_size=4), st.sampled_from(SEPARATORS), st.booleans())
def test_what_a_spreadsheet_saves_is_read_back(tmp_path_factory, rows, separator, quote_all):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, quoting=int(quote_all))
    writer.writerows([["Class of 2027, autumn"], [], [" ID", "User Name"], ["", ""], *rows, []])
    found = read(tmp_path_factory.getbasetemp(), saved.getvalue().encode("utf-8-sig"))
    assert [(row.cells["id"], row.cells["user_name"]) for row in found] == rows


def test_rows_keep_their_lines_their_zeros_and_unknown_columns(tmp_path):
    content = b'login\n,LOGIN,id,Note,\n0,ann,007,"two\nlines"\n\n,LOGIN,id,Note\n1, bo\n'
    assert read(tmp_path, content) == [
        Row(3, {"user_name": "ann", "id": "007", "Note": "two\nlines"}),
        Row(7, {"user_name": "bo", "id": "", "Note": ""}),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "lacks the columns"),
        (b"Title\nid;name\n1;a", r"lacks the columns \['user_name'\], and has \['id', 'name'\]"),
        (b"login,User name\na,b", "'login' and 'User name' both give"),
        (b"id,login,\n1,a,b", "line 2: it has more values"),
        (b'id,login\n1,"a\n2,b\n', "line 2: .* quotation marks"),
        ("id,login\n1,é".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
