"""The diagnostics that may point at a mistake of the kinds that we report."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.problem import Job
    from apiproof.calls.tsc.compiler import Json

NO_MEMBER = (2339, 2551)
NO_EXPORT = (2305, 2614, 2694, 2724)
ARGUMENT_COUNT = (2554, 2555)
DEPRECATED = (6385, 6387)
# TypeScript names at most one unknown key in an object, and none if it has another complaint about the same call.
BAD_OBJECT = (2322, 2345, 2353, 2559, 2561, 2739, 2740, 2741, 2769)

_ON_THEIR_LINE = (*NO_MEMBER, *NO_EXPORT, *DEPRECATED)


def is_proposal(diagnostic: Json, job: Job) -> bool:
    if diagnostic["code"] in _ON_THEIR_LINE:
        return job.covers(diagnostic["startPosition"]["line"] + 1, diagnostic["endPosition"]["line"] + 1)
    return diagnostic["code"] in BAD_OBJECT or diagnostic["code"] in ARGUMENT_COUNT
