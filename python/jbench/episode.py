"""The rules of an episode, apart from how requests reach the server."""

from collections.abc import Mapping
from typing import Any

from .errors import UsageError
from .messages import Action, Info, Prompt

Step = tuple[str, float, bool, bool, Info]
Request = tuple[str, dict[str, object]]

ACTIONS = '{"source": text}, {"edit": {"old": text, "new": text}}, {"profile": True} or {"try": input}'


class Mistake(Exception):
    """The policy's own, which costs it a turn and is told as feedback."""


def _edited(source: str, old: str, new: str) -> str:
    at = source.find(old)
    if at < 0:
        raise Mistake('The edit\'s "old" is not in the source. Copy it exactly, with its spaces.')
    if at != source.rfind(old):
        raise Mistake('The edit\'s "old" is in the source more than once. Add some of the text around it.')
    return source.replace(old, new)


class Episode:
    """It keeps its own source, so nothing is lost with a server. Only an answered step changes it."""

    def __init__(self, task: str, prompt: Prompt, max_turns: int | None) -> None:
        source, score = prompt["source"], prompt["startScore"]
        self.prompt = f"{prompt['text']}\n## The starting solution\n\n```\n{source.rstrip()}\n```\n"
        self._max_turns = max_turns
        self._state = Info(
            task=task,
            language=prompt["language"],
            turn=0,
            source=source,
            start_score=score,
            best_score=score,
            best_source=source,
            gain=0.0,
        )

    def info(self) -> Info:
        return self._state.copy()

    @property
    def is_over(self) -> bool:
        return self._max_turns is not None and self._state["turn"] >= self._max_turns

    def request_for(self, action: Action) -> Request:
        state = self._state
        fields: dict[str, object] = {
            "task": state["task"],
            "language": state["language"],
            "source": state["source"],
        }
        grading = {**fields, "start_score": state["start_score"]}
        match list(action.items()) if isinstance(action, Mapping) else None:
            case [("source", str(source))]:
                return "grade", {**grading, "source": source}
            case [("edit", {"old": str(old), "new": str(new)})]:
                return "grade", {**grading, "source": _edited(state["source"], old, new)}
            case [("profile", part)]:
                return "profile", {**fields, "class": part if part and isinstance(part, str) else None}
            case [("try", str(value) | int(value) | float(value) | {"input": str(value)})]:
                return "try", {**fields, "input": str(value)}
        raise UsageError(f"{action!r:.200} is no action. Give one of {ACTIONS}.")

    def after_answer(self, op: str, answer: Any, source: Any) -> Step:
        state, reward = self._state, 0.0
        state["source"] = source
        if op == "grade" and answer["verdict"] == "proven" and answer["score"] > state["best_score"]:
            reward = float(answer["score"] - state["best_score"])
            state.update({"best_score": answer["score"], "best_source": source, "gain": answer["gain"]})
        return self._step(answer["feedback"], reward, {"attempt" if op == "try" else op: answer})

    def after_mistake(self, mistake: Exception) -> Step:
        return self._step(str(mistake), 0.0, {"error": str(mistake)})

    def _step(self, feedback: str, reward: float, details: Any) -> Step:
        self._state["turn"] += 1
        info = self.info()
        info.update(details)
        # No score is known to be the best, so an episode is only ever cut short.
        return feedback, reward, False, self.is_over, info
