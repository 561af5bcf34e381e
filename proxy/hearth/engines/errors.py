"""The ways in which an engine fails, kept apart because each has its own remedy."""

from enum import StrEnum

from hearth.errors import HearthError


class Failure(StrEnum):
    BLOCKED = "blocked"
    RATE_LIMITED = "rate limited"
    BAD_KEY = "bad key"
    OUT_OF_CREDIT = "out of credit"
    LAYOUT_CHANGED = "layout changed"
    NETWORK = "network error"
    TIMEOUT = "timeout"
    UNSUPPORTED = "unsupported"
    MISCONFIGURED = "misconfigured"
    UNAVAILABLE = "unavailable"


_ADVICE = {
    Failure.BLOCKED: "The engine took Hearth for a robot; use another, or search there directly.",
    Failure.RATE_LIMITED: "The engine has had too many requests; wait, or use another.",
    Failure.BAD_KEY: "The engine did not accept the API key; enter it again in the settings.",
    Failure.OUT_OF_CREDIT: "Your account at the engine has no credit; add some, or use another.",
    Failure.LAYOUT_CHANGED: "The engine's reply was not understood; use another, or update Hearth.",
    Failure.NETWORK: "The engine could not be reached; check the network.",
    Failure.TIMEOUT: "The engine did not answer in time; try again, or use another.",
    Failure.UNSUPPORTED: "The engine does not accept this query or these filters; change them.",
    Failure.MISCONFIGURED: "No search is served at the engine's address; check it in the settings.",
    Failure.UNAVAILABLE: "The engine reports an internal error; try later, or use another.",
}


class EngineError(HearthError):
    """Says what the user can do. Never quotes the engine, whose words may hold query or key."""

    def __init__(self, kind: Failure, message: str = "", *, retry_after: int | None = None) -> None:
        super().__init__(message or _ADVICE[kind])
        self.kind = kind
        self.retry_after = retry_after  # seconds, where the engine said
