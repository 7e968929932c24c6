"""Whether a member or an option that the typings lack may exist all the same, going by the code that really runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from apiproof.calls.tsc import dynamics, spelling
from apiproof.calls.tsc.compiler import files_of
from apiproof.calls.tsc.hierarchy import Hierarchy, plain_name
from apiproof.calls.tsc.installed import Installed, Packages
from apiproof.calls.tsc.shapes import Shape
from apiproof.calls.tsc.texts import Site, Texts, TooLarge
from apiproof.packages.node.environment import NodeEnvironment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.calls.tsc.compiler import Json

# Any class may be an emitter or a stream, whatever its typings say.
_MEMBERS_FROM_NODE = r"on|once|off|emit|eventNames|listeners|listenerCount|\w+Listeners?|pipe|unpipe|default"
# Options are often handed on to Node's sockets, processes, streams and files, or to fetch.
_OPTIONS_OF_NODE = (
    "agent|argv0|auth|autoClose|backlog|ca|cache|cert|checkServerIdentity|ciphers|credentials|cwd|detached|dispatcher|"
    "duplex|emitClose|encoding|env|exclusive|family|flag|flags|gid|headers|highWaterMark|host|hostname|integrity|"
    "ipv6Only|keepAlive|keepalive|key|killSignal|localAddress|lookup|maxBuffer|maxHeaderSize|maxVersion|minVersion|"
    "mode|next|noDelay|objectMode|passphrase|path|pfx|port|priority|redirect|referrer|referrerPolicy|"
    "rejectUnauthorized|secureOptions|secureProtocol|servername|shell|signal|socketPath|stdio|timeout|uid|windowsHide"
)
_NAMES_SAMPLED = 16
_SHARE_OF_NAMES = 0.75  # of those that are declared, which the code must have if it is what the typings describe
_UNRELATED_BASE = r"\s*(?:<.*>)?\s*(?:extends\s+\w*(?:Error|Exception)\s*)?(?:implements\b.*)?"


class Veto:
    """For one type. It raises `TooLarge` if it cannot tell."""

    def __init__(
        self, shape: Shape, packages: Packages, environment: NodeEnvironment, own_code: Callable[[], list[Texts]]
    ) -> None:
        self._shape = shape
        self._packages = packages
        self._environment = environment
        self._own_code = own_code
        self.typings = list(dict.fromkeys(filter(None, map(packages.declaring, shape.files))))
        described = [packages.described_by(typings, environment) for typings in self.typings]
        self.runtimes = list(dict.fromkeys(filter(None, described)))
        self.declared = [name for name, member in shape.members.items() if self._is_public(member)]

    def may_have_member(self, name: str, *, is_called: bool) -> bool:
        if re.fullmatch(_MEMBERS_FROM_NODE, name) or name.startswith("_") or self._shape.is_open or not self.runtimes:
            return True
        if self.is_augmented(name) or any(self._adds_member(site) for site in _sites(self._own_code(), name)):
            return True
        if self._shape.is_module:
            return self.may_export(name)
        hierarchy = Hierarchy([package.typings for package in self.typings])
        owners = hierarchy.owners(name)
        if owners and owners & (hierarchy.relatives(self._shape.names) | set(map(plain_name, self._shape.lineage))):
            return True
        if any(self._may_be_this_member(site, owners) for site in _sites(self._scripts(), name)):
            return True
        if not self._has_most_names(spelling.may_define) or self._is_dynamic(name, is_called=is_called):
            return True
        for site in self._sites_in_neighbours(name):
            is_mere_key = spelling.is_key_of_function(site) and not spelling.is_copied_onto_something(site)
            if owners and is_mere_key:
                continue  # other types have the name, so its users will spell it
            if self._adds_member(site):
                return True
        return False

    def may_export(self, name: str) -> bool:
        """There are too many ways to export a name to tell them apart, so only its absence counts."""
        if any(_sites(self._scripts(), name)) or not self._has_most_names(_is_any_use, share=0.3):
            return True
        return any(self._sites_in_neighbours(name)) or any(
            dynamics.may_be_a_proxy(self._shape, package) for package in self.runtimes
        )

    def may_take_option(self, name: str, callee: Installed | None, *, is_compared: bool) -> bool:
        """`is_compared` says that the caller will see whether another release's code reads the option."""
        if callee and callee not in self.runtimes:
            self.runtimes.append(callee)
        if re.fullmatch(_OPTIONS_OF_NODE, name) or self._shape.is_open or not self.runtimes or self.is_augmented(name):
            return True
        if any(texts.has(name, _reads_option) for texts in self._own_code()):
            return True  # as an interceptor reads what its caller put in the request's config
        if any(spelling.may_read(site) or spelling.is_key(site) for site in _sites(self._scripts(), name)):
            return True
        if not is_compared and not self.reads_its_options():
            return True
        return any(_reads_option(site) for site in self._sites_in_neighbours(name))

    def reads_its_options(self) -> bool:
        """If not, they are sent to a server or to native code, which may know more of them than the typings do."""
        if any(name.startswith("$") for name in self.declared):
            return False  # a document, such as a JSON schema, in which other keys have a meaning too
        is_for_a_server = any(re.fullmatch(r"[a-z]+(?:_[a-z0-9]+)+", name) for name in self.declared)
        if is_for_a_server and not any(re.search("[a-z][A-Z]", name) for name in self.declared):
            return False
        return self._has_most_names(spelling.may_read)

    def _is_public(self, member: Json) -> bool:
        name = member["name"]
        is_plain = name.replace("$", "a").isidentifier() and not name.startswith("_") and name != "prototype"
        return is_plain and any(map(self._packages.declaring, files_of(member)))

    def _scripts(self) -> list[Texts]:
        return [package.scripts for package in self.runtimes]

    def _sites_in_neighbours(self, name: str) -> Iterator[Site]:
        for package in self.runtimes:
            for dependency in self._packages.dependencies(package):
                if dependency.name not in [runtime.name for runtime in self.runtimes]:
                    yield from dependency.scripts.sites(name)
            for plugin in self._packages.plugins(package, self._environment):
                if plugin.name not in [runtime.name for runtime in self.runtimes]:
                    yield from plugin.scripts.sites(name)

    def _has_most_names(self, is_use: Callable[[Site], bool], share: float = _SHARE_OF_NAMES) -> bool:
        names = [name for name in self.declared if not re.fullmatch(_OPTIONS_OF_NODE, name)] or self.declared
        sample = names[:: len(names) // _NAMES_SAMPLED + 1]
        found = [name for name in sample if any(_has_use(texts, name, is_use) for texts in self._scripts())]
        return bool(sample) and len(found) >= share * len(sample)

    def _may_be_this_member(self, site: Site, other_owners: set[str]) -> bool:
        """A name that the typings give to other types is expected in the code of those."""
        if not spelling.may_define(site):
            return False
        if not other_owners:
            return True
        if spelling.is_key(site) and not spelling.is_passed_as_text(site):
            return spelling.is_copied_onto_something(site) or self._is_beside_a_member(site)
        return _class_given_to(site) not in other_owners

    def _is_beside_a_member(self, site: Site) -> bool:
        _, text = spelling.object_around(site)
        keys = set(re.findall(r"[{,\n]\s*(?:get |async )?([\w$]+)\s*(?=[:,(}])", text))
        return not keys.isdisjoint(self.declared) or spelling.is_key_of_function(site)

    def _adds_member(self, site: Site) -> bool:
        """Whether code outside the package may put the name on one of its objects, or on a subclass of its own."""
        is_own_member = spelling.is_method_or_field(site) or (spelling.is_assigned(site) and site.follows(r"\bthis\."))
        if is_own_member:
            header = site.enclosing_class()
            return (
                header is None
                or header.name in self._shape.lineage
                or not re.fullmatch(_UNRELATED_BASE, header.heritage)
            )
        return _adds_to_anything(site)

    def is_augmented(self, name: str) -> bool:
        """Whether the project declares more of the type, as with `declare module 'express' {…}`."""
        interfaces = "|".join(map(re.escape, self._shape.lineage)) or "(?!)"
        widening = rf"\binterface (?:{interfaces})\b[^{{]*(?:\bextends\b|\{{[^}}]*\[)|\b{re.escape(name)}\b".encode()
        for texts in self._own_code():
            for data in texts.contents.values():
                if b"declare " in data and re.search(widening, _declared_blocks(data)):
                    return True
        return False

    def _is_dynamic(self, name: str, *, is_called: bool) -> bool:
        """A method that is copied from somewhere must have come from the project. Data may come from anywhere."""
        is_given = any(map(spelling.may_define, _sites(self._own_code(), name)))
        for package in self.runtimes:
            if dynamics.may_be_a_proxy(self._shape, package) or dynamics.makes_methods(self._shape, package):
                return True
            if (is_given or not is_called) and dynamics.copies_names(self._shape, package):
                return True
        return False


def is_added_by_project(name: str, own_code: list[Texts]) -> bool:
    """This needs no type, and asking the compiler for one can take as long as the whole check did."""
    if any(texts.has(name, _is_a_setting) or texts.has(name, _adds_to_anything) for texts in own_code):
        return True
    for site in [*_sites(own_code, "namespace"), *_sites(own_code, "prefix")]:
        prefix = re.match(r"\s*:\s*['\"](\w+)['\"]", site.after)
        if prefix and name.startswith(prefix[1]):
            return True
    return False


def is_given_by_project(name: str, own_code: list[Texts]) -> bool:
    """Whether it is a key of some settings, which a package may spread into its result, as into a theme."""
    for site in _sites(own_code, name):
        if spelling.is_key(site) and not site.precedes(rf".*\.{re.escape(name)}\b"):
            lead, _ = spelling.object_around(site)
            if re.search(r"(?:=|(?<![\w$.])[\w$]+\([^;{}()]*)\s*\Z", lead):
                return True
    return False


def _is_a_setting(site: Site) -> bool:
    """As in `register(plugin, {decorator: 'name'})`."""
    return site.precedes("['\"]") and site.follows(r":\s*['\"]")


def _adds_to_anything(site: Site) -> bool:
    if spelling.is_assigned(site):
        return not site.follows(r"\bthis\.")
    is_copied = spelling.is_key_of_function(site) or spelling.is_copied_onto_something(site)
    return is_copied or spelling.may_name_an_addition(site)


def _sites(all_texts: list[Texts], name: str) -> Iterator[Site]:
    for texts in all_texts:
        yield from texts.sites(name)


def _has_use(texts: Texts, name: str, is_use: Callable[[Site], bool]) -> bool:
    try:
        return texts.has(name, is_use)
    except TooLarge:
        return False


def _is_any_use(_: Site) -> bool:
    return True


def _reads_option(site: Site) -> bool:
    if spelling.is_key(site) or (site.precedes(r"\s*=[^=]") and not site.follows(r"\.")):
        return spelling.is_in_pattern(site)
    return spelling.may_read(site)


def _class_given_to(site: Site) -> str | None:
    """The class that gets the member which is defined here."""
    if prototype := re.search(r"([\w$]+)\.prototype\.\Z", site.before):
        return plain_name(prototype[1])
    if site.follows(r"\bthis\.") or spelling.is_method_or_field(site):
        header = site.enclosing_class()
        return plain_name(header.name) if header and header.name else None
    return None


def _declared_blocks(data: bytes) -> bytes:
    """Each `declare` block, up to the next brace at the margin."""
    return b"".join(re.findall(rb"(?s)\bdeclare (?:module|global|namespace)\b.*?(?:\n\}|\Z)", data))
