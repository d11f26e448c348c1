"""Failures that the server reports in a response's status."""

NO_COLLECTION, NOT_LOADED, NO_INDEX, INVALID, SEGCORE, UNEXPECTED = 100, 101, 700, 1100, 2000, 65535
NOT_READY, RATE_LIMIT = 1, 8


class Refusal(Exception):
    def __init__(self, reason, code=INVALID):
        super().__init__(reason)
        self.code = code


def require(condition, reason, code=INVALID):
    if not condition:
        raise Refusal(reason, code)


def modelled(condition, feature):
    """Fail loudly where Milvus may succeed, since a quiet guess would mislead a test."""
    require(condition, f"the double does not model {feature}", UNEXPECTED)
