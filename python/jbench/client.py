import asyncio
import base64
import re
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, Unpack, cast

from .messages import (
    Attempt,
    Catalogue,
    DrawsOptions,
    Grade,
    GradeOptions,
    Profile,
    Prompt,
    PromptOptions,
    SourceOptions,
)
from .server import SHARED, Server

Source = str | bytes | None


class _Sender:
    def __init__(self, server: Server | None = None) -> None:
        """Without a server, it uses the one that the whole process shares."""
        self._server = server

    @property
    def server(self) -> Server:
        return self._server or SHARED

    def _send(self, op: str, fields: Mapping[str, object]) -> Future[Any]:
        request = {
            re.sub("_(.)", lambda match: match[1].upper(), name): value
            for name, value in fields.items()
            if value is not None
        }
        if isinstance(source := request.get("source"), bytes):
            is_module = request.setdefault("language", "wasm" if source[:4] == b"\0asm" else "as") == "wasm"
            request["source"] = (base64.b64encode(source) if is_module else source).decode(errors="replace")
        return self.server.send({"op": op, **request})


class Client(_Sender):
    """Each call waits for its answer, from any thread. A bad submission is a verdict, never an exception."""

    def call(self, op: str, fields: Mapping[str, object]) -> Any:
        """Any operation, by its name."""
        future = self._send(op, fields)
        try:
            return future.result()
        finally:
            future.cancel()

    def tasks(self) -> Catalogue:
        """The fixed tasks and the families."""
        return cast(Catalogue, self.call("tasks", {}))

    def draws(self, family: str | None = None, **options: Unpack[DrawsOptions]) -> list[str]:
        """Names of draws: by default one small one for training. Without a family, all take turns."""
        return cast(list[str], self.call("draws", {"family": family, **options})["draws"])

    def prompt(self, task: str, **options: Unpack[PromptOptions]) -> Prompt:
        """What to show a model. A draw that is new here is made and certified."""
        return cast(Prompt, self.call("prompt", {"task": task, **options}))

    def grade(self, task: str, source: Source = None, **options: Unpack[GradeOptions]) -> Grade:
        """Scores a source, and proves it unless `quick`."""
        return cast(Grade, self.call("grade", {"task": task, "source": source, **options}))

    def profile(
        self,
        task: str,
        source: Source = None,
        only_class: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> Profile:
        """Where a source's cost goes."""
        return cast(
            Profile, self.call("profile", {"task": task, "source": source, "class": only_class, **options})
        )

    def try_input(
        self, task: str, source: Source = None, *, input: str, **options: Unpack[SourceOptions]
    ) -> Attempt:
        """Runs a source on one input."""
        return cast(Attempt, self.call("try", {"task": task, "source": source, "input": input, **options}))


class AsyncClient(_Sender):
    """`Client` for asyncio. Cancelling a call stops the server's work on it."""

    async def call(self, op: str, fields: Mapping[str, object]) -> Any:
        return await asyncio.wrap_future(self._send(op, fields))

    async def tasks(self) -> Catalogue:
        return cast(Catalogue, await self.call("tasks", {}))

    async def draws(self, family: str | None = None, **options: Unpack[DrawsOptions]) -> list[str]:
        return cast(list[str], (await self.call("draws", {"family": family, **options}))["draws"])

    async def prompt(self, task: str, **options: Unpack[PromptOptions]) -> Prompt:
        return cast(Prompt, await self.call("prompt", {"task": task, **options}))

    async def grade(self, task: str, source: Source = None, **options: Unpack[GradeOptions]) -> Grade:
        return cast(Grade, await self.call("grade", {"task": task, "source": source, **options}))

    async def profile(
        self,
        task: str,
        source: Source = None,
        only_class: str | None = None,
        **options: Unpack[SourceOptions],
    ) -> Profile:
        fields = {"task": task, "source": source, "class": only_class, **options}
        return cast(Profile, await self.call("profile", fields))

    async def try_input(
        self, task: str, source: Source = None, *, input: str, **options: Unpack[SourceOptions]
    ) -> Attempt:
        return cast(
            Attempt, await self.call("try", {"task": task, "source": source, "input": input, **options})
        )
