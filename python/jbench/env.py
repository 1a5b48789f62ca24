from collections.abc import Mapping
from typing import Self

from .client import AsyncClient, Client
from .episode import Episode, Mistake, Request, Step
from .errors import UsageError
from .messages import Action, Info, Language, Start
from .server import Server


class _Env:
    def __init__(
        self,
        task: str,
        *,
        language: Language | None = None,
        start: Start | None = None,
        max_turns: int | None = None,
        time_limit: float | None = None,
        tier: int = 1,
        server: Server | None = None,
    ) -> None:
        """`time_limit` is in seconds a step. Without a `server`, all environments share one."""
        if max_turns is not None and max_turns < 1:
            raise UsageError("Give `max_turns` as a whole number from 1 up, or None.")
        if time_limit is not None and not 0 < time_limit <= 2_000_000:
            raise UsageError("Give `time_limit` as seconds above 0 and up to 2,000,000, or None.")
        self.task = task
        self._start = {"language": language, "start": start}
        self._max_turns, self._time_limit, self._tier, self._server = max_turns, time_limit, tier, server
        self._episode: Episode | None = None

    def close(self) -> None:
        """Ends the episode. The server stays, for other environments."""
        self._episode = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _opening(self, options: Mapping[str, str] | None) -> Request:
        self.close()
        self.task = (options or {}).get("task", self.task)
        return "prompt", {"task": self.task, **self._start}

    def _running(self) -> Episode:
        if self._episode is None or self._episode.is_over:
            raise UsageError("No episode is under way. Call reset() first.")
        return self._episode

    def _request_for(self, action: Action) -> Request:
        op, fields = self._running().request_for(action)
        return op, {**fields, "time_limit": self._time_limit, "tier": self._tier if op == "grade" else None}


def _blame(op: str, error: UsageError) -> Exception:
    """The policy chooses an input or a class. A grade that is refused is the trainer's to mend."""
    return error if op == "grade" else Mistake(error)


class Env(_Env):
    """One task as an environment, in the manner of Gymnasium.

    The reward of a step is the rise in the best proven score, so an episode's rewards add up to its gain.
    A failure of the machine raises MachineError, and leaves the episode as it was.
    """

    def reset(self, *, seed: int | None = None, options: Mapping[str, str] | None = None) -> tuple[str, Info]:
        """Gives (prompt, info). `options={"task": name}` changes the task. `seed` has no effect."""
        prompt = Client(self._server).call(*self._opening(options))
        self._episode = Episode(self.task, prompt, self._max_turns)
        return self._episode.prompt, self._episode.info()

    def step(self, action: Action) -> Step:
        """Gives (feedback, reward, terminated, truncated, info)."""
        episode = self._running()
        try:
            op, fields = self._request_for(action)
            try:
                return episode.after_answer(op, Client(self._server).call(op, fields), fields["source"])
            except UsageError as error:
                raise _blame(op, error) from None
        except Mistake as mistake:
            return episode.after_mistake(mistake)


class AsyncEnv(_Env):
    """`Env` for asyncio."""

    async def reset(
        self, *, seed: int | None = None, options: Mapping[str, str] | None = None
    ) -> tuple[str, Info]:
        prompt = await AsyncClient(self._server).call(*self._opening(options))
        self._episode = Episode(self.task, prompt, self._max_turns)
        return self._episode.prompt, self._episode.info()

    async def step(self, action: Action) -> Step:
        episode = self._running()
        try:
            op, fields = self._request_for(action)
            try:
                return episode.after_answer(
                    op, await AsyncClient(self._server).call(op, fields), fields["source"]
                )
            except UsageError as error:
                raise _blame(op, error) from None
        except Mistake as mistake:
            return episode.after_mistake(mistake)
