class UsageError(ValueError):
    """The request cannot be done. The message names the cause and the fix."""


class MachineError(RuntimeError):
    """jbench or the machine failed. It says nothing of the submission, so pay no reward for it."""
