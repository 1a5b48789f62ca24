"""A typed client of `jbench serve`, and an environment for training. docs/training.md is its manual."""

from .client import AsyncClient, Client
from .env import AsyncEnv, Env
from .errors import MachineError, UsageError
from .messages import Action, Attempt, Catalogue, Edit, Grade, Info, Profile, Prompt
from .server import Server

__all__ = [
    "Action",
    "AsyncClient",
    "AsyncEnv",
    "Attempt",
    "Catalogue",
    "Client",
    "Edit",
    "Env",
    "Grade",
    "Info",
    "MachineError",
    "Profile",
    "Prompt",
    "Server",
    "UsageError",
    "draws",
]

draws = Client().draws
