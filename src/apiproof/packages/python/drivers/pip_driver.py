"""The bundled pip, made to look for each package only where the project's own tool would.

Usage: python pip_driver.py install ARGUMENTS...   as pip would
       python pip_driver.py releases NAME          prints what `install NAME` would choose from

The job is in a variable, since it holds credentials: pip's folder, a `Sources`, and what counts as installed.
pip alone pools all its indexes for every package, and goes on when one is down, so it may take a namesake.
It has no API, but both bundled releases are pinned and tested. Of an address, only the host is printed.
"""

from __future__ import annotations

import base64
import copy
import json
import logging
import os
import sys
import zlib
from fnmatch import fnmatchcase
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

JOB_VARIABLE = "APIPROOF_PIP_JOB"
_EVERY_PACKAGE = ":all:"
_CAUSE_BY_ERROR_WORD = {
    "SSL": "has a certificate that pip does not trust",
    "Proxy": "cannot be reached through the proxy",
    "Timeout": "took too long",
    "Retry": "answered with a server error",
    "NotAPIContent": "did not answer as an index does",
}
# What the user's pip.conf may set, and would install elsewhere or otherwise than an upgrade does.
_PLAIN_OPTIONS: dict[str, Any] = {
    "target_dir": None,
    "prefix_path": None,
    "root_path": None,
    "use_user_site": False,
    "require_hashes": False,
    "dry_run": False,
    "force_reinstall": False,
    "ignore_installed": False,
    "requirements": [],
    "editables": [],
}


def pack(job: dict[str, Any]) -> str:
    """A variable holds at most 128 KB, and a lock file may give each of a thousand packages a route."""
    return base64.b64encode(zlib.compress(json.dumps(job).encode())).decode()


def unpack(text: str) -> Any:
    return json.loads(zlib.decompress(base64.b64decode(text)))


def internal(name: str) -> Any:
    return import_module(f"pip._internal.{name}")


def canonical(name: str) -> str:
    return str(import_module("pip._vendor.packaging.utils").canonicalize_name(name))


def parse(requirement: str) -> Any:
    return import_module("pip._vendor.packaging.requirements").Requirement(requirement)


class Router:
    """Stands in for pip's search for a package's files."""

    def __init__(self, sources: dict[str, Any], specs: list[str]) -> None:
        self._sources = sources
        self._wanted = {canonical(requirement.name): requirement.specifier for requirement in map(parse, specs)}
        self._candidates: dict[str, list[Any]] = {}
        self._fetched: list[str] = []
        self._failures: list[tuple[str, Any]] = []
        self._pips_search = internal("index.package_finder").PackageFinder.find_all_candidates
        self._pips_fetch = internal("index.collector")._get_simple_response

    def take_over(self) -> None:
        finder_class = internal("index.package_finder").PackageFinder
        finder_class.find_all_candidates = lambda finder, project_name: self.candidates(finder, project_name)
        internal("index.collector")._get_simple_response = self._fetch

    def candidates(self, finder: Any, name: str) -> list[Any]:
        name = canonical(name)
        if name in self._sources["refusals"]:
            raise internal("exceptions").InstallationError(self._sources["refusals"][name])
        if name not in self._candidates:
            candidates = self._follow(self._route_of(name), finder, name)
            self._candidates[name] = [candidate for candidate in candidates if self._is_old_enough(candidate, name)]
        return self._candidates[name]

    def _route_of(self, name: str) -> Any:
        routes = self._sources["routes"]
        for pattern in [name, *routes]:
            if pattern in routes and fnmatchcase(name, pattern):
                is_locked_to_pypi = urlsplit(routes[pattern]["locked_url"]).netloc == _pypi().netloc
                return self._sources["default"] if is_locked_to_pypi else routes[pattern]
        return self._sources["default"]

    def _follow(self, route: dict[str, Any], finder: Any, name: str) -> list[Any]:
        candidates, _ = self._search(route["always"], finder, name)
        for stage in route["stages"]:
            offered, has_page = self._search(stage, finder, name)
            candidates += offered
            if route["falls_through"]:
                if any(self._is_wanted(candidate, name) for candidate in offered):
                    break
            elif offered or has_page:
                break
        return candidates

    def _search(self, locations: list[dict[str, Any]], finder: Any, name: str) -> tuple[list[Any], bool]:
        """What these locations offer, and whether an index knows the package, if only for another platform."""
        locations = [place for place in locations if not any(fnmatchcase(name, rule) for rule in place["excluded"])]
        scope = _scope_of(locations, finder.search_scope)
        session = finder._link_collector.session
        session.auth.index_urls = list(dict.fromkeys([*scope.index_urls, *(session.auth.index_urls or [])]))
        narrowed = copy.copy(finder)
        narrowed._link_collector = internal("index.collector").LinkCollector(session, scope)
        narrowed._all_candidates = {}
        self._fetched.clear()
        self._failures.clear()
        candidates = list(self._pips_search(narrowed, name))
        for url, error in self._failures:
            _raise_unless_absent(url, error, locations)
        return candidates, bool(set(self._fetched) & set(scope.get_index_urls_locations(name)))

    def _fetch(self, url: str, *args: Any, **kwargs: Any) -> Any:
        try:
            response = self._pips_fetch(url, *args, **kwargs)
        except Exception as error:
            self._failures.append((url, error))
            raise
        self._fetched.append(url)
        return response

    def _is_wanted(self, candidate: Any, name: str) -> bool:
        return name not in self._wanted or bool(self._wanted[name].contains(candidate.version, prereleases=True))

    def _is_old_enough(self, candidate: Any, name: str) -> bool:
        limits = self._sources["published_before"]
        limit = limits.get(name, limits.get(_EVERY_PACKAGE))
        if limit is None or candidate.link.is_file:
            return True
        if not hasattr(candidate.link, "upload_time"):
            raise internal("exceptions").InstallationError("exclude-newer can be kept to only on Python 3.10 or later")
        return candidate.link.upload_time is not None and candidate.link.upload_time.timestamp() < limit


def _pypi() -> Any:
    return internal("models.index").PyPI


def _scope_of(locations: list[dict[str, Any]], configured: Any) -> Any:
    indexes = []
    links = []
    for location in locations:
        if location["kind"] == "index":
            indexes.append(location["url"])
        elif location["kind"] == "links":
            links.append(location["url"])
        elif location["kind"] == "pypi":
            indexes.append(_pypi().simple_url)
        elif location["kind"] == "pip's indexes":
            indexes += configured.index_urls
        else:
            links += configured.find_links
    return internal("models.search_scope").SearchScope.create(links, indexes, no_index=False)


def _raise_unless_absent(url: str, error: Exception, locations: list[dict[str, Any]]) -> None:
    host = urlsplit(url).hostname or "a local path"
    absent = [404]
    for location in locations:
        if url.startswith(location["url"]):
            absent += location["ignored_statuses"]
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status not in absent:
        raise internal("exceptions").InstallationError(f"the index at {host} {_cause_of(status, error)}")


def _cause_of(status: int | None, error: Exception) -> str:
    if status:
        return f"answered HTTP {status}"
    for word, cause in _CAUSE_BY_ERROR_WORD.items():
        if word in type(error).__name__:
            return cause
    return "cannot be reached"


def apply_overrides(overrides: list[str]) -> None:
    """Whatever a package requires under one of these names, it gets the override."""
    by_name = {}
    for requirement in map(parse, overrides):
        if requirement.marker is None or requirement.marker.evaluate():
            by_name[canonical(requirement.name)] = str(requirement)
    factory_class = internal("resolution.resolvelib.factory").Factory
    make_requirements = factory_class.make_requirements_from_spec

    def overridden(factory: Any, specifier: str, *args: Any, **kwargs: Any) -> Any:
        return make_requirements(factory, by_name.get(canonical(parse(specifier).name), specifier), *args, **kwargs)

    factory_class.make_requirements_from_spec = overridden


def install(arguments: list[str], job: dict[str, Any], *, is_for_a_build: bool) -> int:
    # The project's packages count as installed. They are outside this environment, and must stay whatever pip thinks.
    internal("req.req_install").InstallRequirement.uninstall = lambda *args, **kwargs: None
    # pip starts another pip for what a build requires, and that one must keep to the same sources.
    builds = internal("build_env")
    getattr(builds, "installer", builds).get_runnable_pip = lambda: os.path.abspath(__file__)
    command = internal("commands").create_command("install")
    if not is_for_a_build:
        apply_overrides(job["sources"]["overrides"])
        command.parse_args = _with_plain_options(command.parse_args, job)
    return int(command.main(arguments))


def _with_plain_options(parse_arguments: Any, job: dict[str, Any]) -> Any:
    def parse_plainly(arguments: list[str]) -> Any:
        options, specs = parse_arguments(arguments)
        vars(options).update(_PLAIN_OPTIONS)
        if job["sources"]["tool"] != "pip":
            options.constraints = []
            options.ignore_dependencies = False
        options.constraints = [*options.constraints, *job["constraints_files"]]
        if job["is_complete"]:
            options.ignore_dependencies = True
        return options, specs

    return parse_plainly


def releases(arguments: list[str]) -> dict[str, Any]:
    """`pip index versions` will not do: it ignores the [install] section of pip.conf."""
    incompatible: dict[str, str | None] = {}  # each version, with the Python it needs if that is the cause

    def note_skipped_link(link: Any, reason: Any, detail: str) -> None:
        if link.is_yanked:
            return
        if reason.name == "requires_python_mismatch":
            incompatible[detail.split()[0]] = link.requires_python
        elif reason.name == "platform_mismatch" and link.is_wheel:
            incompatible.setdefault(link.filename.split("-")[1], None)

    logging.disable()
    command = internal("commands").create_command("install")
    options, [name] = command.parse_args(arguments)
    with command.main_context():
        finder = command._build_package_finder(options, command.get_default_session(options))
        finder._log_skipped_link = note_skipped_link
        try:
            candidates = finder.find_all_candidates(name)
        except internal("exceptions").InstallationError as error:
            return {"error": str(error)}
    return {
        "installable": sorted({str(candidate.version) for candidate in candidates if not candidate.link.is_yanked}),
        "incompatible": incompatible,
        "python": "{}.{}.{}".format(*sys.version_info),
    }


def main(action: str, arguments: list[str]) -> int:
    job = unpack(os.environ[JOB_VARIABLE])
    is_for_a_build = job.get("is_for_a_build", False)
    os.environ[JOB_VARIABLE] = pack({**job, "is_for_a_build": True, "specs": [], "installed": []})
    sys.dont_write_bytecode = False  # the bundle comes compiled for apiproof's own Python alone
    sys.path[0] = job["pip"]
    import_module("pip")
    del sys.path[0]  # or this pip would count as installed
    sys.path += [folder for folder in job["installed"] if folder not in sys.path]
    Router(job["sources"], job["specs"]).take_over()
    if action == "install":
        return install(arguments, job, is_for_a_build=is_for_a_build)
    print("\n" + json.dumps(releases(arguments)))  # on a line of its own, whatever was printed before
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
