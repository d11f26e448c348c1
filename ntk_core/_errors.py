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
        HistoryError                HISTORY_INVALID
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

    __module__ = "ntk_core"

    code: ClassVar[str]
    stored: tuple[str, ...] = ()
    """After a failed write, the ids that were stored."""
    unconfirmed: tuple[str, ...] = ()
    """After a failed write, the ids that were sent to Milvus and never acknowledged."""

    def __init_subclass__(cls) -> None:
        if (
            cls.__module__ == "ntk_core._errors"
        ):  # so that a traceback shows the name that users import
            cls.__module__ = "ntk_core"


class InputError(NTKError, ValueError, TypeError):
    """The caller can fix this by changing an argument."""


class MissingSubjectError(InputError):
    """A read was made without a `Subject`."""

    code = "MISSING_SUBJECT"


class SubjectConflictError(InputError):
    """A view, a keyword and a config name different subjects."""

    code = "SUBJECT_CONFLICT"


class MissingPermissionsError(InputError):
    """A chunk does not say who may read it, and the store has no defaults for it."""

    code = "MISSING_PERMISSIONS"


class InvalidPermissionsError(InputError):
    """A permission has a bad value, or would be stored and not enforced."""

    code = "PERMISSIONS_INVALID"


class ForbiddenError(InputError):
    """A view tried to widen itself or touch another's chunk, or a write crossed tenants."""

    code = "FORBIDDEN"


class NotFoundError(InputError):
    """A change matched no chunk, or a collection that is needed does not exist."""

    code = "NOT_FOUND"


class ConfigMismatchError(InputError):
    """The collection remembers other settings than the store was opened with."""

    code = "CONFIG_MISMATCH"


class OptionError(InputError):
    """An option is unknown, or has a bad value."""

    code = "OPTION_INVALID"


class ChunkError(InputError):
    """A chunk has a bad id, text or metadata value, or an id was given twice."""

    code = "CHUNK_INVALID"


class FilterError(InputError):
    """A filter is malformed, reads permissions, or would select every chunk by mistake."""

    code = "FILTER_INVALID"


class ChainError(InputError):
    """A rerank chain is malformed, or cannot run on this collection. The message names the step."""

    code = "CHAIN_INVALID"


class UnknownColumnError(InputError):
    """A chain or a sort reads something that is not a declared field."""

    code = "UNKNOWN_COLUMN"


class SortError(InputError):
    """The sort of a `find_and_rerank` command is malformed."""

    code = "SORT_CLAUSE_INVALID"


class MissingHybridValueError(InputError):
    """A `$hybrid` sort has nothing for its vector search."""

    code = "MISSING_HYBRID_SORT_VALUE"


class LimitError(InputError):
    """An input is past one of the limits that the manual lists."""

    code = "LIMIT_EXCEEDED"


class HistoryError(InputError):
    """A conversation holds a message that cannot be checked, so the turn was stopped."""

    code = "HISTORY_INVALID"


class AuthorizerError(NTKError):
    """The authorizer raised or gave a malformed answer, so nothing was returned."""

    code = "AUTHORIZER_FAILED"


class AuditError(NTKError):
    """The audit hook raised. A read returned nothing; a change has been made."""

    code = "AUDIT_FAILED"


class EmbeddingError(NTKError):
    """The embedding model raised, or gave vectors that cannot be stored."""

    code = "EMBEDDING_FAILED"


class ModelError(NTKError):
    """A reranking model raised, or gave scores that cannot be used."""

    code = "MODEL_FAILED"


class MilvusError(NTKError):
    """Milvus is down, slow or refused; or a Lite folder is locked, read-only or full."""

    code = "MILVUS_FAILED"


class MissingExtraError(NTKError, ImportError):
    """An optional dependency is not installed. The message has the command."""

    code = "MISSING_EXTRA"


class ShortResultsWarning(UserWarning):
    """A search ran out of candidates before it had filled the page."""

    __module__ = "ntk_core"


class InsignificantGainWarning(UserWarning):
    """A trained reranker did no better than its baseline, or not by more than chance would."""

    __module__ = "ntk_core"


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
def wrap_errors(kind: type[NTKError], culprit: str) -> Iterator[None]:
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
