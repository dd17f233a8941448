import csv
import gzip
import io
import json

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.tables import open_table, read_table
from tests.support import FILES, file

CLEAN = "student id,town,score\n007,Köln,72.5\nNA,Málaga,48\n123456789012345678,Orléans,60\n"
ROWS = [["007", "Köln", 72.5], ["NA", "Málaga", 48], ["123456789012345678", "Orléans", 60]]
HEADER, *LINES = CLEAN.splitlines()


def workbook(**sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        for name, (corner, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return output.getvalue()


RECORDS = [dict(zip(HEADER.split(","), row, strict=True)) for row in ROWS]
FORMS = {
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows code page": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaces after separators": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "Marks, spring term\n\n" + CLEAN,
    "export details": "Exported by,the registry\nDate,2024-03-01\n\n" + CLEAN,
    "group names": "Who,,Result\n" + CLEAN,
    "units row": "\n".join([HEADER, "-,-,(%)", *LINES]),
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "total row": CLEAN + "Total,,180.5\n",
    "total row, labelled in another column": CLEAN + ",合计,180.5\n",
    "repeated header": "\n".join([HEADER, LINES[0], HEADER, *LINES[1:]]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "percentages": CLEAN.replace("72.5", "72.5 %").replace("48\n", "48%\n"),
    "full-width digits": CLEAN.replace("48", "４８"),
    "JSON reply": json.dumps({"status": "OK", "data": {"objects": RECORDS}}),
    "JSON lines": "\n".join(map(json.dumps, RECORDS)),
    "JSON columns": pd.DataFrame(RECORDS).to_json(),
    "later sheet, away from A1": workbook(
        Notes=((0, 0), [["See the next sheet"]]), Marks=((3, 2), [HEADER.split(","), *ROWS])
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_table(form):
    table = read_table(file(FORMS[form]))
    assert list(table.columns) == ["student id", "town", "score"]
    assert table.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"), [("学号,专业,成绩\n01,计算机,80\n", "gb18030"), ("學號,專業,成績\n01,資訊工程,80\n", "big5")]
)
def test_chinese_encodings(text, encoding):
    assert read_table(file(text, encoding)).equals(read_table(file(text)))


@pytest.mark.parametrize("header", ["证件号,条码号,借书日期", "证件号,条码号", "题号,账号", "题名,读者"])
def test_a_header_may_be_the_only_chinese_in_a_file(header):
    text = header + "\n" + ",".join(["R1", "B22", "2031-03-01"][: header.count(",") + 1])
    assert list(read_table(file(text, "gb18030"))) == header.split(",")


def test_rows_that_are_set_aside_are_counted():
    table = open_table(FILES / "grades" / "chinese-workbook.xlsx")
    assert (table.sheet, table.header_row) == ("成绩", 3)
    assert {reason.id: rows for reason, rows in table.unused.items()} == {"summary": 1}


def test_sheet_encoding_and_header_row_can_be_chosen():
    book = workbook(A=((0, 0), [["x", "y"], [1, 2]]), B=((0, 0), [["x", "y"], ["p", "q"], [3, 4]]))
    assert read_table(file(book), sheet="B", header_row=2).to_dict("list") == {"p": [3], "q": [4]}
    assert read_table(file("a,b\né,1\n", "cp850"), encoding="cp850")["a"][0] == "é"


def test_a_file_without_a_header_keeps_its_first_row():
    assert read_table(file("# a comment\n1 2 -1\n2 3 1\n1 3 1\n")).to_numpy().tolist() == [
        [1, 2, -1],
        [2, 3, 1],
        [1, 3, 1],
    ]


def test_a_header_in_two_tiers():
    table = read_table(file("学号,姓名,成绩,,\n,,平时,期末,总评\n01,甲,80,70,73\n02,乙,60,50,53\n"))
    assert table.iloc[0].to_dict() == {"学号": "01", "姓名": "甲", "平时": 80, "期末": 70, "总评": 73}


def test_one_column_is_not_split_at_its_spaces():
    assert read_table(file("title\nMrs Dalloway\nJane Eyre\n"))["title"].tolist() == ["Mrs Dalloway", "Jane Eyre"]


def test_numbers_may_head_columns():
    assert list(read_table(file("pupil,2021,2022\nx,1,2\ny,3,4\n")).columns) == ["pupil", "2021", "2022"]


def test_a_record_called_total_is_kept():
    assert len(read_table(file("reader,title\nA,Total\nTotal,Dune\nB,Sum\n"))) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4, "picture"),
        (FORMS["later sheet, away from A1"][:900], "cut off"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (HEADER, "no rows"),
        (CLEAN + "009,Paris, Texas,50\n", "more cells than the header"),
        (CLEAN + '009,"Paris,50\n', "never closed"),
        ('{"rows": [{"a": 1}, {"a"', "JSON is broken"),
        ("<html><table></table></html>", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_unreadable_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(file(content))


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match="nowhere"):
        read_table("nowhere.csv")


names = st.text("abcxyz张伟李 ,;\"'", min_size=1, max_size=8).map(lambda name: f"n{name}x")
student_ids = st.from_regex(r"[0-9]{1,18}|NA|None|[0-9]{4}E1", fullmatch=True)


@given(
    rows=st.lists(st.tuples(student_ids, names, st.integers(-999, 999).map(lambda n: n / 10)), min_size=2, max_size=12),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    decimal=st.sampled_from(".,"),
    title=st.booleans(),
    total=st.booleans(),
    zipped=st.booleans(),
)
def test_a_random_table_in_a_random_form_reads_back(rows, separator, encoding, quoting, decimal, title, total, zipped):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([["期末考试成绩表"], []] if title else [])
    writer.writerow(["学号", "姓名", "成绩"])
    writer.writerows([student, name, str(score).replace(".", decimal)] for student, name, score in rows)
    writer.writerows([["合计", "", "1"]] if total else [])
    data = text.getvalue().encode(encoding)
    table = read_table(file(gzip.compress(data) if zipped else data))
    assert list(table.itertuples(index=False, name=None)) == rows
