"""The exceptions. A readable recording that cannot be measured raises none: it has a status."""

from typing import ClassVar


class Error(Exception):
    """The base of FoodTrack's exceptions."""

    status: ClassVar[str] = "internal_error"
    """The name that the command's JSON gives it."""


class BadInputError(Error, ValueError):
    """An argument, an option or an input file cannot be used."""

    status = "bad_input"


class ModelUnavailableError(Error, OSError):
    """Weights are missing or damaged, and could not be downloaded."""

    status = "model_unavailable"


class WriteError(Error, OSError):
    """An output could not be written."""

    status = "write_failed"


class InternalError(Error, RuntimeError):
    """A fault of FoodTrack or of a dependency."""


# "cancelled" is absent, since Python cancels by raising, and gets its own exception back.
BY_STATUS = {
    error.status: error
    for error in (BadInputError, ModelUnavailableError, WriteError, InternalError)
}
