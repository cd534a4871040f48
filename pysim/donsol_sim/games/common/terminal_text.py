"""Text that both terminal games lay out alike."""

import textwrap

from rich.text import Text


def message_lines(message: str, width: int) -> list[Text]:
    """At least two, so that what is under them keeps still."""
    lines = [line for part in message.split("\n") for line in textwrap.wrap(part, width)]
    return [*map(Text, lines), *[Text()] * (2 - len(lines))]
