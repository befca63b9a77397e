"""What the package raises and warns of."""


class Error(Exception):
    """A failure to compile or to run. Its text is the located message of the command line."""

    status: int
    """As the exit status: 1 if it ran and failed, 2 if it was rejected, 3 if it cannot run here."""

    exceeds_limit: bool
    """Whether the cause is a launch that is too large for the device."""

    def __init__(self, message: str, status: int, exceeds_limit: bool = False) -> None:
        super().__init__(message, status, exceeds_limit)
        self.status, self.exceeds_limit = status, exceeds_limit

    def __str__(self) -> str:
        return str(self.args[0])


class ArgumentError(Error, TypeError, ValueError):
    """The arguments of a call do not fit its function. Nothing has run."""


class UnknownNameError(Error, KeyError):
    """A program has nothing of this name that can be called."""


class CompileWarning(UserWarning):
    """A warning of the compiler's."""
