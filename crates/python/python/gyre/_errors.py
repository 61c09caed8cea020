"""The exceptions that gyre raises."""


class Error(Exception):
    """Anything that gyre refuses or can't do. It prints as the `gyre` command prints it.

    The attributes are those of its first error, if it has several.
    """

    __module__ = "gyre"

    message: str = ""
    """The cause, without its place and its notes."""
    file: str | None = None
    """The name of the source, unless the error has no place."""
    line: int | None = None
    """The line, from 1."""
    column: int | None = None
    """The column, from 1."""


class ArgumentError(Error, TypeError, ValueError):
    """An argument or an option has the wrong type, shape or value."""

    __module__ = "gyre"


class Mistake(Error):
    """A running program has done something that is undefined, such as a load out of bounds."""

    __module__ = "gyre"

    kind: str = ""
    """Its class, such as `out_of_bounds`."""


class InternalError(Error):
    """A bug in gyre. The arrays of the call that has met it may be lost."""

    __module__ = "gyre"
