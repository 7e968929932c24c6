"""What a JavaScript module specifier says by itself."""

from __future__ import annotations

_NODE = """
_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex _stream_passthrough
_stream_readable _stream_transform _stream_wrap _stream_writable _tls_common _tls_wrap assert assert/strict async_hooks
buffer child_process cluster console constants crypto dgram diagnostics_channel dns dns/promises domain events fs
fs/promises http http2 https inspector inspector/promises module net os path path/posix path/win32 perf_hooks process
punycode querystring readline readline/promises repl stream stream/consumers stream/promises stream/web string_decoder
sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib
"""
_BUILT_IN = frozenset([*_NODE.split(), "bun"])
_DENO_STANDARD = ("jsr:@std/", "jsr:/@std/", "@std/", "https://deno.land/std@", "https://deno.land/std/")
_MADE_BY_A_PLUGIN = "\0"  # how Rollup and Vite mark such a module
_FETCHING_SCHEMES = ("npm", "jsr", "http", "https", "file")
_ASSET_SUFFIXES = (".css", ".scss", ".sass", ".less", ".svg", ".png", ".woff", ".woff2", ".ttf")
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-._")
_LONGEST_NAME = 214


def bare(specifier: str) -> str:
    """Without webpack's `loader!` before it or Vite's `?query` after."""
    return specifier.rpartition("!")[2].partition("?")[0]


def is_built_in(specifier: str) -> bool:
    """`node:`, `bun:`, `virtual:`, `astro:` and every other scheme are the host's, except those that fetch code."""
    if specifier in _BUILT_IN or specifier.startswith(_DENO_STANDARD) or specifier.startswith(_MADE_BY_A_PLUGIN):
        return True
    scheme, colon, _ = specifier.partition("/")[0].partition(":")
    return bool(colon) and scheme not in _FETCHING_SCHEMES


def is_url(specifier: str) -> bool:
    return specifier.startswith(("http://", "https://"))


def is_asset(specifier: str) -> bool:
    return specifier.partition("?")[0].endswith(_ASSET_SUFFIXES)


def names_a_registry(specifier: str) -> bool:
    """As Deno's `npm:zod@3` does."""
    return specifier.startswith(("npm:", "jsr:"))


def package_name(specifier: str) -> str | None:
    """None for what no package can be called: `./x`, `#x`, `~/x`, `@/x`, `$lib`, `@components`."""
    if names_a_registry(specifier):
        specifier = specifier.partition(":")[2].lstrip("/")
    scope = ""
    if specifier.startswith("@"):
        scope, _, specifier = specifier.partition("/")
        if not _is_valid_word(scope.removeprefix("@")):
            return None
    word = specifier.partition("/")[0].partition("@")[0]
    name = f"{scope}/{word}" if scope else word
    if not _is_valid_word(word) or name.startswith((".", "_")) or len(name) > _LONGEST_NAME:
        return None
    return name


def is_package_name(text: str) -> bool:
    return package_name(text) == text


def exact_version(specifier: str) -> str | None:
    """The version in `npm:zod@3.24.1`, and none for a range such as `npm:zod@3` or `npm:zod@3.24.x`."""
    after_scope_sign = specifier.partition(":")[2].lstrip("/").removeprefix("@")
    version = after_scope_sign.partition("@")[2].partition("/")[0]
    has_wildcard = "x" in version[: len("3.24.x")]  # an x further on is part of a word, as in -next.1
    if version[:1].isdigit() and version.count(".") >= 2 and not has_wildcard:
        return version
    return None


def _is_valid_word(word: str) -> bool:
    return bool(word) and _NAME_CHARACTERS.issuperset(word.lower())
