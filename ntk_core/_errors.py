"""Every error that ntk raises, with its stable code.

NTKError
    InputError                      also a ValueError and a TypeError
        MissingSubjectError         MISSING_SUBJECT
        SubjectConflictError        SUBJECT_CONFLICT
        MissingPermissionsError     MISSING_PERMISSIONS
        InvalidPermissionsError     PERMISSIONS_INVALID
        ForbiddenError              FORBIDDEN
        NotFoundError               NOT_FOUND
        ConfigMismatchError         CONFIG_MISMATCH
        OptionError                 OPTION_INVALID
        ChunkError                  CHUNK_INVALID
        FilterError                 FILTER_INVALID
        ChainError                  CHAIN_INVALID
        UnknownColumnError          UNKNOWN_COLUMN
        SortError                   SORT_CLAUSE_INVALID
        MissingHybridValueError     MISSING_HYBRID_SORT_VALUE
        LimitError                  LIMIT_EXCEEDED
    AuthorizerError                 AUTHORIZER_FAILED
    AuditError                      AUDIT_FAILED
    EmbeddingError                  EMBEDDING_FAILED
    ModelError                      MODEL_FAILED
    MilvusError                     MILVUS_FAILED
    MissingExtraError               MISSING_EXTRA, also an ImportError

None is a RuntimeError, which LlamaIndex would reword as a complaint about nested event loops.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import ClassVar


class NTKError(Exception):
    """The root of the tree. `code` is for programs; the message names the cause and the fix."""

    code: ClassVar[str]
    stored: tuple[str, ...] = ()
    """After a failed write, the ids that were stored."""
    unconfirmed: tuple[str, ...] = ()
    """After a failed write, the ids that were sent to Milvus and never acknowledged."""


class InputError(NTKError, ValueError, TypeError):
    """The caller can fix this by changing an argument."""


class MissingSubjectError(InputError):
    code = "MISSING_SUBJECT"


class SubjectConflictError(InputError):
    code = "SUBJECT_CONFLICT"


class MissingPermissionsError(InputError):
    code = "MISSING_PERMISSIONS"


class InvalidPermissionsError(InputError):
    code = "PERMISSIONS_INVALID"


class ForbiddenError(InputError):
    code = "FORBIDDEN"


class NotFoundError(InputError):
    code = "NOT_FOUND"


class ConfigMismatchError(InputError):
    code = "CONFIG_MISMATCH"


class OptionError(InputError):
    code = "OPTION_INVALID"


class ChunkError(InputError):
    code = "CHUNK_INVALID"


class FilterError(InputError):
    code = "FILTER_INVALID"


class ChainError(InputError):
    code = "CHAIN_INVALID"


class UnknownColumnError(InputError):
    code = "UNKNOWN_COLUMN"


class SortError(InputError):
    code = "SORT_CLAUSE_INVALID"


class MissingHybridValueError(InputError):
    code = "MISSING_HYBRID_SORT_VALUE"


class LimitError(InputError):
    code = "LIMIT_EXCEEDED"


class AuthorizerError(NTKError):
    code = "AUTHORIZER_FAILED"


class AuditError(NTKError):
    code = "AUDIT_FAILED"


class EmbeddingError(NTKError):
    code = "EMBEDDING_FAILED"


class ModelError(NTKError):
    code = "MODEL_FAILED"


class MilvusError(NTKError):
    code = "MILVUS_FAILED"


class MissingExtraError(NTKError, ImportError):
    code = "MISSING_EXTRA"


class ShortResultsWarning(UserWarning):
    """A search ran out of candidates before it had filled the page."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed. It comes with ntk's {extra!r} extra: in a checkout "
            f'of ntk, run  pip install ".[{extra}]"'
        ) from error


@contextmanager
def blame(kind: type[NTKError], culprit: str) -> Iterator[None]:
    """Report a failure in the user's own code as `kind`.

    Its message may quote a subject's groups or a chunk, so it is chained and not repeated.
    """
    try:
        yield
    except NTKError:
        raise
    except Exception as error:
        raise kind(f"{culprit} raised {type(error).__name__}; see the chained error.") from error


def show(value: object) -> str:
    """A value for a message: on one line, and short however large it is."""
    if value is None or isinstance(value, str | float) or (isinstance(value, int) and _fits(value)):
        text = repr(value[:200] if isinstance(value, str) else value)
        return text if len(text) <= 80 else text[:79] + "…"
    return f"a value of type {type(value).__name__}"


def _fits(number: int) -> bool:
    return number.bit_length() <= 128


def choices(wrong: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = sorted(known)
    close = get_close_matches(wrong[:80], names, n=1) if isinstance(wrong, str) else []
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names) or 'none'}."
