import json

import pandas as pd
import pytest

from engine import InputError, judge
from tests.support import FILES, expected, file


@pytest.mark.parametrize("path", sorted((FILES / "submissions").iterdir()), ids=lambda path: path.name)
def test_each_export_gives_the_expected_solves(path):
    log, wanted = judge.load_submissions(path), expected("submissions")
    if path.suffix == ".json":
        wanted["problem"] = wanted["problem"].map({"1001": "100A", "1002": "100B", "1003": "100C"})
    assert log.assign(time=log["time"].dt.floor("s")).astype(str).equals(wanted)


def test_every_row_is_used_or_counted():
    read = judge.read_submissions(FILES / "submissions" / "hustoj.csv")
    assert read.reading.system == "HUSTOJ"
    assert read.reading.set_aside == {
        "test runs": 1,
        "submissions that were not accepted": 3,
        "later solves of the same problem": 1,
    }
    assert len(read.frame) + 5 == read.reading.rows


DMOJ = [
    {"user": "a", "problem": problem, "date": "2024-03-01T09:05:00+00:00", "time": 0.1, "status": "D", "result": result}
    for problem, result in [("p", "AC"), ("q", "WA")]
]
OTHER_SYSTEMS = {
    "Hydro": f"uid,pid,judgeAt,status,contest\na,p,2024-03-01 09:05,1,\n"
    f"a,q,2024-03-02,2,\na,r,2024-03-02,1,{'0' * 23}1\n",
    "DOMjudge": "teamid,probid,submittime,result,valid\na,p,1709283900.0,correct,1\na,q,1709283999.5,correct,0\n",
    "DMOJ": json.dumps({"data": {"objects": DMOJ}}),
    "unknown headers": "Login,Exercise,Handed in,Judged as,Time\na,p,2024-03-01 09:05,Accepted,15\n"
    "a,q,2024-03-02,Wrong,9\n",
    "date and time apart": "user,problem,date,time\na,p,2024-03-01,09:05\n",
}


@pytest.mark.parametrize("system", OTHER_SYSTEMS)
def test_other_systems(system):
    log = judge.load_submissions(file(OTHER_SYSTEMS[system]))
    assert log.to_numpy().tolist() == [["a", "p", pd.Timestamp("2024-03-01 09:05")]]


def test_a_number_alone_never_means_accepted():
    text = "user,problem,status\na,p,4\na,q,0\nb,p,4\nb,q,-4\n"
    with pytest.raises(InputError, match=r"“4” \(2\), “0” \(1\)") as asked:
        judge.load_submissions(file(text))
    assert asked.value.question.option == "accepted"
    assert judge.load_submissions(file(text), accepted=[4])["problem"].tolist() == ["p", "p"]


def test_without_time_or_verdict_all_rows_are_solves_in_file_order():
    read = judge.read_submissions(file("who did it,what\nb,q\na,p\n"), user="Who did it", problem="what")
    assert read.frame["user"].tolist() == ["b", "a"]
    assert len(read.reading.notes) == 2


def test_equal_times_keep_file_order():
    log = judge.load_submissions(pd.DataFrame({"user": 1, "problem": list("zyxw"), "time": [2, 1, 1, 1]}))
    assert log["problem"].tolist() == list("yxwz")
