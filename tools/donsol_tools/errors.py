"""The one exception that stands for a mistake outside this program."""


class DonsolError(Exception):
    """Bad input or a missing program. The message is complete and is written for the user."""


class CheckFailed(DonsolError):
    """The input was understood, and the program in it is at fault."""
