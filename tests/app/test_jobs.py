"""The pool, and results that are computed in it. Events set the order of things, so nothing here is timed."""

from threading import Event

import pytest

from campuslens import jobs
from campuslens.jobs import Job, Pool
from campuslens.results import Results, Unfinished
from engine import InputError
from engine.study import Work


class Held:
    """Work that goes on until it is released. Unless it `reports`, it cannot be stopped or made to queue."""

    def __init__(self, reports=False):
        self.began, self.release, self.left, self.starts, self.reports = Event(), Event(), Event(), 0, reports

    def __call__(self, progress, finished):
        self.starts += 1
        finished[self.starts] = "kept"
        self.began.set()
        try:
            while not self.release.wait(0.005):
                if self.reports:
                    progress(0.5, "working")
        finally:
            self.left.set()
        return dict(finished)


def start(pool, visitor, work):
    job = Job(pool, visitor, "doing", work)
    assert work.began.wait(30)
    return job


def test_the_pool_is_bounded_and_one_visitor_never_takes_the_last_place():
    pool, works = Pool(3), [Held() for _ in range(5)]
    for work in works[:2]:
        start(pool, "a", work)
    greedy = Job(pool, "a", "doing", works[2])
    start(pool, "b", works[3])
    late = Job(pool, "c", "doing", works[4])
    assert not works[2].began.wait(0.1)
    assert (greedy.is_waiting, late.is_waiting) == (True, True)
    works[0].release.set()
    assert works[4].began.wait(30)  # ahead of the visitor who has one running
    assert greedy.is_waiting
    for work in works:
        work.release.set()
    assert greedy.ended.wait(30)


def test_long_jobs_take_turns_with_a_short_one(monkeypatch):
    monkeypatch.setattr(jobs, "_TURN_SECONDS", 0.01)
    pool, works = Pool(2), [Held(reports=True) for _ in range(2)]
    long_jobs = [start(pool, visitor, work) for visitor, work in enumerate(works)]
    assert Job(pool, "c", "doing", lambda progress, finished: 7).ended.wait(30)
    for work, job in zip(works, long_jobs, strict=True):
        work.release.set()
        assert job.ended.wait(30)
        assert work.starts == 1


@pytest.mark.parametrize(("reports", "kept"), [(True, [1, 2]), (False, [1])])
def test_a_stopped_job_goes_on_from_what_it_had_finished(reports, kept):
    work = Held(reports)
    job = start(Pool(2), "a", work)
    job.stop()
    assert work.left.wait(30 if reports else 0.05) == reports
    job.go_on()
    work.release.set()
    assert job.ended.wait(30)
    assert list(job.result()) == kept


def work_of(compute, key="key", on_request=False):
    return Work("step", key, frozenset(["file"]), "doing", on_request, lambda: compute)


def test_asking_again_does_not_start_again_but_other_settings_end_it():
    results, first = Results(Pool(2), "a"), Held(reports=True)
    for _ in range(3):
        with pytest.raises(Unfinished):
            results.result(work_of(first))
    assert first.starts == 1
    assert results.result(work_of(lambda progress, finished: 7, "other")) == 7
    assert first.left.wait(30)


def test_long_work_waits_to_be_asked_for_and_goes_with_its_file():
    results, work = Results(Pool(2), "a"), work_of(lambda progress, finished: 7, on_request=True)
    with pytest.raises(Unfinished):
        results.result(work)
    results.wanted.add("step")
    assert results.result(work) == 7
    results.keep_only(["another file"])
    assert results.known(work) is None


def test_an_error_is_kept_with_its_culprit():
    def fail(progress, finished):
        raise InputError("No.", culprit=("bands", "hours"))

    results = Results(Pool(2), "a")
    for _ in range(2):
        with pytest.raises(InputError, match="No") as raised:
            results.result(work_of(fail))
        assert raised.value.culprit == ("bands", "hours")
