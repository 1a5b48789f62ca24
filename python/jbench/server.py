import atexit
import contextlib
import itertools
import json
import os
import subprocess
import threading
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass
from queue import SimpleQueue
from typing import IO, Any, Self, cast

from .errors import MachineError, UsageError
from .locate import HOW_TO_INSTALL, find_command

# Every request can safely be repeated. One that was under way at two deaths may be their cause.
MOST_SENDINGS = 2
BAD_REQUEST = 2


@dataclass
class _Request:
    line: bytes
    future: Future[Any]
    sendings: int = 0


def _line(message: Mapping[str, object]) -> bytes:
    try:
        return json.dumps(message, allow_nan=False).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise UsageError(f"A request holds only text and finite numbers: {error}.") from None


def _settle(future: Future[Any], outcome: object) -> None:
    # It may have been cancelled a moment ago.
    with contextlib.suppress(InvalidStateError):
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)


class _Process:
    """One life of `jbench serve`. A thread does the writing, so that a full pipe never blocks a caller."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            # In a session of its own, so that Ctrl-C stops only the request that was waited for.
            self.popen = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True)
        except OSError as error:
            raise MachineError(f"{command[0]} did not start: {error.strerror}. {HOW_TO_INSTALL}") from None
        self.input, self.output = cast(IO[bytes], self.popen.stdin), cast(IO[bytes], self.popen.stdout)
        self.outbox: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._write, daemon=True).start()

    def _write(self) -> None:
        # A broken pipe is a death, which the reader deals with.
        with self.input, contextlib.suppress(OSError):
            for line in iter(self.outbox.get, None):
                rest = memoryview(line)
                while rest:
                    rest = rest[self.input.write(rest) :]

    def end(self) -> int:
        self.outbox.put(None)
        self.popen.terminate()
        return self.popen.wait()


class Server:
    """One `jbench serve` for all threads and event loops. It starts when needed, and again if it dies.

    `command` is the words that run jbench. `flags` are those of `jbench serve`, such as ["--threads", "8"].
    """

    def __init__(self, command: Sequence[str] | None = None, flags: Sequence[str] = ()) -> None:
        if isinstance(command, str) or isinstance(flags, str):
            raise UsageError('Give `command` and `flags` as lists of words, such as ["--threads", "8"].')
        self._command, self._flags = command, flags
        self._ids = itertools.count()
        self._start_afresh()
        _servers.add(self)

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._process: _Process | None = None
        self._unanswered: dict[int, _Request] = {}

    @property
    def pid(self) -> int | None:
        """That of the process, while there is one."""
        process = self._process
        return process.popen.pid if process else None

    def send(self, request: Mapping[str, object]) -> Future[Any]:
        """Sends a request, without an id. Cancelling the future stops the server's work on it."""
        number = next(self._ids)
        sent = _Request(_line({"id": number, **request}), Future())
        with self._lock:
            self._post(sent)
            self._unanswered[number] = sent
        sent.future.add_done_callback(lambda _: self._withdraw(number))
        return sent.future

    def close(self) -> None:
        """Ends the process. Requests under way fail, and a later one starts it again."""
        with self._lock:
            process, unanswered = self._process, self._unanswered
            self._process, self._unanswered = None, {}
        if process:
            process.end()
        for request in unanswered.values():
            _settle(request.future, MachineError("The server was closed before it answered."))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _post(self, request: _Request) -> None:
        if self._process is None:
            self._process = _Process([*(self._command or find_command()), "serve", *self._flags])
            threading.Thread(target=self._read, args=(self._process,), daemon=True).start()
        request.sendings += 1
        self._process.outbox.put(request.line)

    def _withdraw(self, number: int) -> None:
        with self._lock:
            if self._unanswered.pop(number, None) and self._process:
                self._process.outbox.put(_line({"id": number, "cancel": True}))

    def _read(self, process: _Process) -> None:
        rest, cause = bytearray(), ""
        try:
            with process.output:
                while chunk := process.output.read(1 << 16):
                    rest += chunk
                    if b"\n" in chunk:
                        *lines, rest = rest.split(b"\n")
                        for line in lines:
                            self._deliver(json.loads(line))
        except (ValueError, KeyError, TypeError, AttributeError):
            cause = "printed something that is no answer"
        status = process.end()
        self._recover(process, cause or f"ended with status {status}")

    def _deliver(self, answer: dict[str, Any]) -> None:
        with self._lock:
            request = self._unanswered.pop(answer.pop("id"), None)
        if request is None:
            return
        outcome: object = answer
        if error := answer.get("error"):
            outcome = (UsageError if answer.get("exitCode") == BAD_REQUEST else MachineError)(error)
            if "Unrecognized key" in error and '"op"' in error:
                outcome = MachineError(f"This jbench is too old for the Python package. {HOW_TO_INSTALL}")
        _settle(request.future, outcome)

    def _recover(self, process: _Process, cause: str) -> None:
        failed: list[tuple[_Request, MachineError]] = []
        with self._lock:
            if self._process is not process:
                return
            self._process = None
            for number, request in list(self._unanswered.items()):
                try:
                    if request.sendings >= MOST_SENDINGS:
                        raise MachineError(
                            f"`jbench serve` failed twice, and {cause}. See its standard error."
                        )
                    self._post(request)
                except MachineError as error:
                    failed.append((self._unanswered.pop(number), error))
        for request, failure in failed:
            _settle(request.future, failure)

    def _leave_to_parent(self) -> None:
        """A forked child has the pipes but not the threads, so it needs a process of its own."""
        if self._process:
            self._process.input.close()
            self._process.output.close()
        self._start_afresh()


_servers: weakref.WeakSet[Server] = weakref.WeakSet()
SHARED = Server()


@atexit.register
def _close_all() -> None:
    for server in list(_servers):
        server.close()


def _after_fork() -> None:
    for server in _servers:
        server._leave_to_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
