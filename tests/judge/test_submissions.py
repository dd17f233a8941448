import json

import pandas as pd
import pytest

from engine import InputError, judge
from tests.judge.logs import answered, csv, made_up_log, named, words
from tests.support import FILES, expected, fault, file


@pytest.mark.parametrize("path", sorted((FILES / "submissions").iterdir()), ids=lambda path: path.name)
def test_each_export_gives_the_expected_solves(path):
    log, wanted = judge.load_submissions(path), expected("submissions")
    if path.suffix == ".json":
        wanted["problem"] = wanted["problem"].map({"1001": "100A", "1002": "100B", "1003": "100C"})
    assert log.assign(time=log["time"].dt.floor("s")).astype(str).equals(wanted)


def test_every_row_is_used_or_counted():
    read = judge.read_submissions(FILES / "submissions" / "hustoj.csv")
    assert read.reading.system == "HUSTOJ"
    assert read.reading.set_aside == {"test runs": 1, "submissions that are not judged yet": 1}
    assert (~read.attempts.accepted).sum() == 2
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
    with pytest.raises(InputError, match=r"“4” \(2\), “-4” \(1\), “0” \(1\)") as asked:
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


@pytest.mark.parametrize(
    ("name", "headline", "asked"),
    [
        ("no-header.txt", "69 solves of 8 problems by 12 students", []),
        ("zero-is-wrong.csv", "69 solves of 8 problems by 12 students", ["accepted"]),
        ("two-words-for-solved.csv", "69 solves of 8 problems by 12 students", ["accepted"]),
        ("newest-first-dates-only.csv", "69 solves of 8 problems by 12 students", []),
        ("team-named-null.csv", "24 solves of 6 problems by 4 students", []),
        ("progsnap.csv", "20 solves of 7 problems by 4 students", []),
        ("scoreboard.csv", "66 solves of 5 problems by 24 students", []),
        ("qingdao-api.json", "2 solves of 1 problem by 2 students", []),
        ("hydro-two-domains.jsonl", "3 solves of 2 problems by 2 students", []),
        ("hydro-rejudged.jsonl", "3 solves of 3 problems by 1 student", []),
        ("hydro-mongoexport.csv", "1 solve of 1 problem by 1 student", []),
        ("dmoj-table.csv", "1 solve of 1 problem by 1 student", []),
        ("dmoj-page-1.json", "3 solves of 3 problems by 1 student", []),
        ("codeforces-two-replies.jsonl", "8 solves of 4 problems by 2 students", []),
        ("domjudge-joined.csv", "1 solve of 1 problem by 1 student", []),
    ],
)
def test_files_that_are_easy_to_misread(name, headline, asked):
    read, questions = answered(fault(f"logs/{name}"))
    reading = read.reading
    assert (reading.headline, questions) == (headline, asked)
    assert len(read.attempts) + sum(reading.unused.values()) == reading.rows
    ours = {each.question.option: each for each in reading.decisions if each.question.file is None}
    assert ours["accepted"].summary
    assert set(ours["accepted"].value) <= set(ours["accepted"].question.choices)
    again = judge.read_submissions(fault(f"logs/{name}"), **{option: each.value for option, each in ours.items()})
    assert again.frame.equals(read.frame)


@pytest.mark.parametrize("name", ["newest-first-dates-only.csv", "hydro-rejudged.jsonl"])
def test_solves_come_in_the_order_in_which_they_were_submitted(name):
    assert judge.load_submissions(fault(f"logs/{name}")).groupby("user")["problem"].is_monotonic_increasing.all()


def test_submissions_without_their_judgings_are_refused():
    with pytest.raises(InputError, match="judgings"):
        judge.load_submissions(fault("logs/domjudge-submission-table.csv"))


@pytest.mark.parametrize(("pages", "is_whole"), [([1], False), ([1, 3], False), ([3, 1, 2], True)])
def test_missing_pages_are_noted(pages, is_whole):
    def reply(page):
        objects = [{**DMOJ[0], "problem": f"p{page}{each}"} for each in "ab"]
        return named(
            json.dumps({"data": {"page_index": page, "has_more": page < 3, "objects": objects}}), f"{page}.json"
        )

    notes = judge.read_submissions([reply(page) for page in pages]).reading.notes
    assert any("more pages" in note for note in notes) != is_whole


LOG = made_up_log()
WHO, WHAT, WHEN = LOG["user"], LOG["problem"], LOG["time"]
KINDS = {
    "no header": (csv(False, a=WHAT, b=LOG.index, c=WHO, d=words(LOG, "正确", "答案错误"), e=WHEN), []),
    "no header, and codes": (csv(False, a=WHO, b=WHAT, c=words(LOG, 7, 2)), ["problem", "verdict", "accepted"]),
    "unknown headers": (csv(wer=WHO, was=WHAT, wie=words(LOG, "AC", "WA")), ["user", "problem"]),
    "codes under an unknown header": (csv(user=WHO, problem=WHAT, res=words(LOG, 2, 7)), ["verdict", "accepted"]),
    "HUSTOJ's headers": (csv(user_id=WHO, problem_id=WHAT, in_date=WHEN, result=words(LOG, 1, 4)), ["accepted"]),
    "Hydro's headers": (csv(uid=WHO, pid=WHAT, judgeAt=WHEN, status=words(LOG, 0, 1)), ["accepted"]),
    "a score": (csv(user=WHO, problem=WHAT, status="Success", score=words(LOG, 100, 30)), ["accepted"]),
    "a flag": (csv(user=WHO, problem=WHAT, is_correct=words(LOG, 1, 0)), []),
    "an unknown failure": (csv(user=WHO, problem=WHAT, verdict=words(LOG, "AC", "XYZ")), []),
    "contest time": (csv(team=WHO, task=WHAT, time=WHEN.dt.time, verdict=words(LOG, "Yes", "No - Wrong Answer")), []),
    "ProgSnap2": (csv(SubjectID=WHO, ProblemID=WHAT, EventType="Run.Program", Score=words(LOG, 1.0, 0.5)), []),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_likeliest_answers_give_the_true_solves(kind):
    read, questions = answered(file(KINDS[kind][0]))
    assert questions == KINDS[kind][1]
    solves = read.frame.sort_values(["user", "problem"])[["user", "problem"]]
    assert solves.to_numpy().tolist() == sorted(LOG.loc[LOG["solved"], ["user", "problem"]].to_numpy().tolist())


@pytest.mark.parametrize(("ways", "order"), [((-1, -1, -1), "newest-first"), ((1, -1, 1), "mixed")])
def test_each_page_is_turned_round_and_put_in_its_place(ways, order):
    days = LOG.assign(time=WHEN.dt.date, solved=words(LOG, "AC", "WA"))
    pages = [days[start : start + 50][::way] for start, way in zip((50, 0, 100), ways, strict=True)]
    read = judge.read_submissions([file(page.to_csv(index=False)) for page in pages])
    assert read.frame.equals(judge.load_submissions(file(days[:150].to_csv(index=False))))
    assert {each.question.option: each.value for each in read.reading.decisions}["order"] == order


def test_without_times_the_numbers_of_the_submissions_tell_the_order():
    text = "Run ID,user,problem\n9,a,r\n8,a,q\n7,a,p\n"
    assert "".join(judge.load_submissions(file(text))["problem"]) == "pqr"
    assert "".join(judge.load_submissions(file(text), order="oldest-first")["problem"]) == "rqp"


def test_ids_stay_as_written():
    log = judge.load_submissions(file("user,problem\n①,Ⅳ\n1,IV\n@al,007\n"))
    assert log[["user", "problem"]].to_numpy().tolist() == [["①", "Ⅳ"], ["1", "IV"], ["@al", "007"]]


def test_students_without_a_solve_follow_a_log_while_it_is_whole():
    first, second = (
        judge.load_submissions(file(f"user,problem,verdict\n{one},p,AC\n{two},q,AC\n{none},q,WA\n"))
        for one, two, none in ("abx", "cdy")
    )
    both = pd.concat([first, second])
    assert len(both) == 4
    for whole in (both, both.sort_values("problem"), both.assign(term=1), [first, second]):
        assert set(judge.recommend(whole)["user"]) == set("abcdxy")
    for part in (both[both["user"].isin(list("ad"))], both.query("user in ['a', 'd']"), both.iloc[[0, 3]]):
        assert set(judge.recommend(part)["user"]) == set("ad")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("progsnap.csv", {"accepted": ["AC"]}),
        ("progsnap.csv", {"accepted": ["1"], "verdict": ""}),
        ("progsnap.csv", {"user": "nobody"}),
        ("progsnap.csv", {"order": "sideways"}),
        ("progsnap.csv", {"detail_kinds": {"absent.csv": "students"}}),
        ("scoreboard.csv", {"verdict": "Score"}),
        ("scoreboard.csv", {"problem_columns": ["Z"]}),
    ],
)
def test_an_option_that_cannot_apply_names_itself(name, options):
    with pytest.raises(InputError) as refused:
        judge.read_submissions(fault(f"logs/{name}"), **options)
    assert refused.value.culprit[0] == next(iter(options))
