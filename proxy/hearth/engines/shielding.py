"""Keeping an engine from reading words of the query as commands of its own."""

import re


def shield(text: str, commands: re.Pattern[str], mark: str) -> str:
    """Put `mark` round each word that is a command, and change nothing else."""
    words, in_phrase = [], False
    for word in text.split(" "):
        if commands.fullmatch(word):
            # Commands are found inside a quoted phrase too, where a double quote would end it.
            quote = "'" if in_phrase else mark
            words.append(f"{quote}{word}{quote}")
        else:
            words.append(word)
        in_phrase ^= word.count('"') % 2 == 1
    return " ".join(words)
