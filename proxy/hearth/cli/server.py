"""Handing work to the server if one is running, which spares a command from loading the model."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlencode

from hearth.cli.opening import passphrase_of
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.running import running_port
from hearth.store import pairings
from hearth.store.keys import open_database

_TIMEOUT_SECONDS = 60


class RunningServer:
    def __init__(self, port: int) -> None:
        self._port = port
        self._headers = {"Content-Type": "application/json"}

    @classmethod
    def find(cls) -> "RunningServer | None":
        """None unless the profile's server is up, unlocked and ready."""
        folders = Folders.of_user()
        if (port := running_port(folders)) is None:
            return None
        server = cls(port)
        try:
            server.get("/healthz")
        except HearthError:
            return None
        with closing(open_database(folders, passphrase_of(folders))) as db:
            server._headers["Authorization"] = f"Bearer {pairings.script_token(db)}"
        return server

    def get(self, path: str, **fields: object) -> dict[str, Any]:
        return self._call("GET", f"{path}?{urlencode(fields, errors='replace')}", None)

    def post(self, path: str, **fields: object) -> dict[str, Any]:
        return self._call("POST", path, json.dumps(fields))

    def _call(self, method: str, path: str, body: str | None) -> dict[str, Any]:
        """The answer's JSON; for a redirect, its target under "redirect"."""
        try:
            with closing(HTTPConnection("127.0.0.1", self._port, _TIMEOUT_SECONDS)) as connection:
                connection.request(method, path, body, self._headers)
                reply = connection.getresponse()
                if target := reply.getheader("Location"):
                    return {"redirect": target}
                answer: dict[str, Any] = json.load(reply)
        except (OSError, HTTPException, ValueError):
            raise HearthError("The running Hearth did not answer; try again.") from None
        if reply.status != 200:
            raise HearthError(answer.get("error", "The running Hearth is not ready."))
        return answer
