"""A short text that changes whenever a value does."""

import hashlib


def short_digest(value: object) -> str:
    """Returns a hash of the value's `repr`. Reports store it, so the method must not change."""
    return hashlib.sha256(repr(value).encode("utf-8", "replace")).hexdigest()[:16]
