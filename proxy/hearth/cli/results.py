"""Printing a search. It works from the JSON, which a running server and the command both give."""

import textwrap
from typing import Any

from hearth.cli.history import show_pages
from hearth.cli.output import echo, styled

Json = dict[str, Any]

_WIDTH = 92


def show_results(answer: Json, count: int) -> None:
    _show_sent(answer)
    _show_extras(answer)
    if answer["history"]:
        echo(styled("\nFrom your history", bold=True))
        show_pages(answer["history"])
    labels = {engine["engine"]: engine["label"] for engine in answer["asked"] if engine["answered"]}
    for result in answer["results"][:count]:
        _show_result(result)
        if len(labels) > 1:
            finders = ", ".join(labels[name] for name in result["engines"])
            echo(styled(f"    Found by {finders}", dim=True))
    if answer["suggestions"]:
        echo(styled("\nRelated searches: ", bold=True), "; ".join(answer["suggestions"]))


def show_images(answer: Json, count: int) -> None:
    for result in answer["results"][:count]:
        echo("\n  ".join([result["title"], result["img_src"] or result["url"], *result["why"]]))
    _show_sent(answer)


def _show_sent(answer: Json) -> None:
    for engine in answer["asked"]:
        sent = " and ".join(f"“{text}”" for text in engine["sent"])
        echo(styled(f"Sent to {engine['label']}: {sent or 'nothing'}.", dim=True))
    if withheld := answer["disclosure"]["withheld"]:
        echo(styled(f"No hint: {withheld}.", dim=True))


def _show_extras(answer: Json) -> None:
    if answer["corrections"]:
        echo(styled("\nDid you mean: ", bold=True), "; ".join(answer["corrections"]))
    for instant in answer["answers"]:
        echo(styled("\nAnswer", bold=True))
        _show_text(instant["answer"], max_lines=6)
        _show_address(instant["url"])
    for box in answer["infoboxes"]:
        echo(styled(f"\n{box['infobox']}", bold=True))
        _show_text(box["content"], max_lines=4)
        for fact in box["attributes"]:
            _show_text(f"{fact['label']}: {fact['value']}", max_lines=1)
        _show_address(box["id"])


def _show_result(result: Json) -> None:
    moved = result["engine_rank"] - result["rank"]
    arrow = f"  {'↑' if moved > 0 else '↓'}{abs(moved)}" if moved else ""
    arrow = "  found by the hint" if result["hinted"] else arrow
    echo(f"\n{result['rank']:>2}. ", styled(result["title"], bold=True), arrow)
    _show_address(result["url"])
    day = (result["publishedDate"] or "").partition("T")[0]
    _show_text(" · ".join(filter(None, [day, result["content"]])), max_lines=2)
    for reason in result["why"]:
        echo(styled(f"    {reason}", fg="yellow"))
    if result["note"]:
        echo(styled(f"    Your note: {result['note']}", fg="yellow"))
    for remark in result["circles"]:
        said = [remark["rating"] and f"{remark['rating']} of 5", remark["note"]]
        echo(styled(f"    {remark['circle']}: {' · '.join(filter(None, said))}", fg="yellow"))


def _show_text(text: str, max_lines: int) -> None:
    for line in textwrap.wrap(text, _WIDTH, max_lines=max_lines, placeholder=" …"):
        echo(f"    {line}")


def _show_address(url: str | None) -> None:
    if url:
        echo(styled(f"    {url}", fg="cyan"))
