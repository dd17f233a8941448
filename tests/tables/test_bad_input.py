"""Whatever a file holds, the only error is `InputError`; past a limit it comes quickly, in little memory."""

import gzip
import io
import re
import struct
import subprocess
import sys
import tomllib
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, exams, judge, library, limits
from engine.swarm import SignedNetwork
from engine.tables import read_table
from tests.support import FILES, ROOT, file, need, sample
from tests.tables.builders import marks, ods, xls
from tests.tables.test_reading import workbook

LOADERS = [read_table, judge.load_submissions, library.load_loans, exams.prepare, SignedNetwork.from_edges]
ORIGINALS = [path.read_bytes() for path in sorted(FILES.glob("*/*.*"))] + [b"source,target,sign\na,b,1\nb,c,-\n"]
ORIGINALS += [path.read_bytes() for path in sorted(FILES.glob("faults/networks/*"))]
ORIGINALS += [build({"A": marks(range(6)), "B": marks(range(6, 9))}).getvalue() for build in (xls, ods)]
AWKWARD = [
    "",
    "NA",
    "0",
    "-1",
    "1e999",
    "3.4E+17",
    "2024-13-45",
    "31/12/2024",
    "99999999999999999999",
    "AC",
    "é",
    '"',
    "1,5",
]
HEADERS = [
    "user",
    "problem",
    "time",
    "verdict",
    "reader",
    "book",
    "title",
    "score",
    "source",
    "target",
    "sign",
    "",
    "x",
]


def load_with_all(data):
    for load in LOADERS:
        with suppress(InputError):
            assert load(file(data)) is not None


@settings(max_examples=100)
@given(
    st.sampled_from(ORIGINALS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4)), max_size=4),
)
def test_damaged_files(data, damages):
    for share, length, patch in damages:
        at = int(share * len(data))
        data = data[:at] + patch + data[at + length :]
    load_with_all(data)


@settings(max_examples=100)
@given(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=6), st.data())
def test_awkward_tables(headers, data):
    rows = data.draw(
        st.lists(st.lists(st.sampled_from(AWKWARD), min_size=len(headers), max_size=len(headers)), max_size=7)
    )
    load_with_all("\n".join(";".join(row) for row in [headers, *rows]))


@pytest.mark.parametrize(
    ("load", "name", "kind"),
    [
        (judge.load_submissions, "loans", "loans"),
        (judge.load_submissions, "scores", "marks"),
        (library.load_loans, "submissions", "log"),
        (exams.prepare, "submissions", "log"),
        (exams.prepare, "clubs", "network"),
        (SignedNetwork.from_edges, "loans", "loans"),
    ],
)
def test_the_right_file_for_the_wrong_study_is_named(load, name, kind):
    with pytest.raises(InputError, match="It looks like") as refused:
        load(sample(name))
    assert refused.value.kind == kind


def far_cell():
    return workbook(Marks=((0, 0), [["a", "b"], [1, 2], *[[]] * 900_000, [None] * 16_000 + ["x"]]))


def far_cell_in_binary_workbook():
    """Records for a row and for a cell with a number, which is all that is looked at before the refusal."""
    records = struct.pack("<BBI", 0, 4, 900_000) + struct.pack("<BBIId", 5, 16, 16_000, 0, 1.0)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as book:
        book.writestr("xl/worksheets/sheet1.bin", records)
    return output.getvalue()


FAR_ROWS = [["a", "b"], [1, 2], *[[]] * 65_000, [None] * 255 + ["x"]]
OVER_LIMITS = {
    "once unpacked": lambda: gzip.compress(b"0" * 10**7) * 500,
    "rows": lambda: b"a,b\n" + b"1,2\n" * (limits.ROWS.most + 100),
    "columns": lambda: b"a," * 100_000 + b"\n" + b"1," * 100_000,
    "cells in a table": lambda: b"a," * 4_000 + b"\n" + b"1,1\n" * 1_000_000,
    "levels of nesting": lambda: b"[" * 100_000,
    "cells in a workbook (xlsx)": far_cell,
    "cells in a workbook (xlsb)": far_cell_in_binary_workbook,
    "cells in a workbook (xls)": lambda: xls({f"S{number}": FAR_ROWS for number in range(12)}).getvalue(),
    "cells in a workbook (ods)": lambda: ods({"A": FAR_ROWS[:2]}, far=(90_000, 1_000)).getvalue(),
}


def test_past_a_limit_the_refusal_fits_in_two_gigabytes(tmp_path):
    need(sys.platform == "linux", "capping memory needs Linux")
    for number, build in enumerate(OVER_LIMITS.values()):
        (tmp_path / str(number)).write_bytes(build())
    script = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
from engine import InputError, tables
for number in range({len(OVER_LIMITS)}):
    try:
        print(tables.read_table(f"{tmp_path}/{{number}}").shape)
    except InputError as error:
        print(error)
"""
    lines = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    for limit, line in zip(OVER_LIMITS, lines.splitlines(), strict=True):
        assert re.search(f"limit of .*{limit.partition(' (')[0]}", line)


def test_the_uploader_and_the_docs_state_the_same_limits():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["maxUploadSize"] == limits.FILE_MEGABYTES.most
    docs = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    for limit in (each for each in vars(limits).values() if isinstance(each, limits.Limit)):
        most, what = re.search(r"limit of (\S+) ([^.]+)", limit.refusal).groups()
        assert f"| {most} | {what} |" in docs
