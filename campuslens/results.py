"""One page's results for one visitor, each computed by a job and kept for the settings that gave it."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from campuslens.jobs import Job, Pool
from engine.progress import silent

if TYPE_CHECKING:
    from engine.study import Work

_KEPT_A_STEP = 3
_PATIENCE_SECONDS = 0.7


class Unfinished(Exception):
    """A result is not there yet. `job` is running or stopped, or None if nobody has asked for the work."""

    def __init__(self, work: Work, job: Job | None = None) -> None:
        super().__init__(work.step)
        self.work, self.job = work, job


def _result(work: Work, job_of: Callable[[Work], Job | None]) -> Any:
    """An instant step needs no job."""
    if work.doing is None:
        return work.prepare()(silent, {})
    job = job_of(work)
    if not (job and job.ended.is_set()):
        raise Unfinished(work, job)
    return job.result()


class _Entry(NamedTuple):
    checksums: frozenset[str]
    job: Job


class Results:
    """A study's runner. A page never computes: it gets a result, or `Unfinished` while the job goes on.

    `wanted` names the steps to start although they wait for a request.
    """

    def __init__(self, pool: Pool, visitor: object) -> None:
        self._pool, self._visitor = pool, visitor
        self._steps: dict[str, dict[str, _Entry]] = {}
        self._lock = Lock()
        self.wanted: set[str] = set()

    def result(self, work: Work) -> Any:
        return _result(work, self._awaited)

    def known(self, work: Work) -> Any:
        job = self.job_of(work)
        return job.result() if job and job.ended.is_set() and not job.has_failed else None

    def job_of(self, work: Work) -> Job | None:
        with self._lock:
            entries = self._steps.get(work.step, {})
            if work.key not in entries:
                return None
            entries[work.key] = entries.pop(work.key)  # the latest used is the last to go
            return entries[work.key].job

    def active(self) -> list[Job]:
        with self._lock:
            return [each.job for entries in self._steps.values() for each in entries.values() if each.job.is_active]

    def keep_only(self, checksums: Collection[str]) -> None:
        """Stop and forget whatever comes from any other file."""
        with self._lock:
            for step, entries in list(self._steps.items()):
                for key in [key for key, entry in entries.items() if not entry.checksums.issubset(checksums)]:
                    entries.pop(key).job.stop()
                if not entries:
                    del self._steps[step]

    def _awaited(self, work: Work) -> Job:
        """The job, started if need be. A quick one is waited for, which spares the page a second run."""
        job = self.job_of(work) or self._start(work)
        if job.is_active:
            job.ended.wait(job.started_at + _PATIENCE_SECONDS - time.monotonic())
        return job

    def _start(self, work: Work) -> Job:
        if work.on_request and work.step not in self.wanted:
            raise Unfinished(work)
        compute = work.prepare()
        with self._lock:
            self.wanted.discard(work.step)
            entries = self._steps.setdefault(work.step, {})
            if work.key not in entries:  # an overtaken run of the page may have got here first
                self._make_room(entries, work)
                entries[work.key] = _Entry(work.checksums, Job(self._pool, self._visitor, work.doing or "", compute))
            return entries[work.key].job

    def _make_room(self, entries: dict[str, _Entry], work: Work) -> None:
        """Work for settings that have since changed is given up; if it was asked for, it can go on later."""
        for key in [key for key, entry in entries.items() if entry.job.is_active]:
            (entries[key] if work.on_request else entries.pop(key)).job.stop()
        while len(entries) >= _KEPT_A_STEP:
            del entries[next(iter(entries))]


class OnlyKnown(NamedTuple):
    """A runner for reports, which hold what has been computed and start nothing."""

    results: Results

    def result(self, work: Work) -> Any:
        return _result(work, self.results.job_of)

    def known(self, work: Work) -> Any:
        return self.results.known(work)
