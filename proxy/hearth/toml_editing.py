"""Changing a TOML file's text so that its owner's comments and layout survive."""

import tomllib
from collections.abc import Mapping, Sequence

import tomlkit


def with_value(text: str, section: str, key: str, value: object) -> str:
    """None removes the key."""
    document = tomlkit.parse(text)
    if value is not None:
        document.setdefault(section, tomlkit.table())[key] = value
    elif key in document.get(section, ()):
        del document[section][key]
    return tomlkit.dumps(document)


def with_tables(text: str, name: str, tables: Sequence[Mapping[str, str]]) -> str:
    """Replace the `[[name]]` tables. One that stays takes its comments along to its new place."""
    top, *blocks = _blocks(text)
    inline = tomlkit.parse(top)
    inline.pop(name, None)
    written = {block: tomllib.loads(block).get(name) for block in blocks}
    listed = [
        next((block for block in blocks if written[block] == [table]), None)
        or tomlkit.dumps({name: [table]})
        for table in tables
    ]
    others = [block for block in blocks if written[block] is None]
    place = next((n for n, block in enumerate(blocks) if written[block] is not None), len(blocks))
    parts = [tomlkit.dumps(inline), *others[:place], *listed, *others[place:]]
    return "\n".join(part.strip("\n") + "\n" for part in parts if part.strip())


def _blocks(text: str) -> list[str]:
    """What precedes the first table, then each table with the comments right above it.

    tomlkit would give those comments to the table before.
    """
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        if line.lstrip().startswith("["):
            above = []
            while blocks[-1] and blocks[-1][-1].lstrip().startswith("#"):
                above.append(blocks[-1].pop())
            blocks.append(above[::-1])
        blocks[-1].append(line)
    return ["\n".join(lines) for lines in blocks]
