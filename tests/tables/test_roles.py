import pytest

from engine import InputError
from engine.tables import open_table
from engine.tables.kinds import kind_of
from engine.tables.roles import event_times, recognise
from engine.tables.systems import system_of
from tests.support import FILES, fault, file, sample

LOG = open_table(file("who is it,problem,time\nann,A,25/03/2031\nbob,B,01/04/2031\n"))
PROMPTS = {"user": "Student", "problem": "Problem", "time": "Time"}


def recognised(table=LOG, **named):
    summaries = {"time": lambda header: f"by {header}"}
    return recognise(table, dict.fromkeys(PROMPTS) | named, ("user", "problem"), prompts=PROMPTS, summaries=summaries)


def test_a_missing_role_is_asked_for_and_every_role_is_then_a_decision():
    with pytest.raises(InputError) as asked:
        recognised()
    question = asked.value.question
    decisions = {each.question.option: each for each in recognised(**{question.option: question.likeliest}).decisions}
    assert [decisions[role].value for role in PROMPTS] == ["who is it", "problem", "time"]
    assert [role for role in PROMPTS if "" in decisions[role].question.choices] == ["time"]
    assert (decisions["time"].summary, decisions["header_row"].value) == ("by time", 1)


def test_a_named_column_that_is_absent_is_blamed_on_its_option():
    with pytest.raises(InputError) as refused:
        recognised(user="login")
    assert refused.value.culprit == ("user",)


def test_the_order_of_dates_is_a_decision_where_it_applies():
    reading = recognised(user="who is it")
    event_times(LOG, reading, None)
    assert reading.decisions[-1].value == "day-first"
    with pytest.raises(InputError) as refused:
        event_times(LOG, recognised(user="who is it", time=""), "day-first")
    assert refused.value.culprit == ("date_order",)


def test_kinds_of_table():
    kinds = [kind_of(open_table(sample(name))) for name in ("submissions", "loans", "clubs", "scores", "survey")]
    assert kinds == ["log", "loans", "network", "marks", None]
    assert kind_of(open_table(fault("loans/koha-patrons.csv"))) is None


def test_a_system_needs_its_values_as_well_as_its_headers():
    assert system_of(open_table(FILES / "submissions" / "qingdao.csv"))["name"].startswith("QingdaoU")
    assert not system_of(open_table(fault("logs/zero-is-wrong.csv")))
