"""A short text that changes whenever a value does."""

import hashlib


def short_digest(value: object) -> str:
    """Reports store it, so it must stay as it is."""
    return hashlib.sha256(repr(value).encode("utf-8", "replace")).hexdigest()[:16]
