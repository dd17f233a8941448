"""Work that runs beside the pages: a bounded pool that visitors take turns in, with progress and stopping."""

import copy
import os
import time
from collections import Counter
from collections.abc import Callable
from threading import Condition, Event, Thread
from typing import Any

from engine.errors import InputError

_TURN_SECONDS = 0.5


class _Halt(Exception):
    """Raised inside a job's progress callback to end its work."""


class Pool:
    """At most `size` jobs run at once, and one visitor never takes the last place.

    A job whose turn is over queues again when it next reports progress, so a long job cannot starve a short one.
    """

    def __init__(self, size: int = max(3, os.cpu_count() or 1)) -> None:
        self._size = size
        self._changed = Condition()
        self._queue: list[Job] = []
        self._running: set[Job] = set()

    @property
    def has_queue(self) -> bool:
        return bool(self._queue)

    def enter(self, job: "Job") -> None:
        """Wait until the job may run, or is stopped."""
        with self._changed:
            self._running.discard(job)
            self._queue.append(job)
            self._changed.notify_all()
            self._changed.wait_for(lambda: job.is_stopped or self._next() is job)
            self._queue.remove(job)
            if not job.is_stopped:
                self._running.add(job)
            self._changed.notify_all()

    def leave(self, job: "Job") -> None:
        with self._changed:
            self._running.discard(job)
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def is_running(self, job: "Job") -> bool:
        return job in self._running

    def _next(self) -> "Job | None":
        """The first in the queue, among those whose visitor has the fewest running."""
        if len(self._running) >= self._size:
            return None
        held = Counter(job.visitor for job in self._running)
        allowed = [job for job in self._queue if held[job.visitor] < max(1, self._size - 1)]
        return min(allowed, key=lambda job: held[job.visitor], default=None)


class Job:
    """One computation. If it is stopped, `finished` keeps what it had done, and it may go on from there."""

    def __init__(self, pool: Pool, visitor: object, doing: str, compute: Callable[..., Any]) -> None:
        self.visitor, self.doing = visitor, doing
        self.share, self.detail = 0.0, ""
        self.finished: dict[Any, Any] = {}
        self.is_stopped = False
        self.ended = Event()
        self.started_at = time.monotonic()
        self._turn_began: float | None = None
        self._pool, self._compute = pool, compute
        self._result: Any = None
        self._error: Exception | None = None
        self._thread: Thread | None = None
        self.go_on()

    @property
    def is_active(self) -> bool:
        return not (self.is_stopped or self.ended.is_set())

    @property
    def is_waiting(self) -> bool:
        """Whether it has had no place in the pool yet, or none for longer than taking turns explains."""
        is_overdue = self._turn_began is None or time.monotonic() > self._turn_began + 5 * _TURN_SECONDS
        return self.is_active and is_overdue and not self._pool.is_running(self)

    @property
    def has_failed(self) -> bool:
        return self._error is not None

    def result(self) -> Any:
        if isinstance(self._error, InputError):
            raise copy.copy(self._error)  # a copy, lest the one that is kept gather the page's frames
        if self._error:
            raise self._error
        return self._result

    def stop(self) -> None:
        self.is_stopped = not self.ended.is_set()
        self._pool.wake()

    def go_on(self) -> None:
        self.is_stopped = False
        self._thread = Thread(target=self._run, args=(self._thread,), name="job", daemon=True)
        self._thread.start()

    def _run(self, earlier: Thread | None) -> None:
        if earlier:
            earlier.join()  # it may not have noticed the stop, and then finishes the work itself
        if self.ended.is_set():
            return
        try:
            self._take_turn()
            self._result = self._compute(self._report, self.finished)
        except _Halt:
            return
        except InputError as error:
            self._error = copy.copy(error)  # without the traceback, which holds the data
        except Exception as error:
            self._error = error
        finally:
            self._pool.leave(self)
        del self._compute
        self.ended.set()

    def _take_turn(self) -> None:
        self._pool.enter(self)
        self._turn_began = time.monotonic()
        if not self._pool.is_running(self):
            raise _Halt

    def _report(self, share: float, detail: str) -> None:
        self.share, self.detail = min(max(share, 0.0), 1.0), detail
        if self.is_stopped:
            raise _Halt
        if self._pool.has_queue and time.monotonic() > (self._turn_began or 0) + _TURN_SECONDS:
            self._take_turn()
