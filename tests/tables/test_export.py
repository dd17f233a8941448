import io
import zipfile

import pandas as pd

from engine.tables import open_table, to_csv, to_workbook
from tests.support import file

TABLE = pd.DataFrame(
    {
        "学号": ["110101199003070011", "007", None],
        "=header": ["=1+1", "@SUM(A1)", "http://localhost/"],
        "score": [-1.5, 2, None],
    }
)


def test_a_workbook_keeps_ids_and_holds_no_formula_or_link():
    data = to_workbook(TABLE)
    read = pd.read_excel(io.BytesIO(data), engine="calamine", dtype={"学号": "str"})
    pd.testing.assert_frame_equal(read, TABLE)
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"hyperlink" not in sheet


def test_csv_is_marked_as_utf8_and_its_text_cannot_run():
    assert to_csv(TABLE).decode().splitlines()[:3] == [
        "\ufeff学号,'=header,score",
        "110101199003070011,'=1+1,-1.5",
        "007,'@SUM(A1),2.0",
    ]


def test_both_downloads_read_back_to_the_same_ids():
    frame = pd.DataFrame({"user": ["@alice", "'@alice", "-x-", "+86", "=)", "o'neil", "①"], "@rank": list("1234567")})
    for write in (to_csv, to_workbook):
        assert open_table(file(write(frame))).cells.equals(frame)


def test_apostrophes_in_other_files_stay():
    assert open_table(file("user,n\n'@a,1\n@b,2\n", "utf-8-sig")).cells["user"].tolist() == ["'@a", "@b"]
