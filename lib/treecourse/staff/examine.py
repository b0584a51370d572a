"""Grade stored submissions, several at once, and tell whether a grade is still current."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cached_property
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Self

from nbformat import NotebookNode

from treecourse.staff import ipynb
from treecourse.staff.exam import Test, tests_of
from treecourse.staff.master import Master
from treecourse.staff.origin import Origin
from treecourse.staff.rebuild import rebuild
from treecourse.staff.run import run
from treecourse.staff.sandbox.host import Host


class Examiner:
    """The student's code runs in the hosts' processes, so threads are enough for the rest."""

    def __init__(self, master: Master, new_host: Callable[[], Host], jobs: int) -> None:
        self._master, self._new_host, self._jobs = master, new_host, jobs
        self.host = new_host()  # now, so that a system with no isolation is found out at once
        self._hosts, self._idle = [self.host], SimpleQueue[Host]()
        self._idle.put(self.host)
        self._pool = ThreadPoolExecutor(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for host in self._hosts:
            host.interrupt()
        self._pool.shutdown(cancel_futures=True)
        for host in self._hosts:
            host.close()

    @cached_property
    def tests(self) -> dict[str, Test]:
        return tests_of(self._master.blank, self._master.course.secret)

    def examine(self, students: Iterable[str]) -> Iterator[tuple[str, Future[NotebookNode]]]:
        """As each one ends. Only a few are under way, so memory does not grow with the class."""
        queue, running = iter(students), dict[Future[NotebookNode], str]()
        while True:
            for student in islice(queue, 2 * self._jobs - len(running)):
                running[self._pool.submit(self._examine, student)] = student
            if not running:
                return
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(finished), finished

    def _examine(self, student: str) -> NotebookNode:
        master = self._master
        submission = ipynb.read(master.course.submitted(student, master.name))
        origin = Origin.read(master.course, student, master.name)
        try:
            host = self._idle.get_nowait()
        except Empty:
            self._hosts.append(host := self._new_host())
        try:
            notebook = run(rebuild(submission, master.blank), self.tests, host)
        finally:
            self._idle.put(host)
        notebook.metadata.treecourse.doubts += origin.doubts
        notebook.metadata.treecourse.update(fingerprints(master, submission, origin))
        return notebook


def fingerprints(master: Master, submission: NotebookNode, origin: Origin) -> dict[str, str]:
    """Of the work, of the tests, and of all else that bears on the result."""
    parts = {
        "work": [(cell["cell_type"], cell["source"]) for cell in submission.cells],
        "tests": [master.course.secret, *master.checksums.values()],
        "rest": [
            master.given,
            origin.doubts,
            [cell["attachments"] for cell in submission.cells if "attachments" in cell],
        ],
    }
    return {
        name: hashlib.sha256(json.dumps(part).encode()).hexdigest() for name, part in parts.items()
    }
