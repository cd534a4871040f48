"""The opening comment and the `.byte` tables of the ca65 source that the build generates."""

HEADING = "; Made by the build. Change the art, the music or the text, not this file."


def byte_table(label: str, data: bytes) -> str:
    rows = (data[start : start + 32] for start in range(0, len(data), 32))
    return "\n".join([f"{label}:", *("    .byte " + ",".join(map(str, row)) for row in rows)])
