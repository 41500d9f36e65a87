"""Questions answered in worker processes, so that heavy odds never stall a server's play."""

import asyncio
import pickle
import queue as queues
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from boxcars import errors
from boxcars.campaign.campaign import Campaign
from boxcars.campaign.request import Request
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.workers.limits import creation_flags, limit_this_process
from boxcars.errors import BoxcarsError, Refusal, TooLarge
from boxcars.kit.play.report import Report
from boxcars.odds import progress

T = TypeVar("T")
Shape = Callable[[Report], Any]
Where = Path | Callable[[Rulebook], Campaign] | None
"""A campaign's file, something that a worker can call to make a campaign, or no campaign."""


Asked = Request | list[Request]


def _as_it_is(report: Report) -> Report:
    return report


class _Worker:
    """One process, started on first use and again after it is killed."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, path: Where, request: Asked, shape: Shape, seconds: float) -> Any:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                # -P keeps the current folder's files from being imported.
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=creation_flags(),
            )
        process = self._process
        assert process.stdin is not None and process.stdout is not None
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            pickle.dump((self._rulebook.files(), path, request, shape, seconds), process.stdin)
            process.stdin.flush()
            kind, answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise errors.TooSlow(
                f"That is more than can be worked out here in {seconds:g} seconds. "
                "Ask for less, or ask at a terminal."
            ) from None
        finally:
            deadline.cancel()
        if kind is None:
            return answer
        error = getattr(errors, kind)(*answer[0])
        vars(error).update(answer[1])
        raise error

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()


class QuestionPool:
    """Runs `Campaign.ask`, at most `workers` at once, with at most `queue` more waiting."""

    def __init__(
        self, rulebook: Rulebook, *, workers: int = 2, seconds: float = 20, queue: int = 16
    ) -> None:
        self._seconds = seconds
        self._closed = False
        self._places = threading.Semaphore(workers + queue)
        self._threads = ThreadPoolExecutor(workers, "pool")
        self._workers = [_Worker(rulebook) for _ in range(workers)]
        # Last in, first out: the process that is already warm answers.
        self._idle = queues.LifoQueue[_Worker]()
        for worker in self._workers:
            self._idle.put(worker)

    async def ask(self, path: Where, request: Request) -> Report:
        """Ask of the campaign at `path` or, with None, of no campaign."""
        return await self.ask_as(_as_it_is, path, request)

    async def ask_as(self, shape: Callable[[Report], T], path: Where, request: Request) -> T:
        """As `ask`, but the worker also draws or encodes the report, which can be as slow.

        `shape` must be a function at the top level of a module.
        """
        answer: T = await self._queued(path, request, shape)
        return answer

    async def ask_each(
        self, shape: Callable[[Report], T], path: Where, requests: list[Request]
    ) -> list[T | None]:
        """As `ask_as`, for many small questions at once. One that is refused gets None."""
        answers: list[T | None] = await self._queued(path, requests, shape)
        return answers

    async def _queued(self, path: Where, request: Asked, shape: Shape) -> Any:
        self._require_open()
        if not self._places.acquire(blocking=False):
            raise TooLarge("Too many odds are being worked out just now. Try again in a moment.")
        work = self._threads.submit(self._ask, path, request, shape)
        work.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(work)

    def _ask(self, path: Where, request: Asked, shape: Shape) -> Any:
        self._require_open()
        worker = self._idle.get()
        try:
            return worker.ask(path, request, shape, self._seconds)
        finally:
            self._idle.put(worker)

    def _require_open(self) -> None:
        if self._closed:
            raise Refusal("boxcars is stopping. Ask again once it is back.")

    def close(self) -> None:
        """Questions that are under way or waiting are refused."""
        self._closed = True
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.stop()


def _unless_refused(campaign: Campaign, request: Request, shape: Shape) -> Any:
    with suppress(BoxcarsError):
        return shape(campaign.ask(request))
    return None


def _answer(
    files: list[Path], path: Where, request: Asked, shape: Shape, seconds: float
) -> tuple[str | None, Any]:
    """None and the answer, or the kind of error with the parts of its message and any place."""
    try:
        rulebook = Rulebook(files)
        if callable(path):
            campaign = path(rulebook)
        elif path:
            campaign = Campaign.open(path, rulebook=rulebook)
        else:
            campaign = Campaign.none(rulebook=rulebook)
        # Half is spare, as a worker has low priority on a machine that is busy with play.
        with campaign, progress.within(seconds / 2):
            if isinstance(request, list):
                return None, [_unless_refused(campaign, one, shape) for one in request]
            return None, shape(campaign.ask(request))
    except BoxcarsError as error:
        kind = next(one for one in type(error).__mro__ if one.__module__ == errors.__name__)
        place = {name: one for name, one in vars(error).items() if isinstance(one, int | str)}
        return kind.__name__, (error.args, place)


def _work() -> None:
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # A rule's stray print must not end up among the answers.
    limit_this_process()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(*pickle.load(questions)), answers)
            answers.flush()


if __name__ == "__main__":
    _work()
