"""The errors that users are meant to read. Each message names the cause and the way out."""


class BoxcarsError(Exception):
    """Something asked of boxcars could not be done. Nothing was changed."""


class Refusal(BoxcarsError):
    """A rule forbids the move, or the input makes no sense."""


class NotAllowed(Refusal):
    """The move is legal, but not for the person who asked."""


class WrongDice(Refusal):
    """The real dice given are too few, too many, or show a face that they cannot."""


class TooLarge(Refusal):
    """The work is past a stated limit."""


class StorageError(BoxcarsError):
    """A file could not be read or written."""


class RuleError(BoxcarsError):
    """A rule's own code is missing or crashed."""
