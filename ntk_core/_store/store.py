"""The part of `NTKVectorStore` that is the same in both frameworks."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from ntk_core._access.gate import owner_id, permission_keys
from ntk_core._access.labels import permissions_in
from ntk_core._access.subject import Reader, Subject, Unrestricted, agreed_subject, required_subject
from ntk_core._access.why import Verdict, why
from ntk_core._checks import chunk_id, is_many, known_keys
from ntk_core._errors import FilterError, ForbiddenError, NotFoundError, NTKError, OptionError, show
from ntk_core._flow import Flow, run, together, twins, unwrap, wait
from ntk_core._notebook.comparison import Comparison
from ntk_core._query.parse.filter import RAW_EXPRESSION
from ntk_core._store.writes import Writes

Self = TypeVar("Self", bound="BaseStore")


class BaseStore(Writes):
    """Views and administration, on top of `Reads` and `Writes`."""

    def for_subject(self: Self, subject: Subject) -> Self:
        """A cheap view that reads as this subject, and can be neither rebound nor widened."""
        return self._viewed_by(required_subject(self._scope.subject, required_subject(subject)))

    def unrestricted(self: Self) -> Self:
        """The one way to read everything, permissions included."""
        self._scope.refuse_on_view("be made unrestricted")
        return self._viewed_by(Unrestricted.READER)

    def _writing_as(self: Self, options: Mapping[str, Any], *harmless: str) -> Self:
        """A write that names a subject is a write through that subject's view."""
        if "expr" in options:
            raise FilterError(RAW_EXPRESSION)
        subject = agreed_subject(
            known_keys(options, "option", ("subject", *harmless)).get("subject")
        )
        return self.for_subject(subject) if subject else self

    def _viewed_by(self: Self, reader: Reader) -> Self:
        view = copy(self)
        view._scope = replace(self._scope, reader=reader)
        return view

    @property
    def permission_keys(self) -> frozenset[str]:
        """The metadata keys that subjects never see."""
        return permission_keys(self._scope.authorizer)

    def _get_permissions(self, ids: str | Iterable[str]) -> Flow[dict[str, dict[str, Any]]]:
        """By id, the stored permissions, with "owner" for an upload. Unknown ids are left out."""
        self._scope.refuse_on_view("read permissions")
        hits = yield from self.unrestricted()._get([] if ids is None else ids)
        return {
            hit.id: permissions_in(self._scope.authorizer, hit.metadata)
            | ({"owner": owner_id(hit.owner)} if hit.owner else {})
            for hit in hits
        }

    def _why(self, subject: Subject, id: str) -> Flow[Verdict]:
        """Why a subject can or cannot read a chunk. On the unrestricted view only."""
        self._require_unrestricted("why")
        hits = yield from self._get([chunk_id(id)])
        if not hits:
            raise NotFoundError(f"There is no chunk with the id {show(id)}.")
        return (yield from wait(why, self._scope.authorizer, required_subject(subject), hits[0]))

    def _compare(self, query: str, subjects: Iterable[Subject], **options: Any) -> Flow[Comparison]:
        """One query as each of several subjects, side by side. On the unrestricted view only."""
        self._require_unrestricted("compare")
        readers = list(subjects) if is_many(subjects) else [subjects]
        views = {required_subject(one).id: self.for_subject(one) for one in readers}  # type: ignore[arg-type]
        if len(views) < len(readers):
            raise OptionError("The subjects to compare must have different ids.")
        answers = yield from together([view._find(query, **options) for view in views.values()])
        return Comparison(zip(views, map(unwrap, answers), strict=True))

    def _close(self) -> Flow[None]:
        """Disconnect, and free a Lite folder for other processes. On a view, do nothing."""
        if self._scope.reader is None:
            yield from wait(self._scope.collection.connection.close)

    get_permissions, aget_permissions = twins(_get_permissions)
    why, awhy = twins(_why)
    compare, acompare = twins(_compare)
    close, aclose = twins(_close)

    def _require_unrestricted(self, method: str) -> None:
        if self._scope.reader is not Unrestricted.READER:
            raise ForbiddenError(
                f"{method} is for administrators: store.unrestricted().{method}()."
            )

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        scope, collection = self._scope, self._scope.collection
        parts = [repr(collection.name), f"engine={collection.connection.version!r}"]
        with suppress(NTKError):  # a closed or unreachable store still has a repr
            if scope.subject is None:  # the size would tell a subject how much is hidden
                browser = run(scope.browser(scope.writers_gate()))
                parts.append(f"chunks={run(browser.count()) if browser else 0}")
            fields = ", ".join(f"{name}: {kind}" for name, kind in collection.fields.items())
            parts.append(f"fields={{{fields}}}")
        if scope.reader is not None:
            parts.append(f"subject={scope.subject.id!r}" if scope.subject else "unrestricted=True")
        return f"{type(self).__name__}({', '.join(parts)})"

    __str__ = __repr__
