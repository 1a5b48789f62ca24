"""Options are named as in Python. Answers are the server's JSON, with its names."""

from typing import Any, Literal, NotRequired, TypedDict

Language = Literal["as", "wat", "c", "rust", "wasm"]
Start = Literal["given", "plain"]
Verdict = Literal["proven", "screened", "wrong", "rejected", "undecided"]


class Edit(TypedDict):
    """Replaces `old`, which must occur exactly once."""

    old: str
    new: str


# An action has exactly one of these. `profile` is True, or part of the name of a class of the workload.
Action = TypedDict(
    "Action", {"source": str, "edit": Edit, "profile": bool | str, "try": str | int}, total=False
)


class DrawsOptions(TypedDict, total=False):
    size: Literal["small", "medium", "large"]
    split: Literal["train", "test"]
    count: int
    first: int


class PromptOptions(TypedDict, total=False):
    language: Language | None
    start: Start | None


class SourceOptions(TypedDict, total=False):
    base: str | None
    edit: Edit | None
    language: Language | None
    time_limit: float | None


class GradeOptions(SourceOptions, total=False):
    quick: bool
    tier: int
    start_score: float


class Catalogue(TypedDict):
    tasks: list[dict[str, Any]]
    families: list[dict[str, Any]]


class _OfTask(TypedDict):
    task: str
    taskVersion: int
    taskDigest: str
    sourceId: str | None


class Prompt(_OfTask):
    text: str
    source: str
    language: Language
    startScore: float


class Grade(_OfTask):
    verdict: Verdict
    score: float | None
    cost: float | None
    givenCost: float
    inputsChecked: int | None
    moduleSha256: str | None
    reward: float
    gain: float
    feedback: str
    bytes: NotRequired[dict[str, int]]
    method: NotRequired[str]
    counterexample: NotRequired[dict[str, Any]]
    reason: NotRequired[str]
    tier: NotRequired[int]
    nextTier: NotRequired[int]
    timedOut: NotRequired[bool]


class Profile(_OfTask):
    """A source with no score has a `verdict`, and no breakdown."""

    feedback: str
    score: float | None
    cost: float | None
    verdict: NotRequired[Verdict]
    lines: NotRequired[list[dict[str, Any]]]
    functions: NotRequired[list[dict[str, Any]]]
    groups: NotRequired[list[dict[str, Any]]]
    classes: NotRequired[list[dict[str, Any]]]
    branches: NotRequired[list[dict[str, Any]]]


class Attempt(TypedDict):
    """A source that cannot run has a `verdict`, and no result."""

    feedback: str
    sourceId: str | None
    cost: float | None
    verdict: NotRequired[Verdict]
    right: NotRequired[bool]
    input: NotRequired[str]
    expected: NotRequired[str]
    actual: NotRequired[str]


class Info(TypedDict):
    """`source` is what the next edit applies to. `gain` is the sum of the episode's rewards."""

    task: str
    language: Language
    turn: int
    source: str
    start_score: float
    best_score: float
    best_source: str
    gain: float
    grade: NotRequired[Grade]
    profile: NotRequired[Profile]
    attempt: NotRequired[Attempt]
    error: NotRequired[str]
