"""The student's side of the seam: take a request as text, run their function, reply as text."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from treecourse.check.codec import NotPlainData, decode, encode
from treecourse.check.guards import Borrowing, OutOfTime, hushed, time_limit, traced

Ask = Callable[[str], str]  # puts a stand-in's call to the judge, and returns the answer


def serve(namespace: dict[str, Any], request: str, ask: Ask) -> str:
    name, args, needs, standing_in, forbid, seconds = decode(request)
    if not callable(function := namespace.get(name)):
        return encode({"kind": "missing"})
    borrowing = Borrowing(forbid, needs)
    with _standing_in(namespace, needs if standing_in else [], ask), hushed() as printed:
        try:
            with time_limit(seconds), traced(borrowing):
                reply = {"kind": "returned", "value": encode(function(*args))}
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            reply = _describe(error, namespace)
    if borrowing.found:
        reply = {"kind": "borrowed", "detail": borrowing.found}
    return encode(reply | {"printed": printed.getvalue()})


def _describe(error: BaseException, namespace: dict[str, Any]) -> dict[str, str]:
    if isinstance(error, OutOfTime):
        return {"kind": "slow"}
    if isinstance(error, NotImplementedError):
        return {"kind": "unwritten"}
    if isinstance(error, NotPlainData):
        return {"kind": "not data", "detail": str(error)}
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace
    ]
    last = traceback.StackSummary.extract(iter(own[-1:]))
    return {
        "kind": "raised",
        "error": next(
            kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"
        ),
        "detail": str(error)[:500],
        "line": (last[0].line or "") if last else "",
    }


@contextmanager
def _standing_in(namespace: dict[str, Any], needs: list[str], ask: Ask) -> Iterator[None]:
    own = {name: namespace[name] for name in needs if name in namespace}
    namespace.update({name: _stand_in(name, ask) for name in needs})
    try:
        yield
    finally:
        for name in needs:
            namespace.pop(name, None)
        namespace.update(own)


def _stand_in(name: str, ask: Ask) -> Callable[..., Any]:
    def stand_in(*args: Any, **keywords: Any) -> Any:
        try:
            question = encode((name, args, keywords))
        except NotPlainData as error:
            raise TypeError(f"{name} takes plain data, not {error}") from None
        with traced(None):
            answered, value = decode(ask(question))
        if not answered:
            raise ValueError(f"{name} cannot work with these arguments ({value})")
        return value

    stand_in.__name__ = name
    return stand_in
