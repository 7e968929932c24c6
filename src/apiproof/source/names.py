"""Whether a use in code is one of a dotted name, such as `httpx.Client.get` or `httpx.Client(proxies=)`.

No package is read, so the class of a result is not known. A capital letter marks a class.
"""

from __future__ import annotations

import re
from functools import lru_cache

from apiproof.source.chains import PART, Use
from apiproof.source.code import PYPI
from apiproof.source.reference import INSTANCE
from apiproof.support.struct import Struct

_MEMBERS_OF_PYTHON_DATA = frozenset([*dir(dict), *dir(list), *dir(set), *dir(str), "decode", "read", "write", "name"])
_MEMBERS_OF_JAVASCRIPT_DATA = """
add at catch clear concat delete entries every filter finally find findIndex flat flatMap forEach get has id includes
indexOf join keys length map match name pop push reduce replace reverse set shift size slice some sort split startsWith
then toLowerCase toString toUpperCase trim type value values
"""
_NO_NAMES = (INSTANCE, PART)


class Name(Struct):
    words: tuple[str, ...]  # the first is the package
    keyword: str = ""

    @property
    def last_word(self) -> str:
        return self.keyword or self.words[-1]

    def leads_to(self, other: Name) -> bool:
        """As `httpx.Client` does to `httpx.Client.get` and to `httpx.Client(proxies=)`."""
        return self != other and not self.keyword and other.words[: len(self.words)] == self.words


@lru_cache(maxsize=4096)
def parse_name(text: str) -> Name:
    """Spellings of one export come out alike: `zod.z.string` and `zod.string`, `lodash/get` and `lodash.get`."""
    keyword = re.search(r"\(([^()]+)=\)$", text)
    dotted = text[: keyword.start()] if keyword else text
    package, *others = re.findall(r"^@[^./]+/[^./]+|[^./]+", dotted.replace(INSTANCE, "")) or [""]
    words = [word for word in others[:-1] if not package.startswith(word)] + others[-1:]
    return Name((package, *(word for word in words if word != "default")), keyword[1] if keyword else "")


def package_word(module: str) -> str:
    return parse_name(module).words[0]


def is_use_of(use: Use, name: Name, ecosystem: str) -> bool:
    steps = use.chain.steps
    if use.keyword != name.keyword or (steps and steps[-1] in _NO_NAMES):
        return False
    words = parse_name(".".join([use.chain.module, *steps])).words
    if words == name.words:
        return True
    if words[0] != name.words[0] or words[-1] != name.words[-1] or _versions(words) != _versions(name.words):
        return False
    from_class = _from_class_on(name.words)
    if not from_class:
        return False
    return from_class == _from_class_on(words) or (len(from_class) > 1 and _may_be_of(from_class[-2], steps, ecosystem))


def spelling(use: Use, ecosystem: str) -> str | None:
    """As a claim would list it, or `httpx.get().json` for a result's member. None if it may not be the package's."""
    steps = tuple(step for step in use.chain.steps if step != "default")
    if not steps or steps[-1] in _NO_NAMES or PART in steps:
        return None
    if INSTANCE in steps[:-2] or (INSTANCE in steps and not _has_known_class(steps) and _is_common(steps, ecosystem)):
        return None
    dotted = ".".join([use.chain.module, *steps]).replace(f".{INSTANCE}", "" if _has_known_class(steps) else INSTANCE)
    return f"{dotted}({use.keyword}=)" if use.keyword else dotted


def _versions(words: tuple[str, ...]) -> list[str]:
    """`pydantic.v1` and `zod/v4` have classes of their own."""
    return [word for word in words if re.fullmatch(r"v\d+", word)]


def _from_class_on(words: tuple[str, ...]) -> tuple[str, ...]:
    """A class is the same whichever of the package's modules it is taken from."""
    for index, word in enumerate(words):
        if index and word[0].isupper():
            return words[index:]
    return ()


def _has_known_class(steps: tuple[str, ...]) -> bool:
    return len(steps) > 2 and steps[-2] == INSTANCE and steps[-3][:1].isupper()


def _may_be_of(class_name: str, steps: tuple[str, ...], ecosystem: str) -> bool:
    """Whether the last step may be a member of that class, on a value that the package gave."""
    if INSTANCE not in steps:
        return False
    source = next((step for step in reversed(steps[:-1]) if step not in _NO_NAMES), "")
    if _has_known_class(steps):
        return source == class_name
    if source and class_name.lower().endswith(source.lower()) and steps[-2] != PART:  # .headers is a Headers
        return True
    if _is_common(steps, ecosystem):  # `redis.from_url(url).get` is the package's; `response.json().get` is a dict's
        return steps.index(INSTANCE) == len(steps) - 2
    return any(step in _NO_NAMES for step in steps[-3:-1])


def _is_common(steps: tuple[str, ...], ecosystem: str) -> bool:
    if ecosystem == PYPI:
        return steps[-1] in _MEMBERS_OF_PYTHON_DATA
    return steps[-1] in _MEMBERS_OF_JAVASCRIPT_DATA.split()
