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
_DENO = ("jsr:@std/", "jsr:/@std/", "@std/", "https://deno.land/std@", "https://deno.land/std/")
# Made up by a host or a bundler. A project that depends on a real package of the name gets that instead.
_VIRTUAL = {"vscode", "pnpapi", "k6", "meteor", "atom", "uno.css", "windi.css", "electron-original-fs", "original-fs"}
_VIRTUAL_STARTS = (
    "@docusaurus/",
    "@generated/",
    "@site/",
    "@theme/",
    "@theme-init/",
    "@theme-original/",
    "@qwik-",
    "@ember/",
    "@sapper/",
    "@internal/",
    "@siteData",
)
_REAL_PACKAGES = (
    "@docusaurus/plugin-",
    "@docusaurus/theme-",
    "@docusaurus/preset-",
    "@docusaurus/utils",
    "@docusaurus/core",
    "@ember/test-",
    "@ember/render-modifiers",
    "@qwik-ui/",
)
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-._")


def bare(specifier: str) -> str:
    """Without webpack's `loader!` before it or Vite's `?query` after."""
    return specifier.rpartition("!")[2].partition("?")[0]


def is_built_in(specifier: str) -> bool:
    """`node:`, `bun:`, `virtual:`, `astro:` and every other scheme are the host's, except those that fetch code."""
    if specifier in _BUILT_IN or specifier.startswith(_DENO):
        return True
    scheme, colon, _ = specifier.partition("/")[0].partition(":")
    return specifier.startswith("\0") or (bool(colon) and scheme not in ("npm", "jsr", "http", "https", "file"))


def is_url(specifier: str) -> bool:
    return specifier.startswith(("http://", "https://"))


def is_virtual(name: str) -> bool:
    return name in _VIRTUAL or (name.startswith(_VIRTUAL_STARTS) and not name.startswith(_REAL_PACKAGES))


def package_name(specifier: str) -> str | None:
    """None for what no package can be called: `./x`, `#x`, `~/x`, `@/x`, `$lib`, `@components`."""
    if specifier.startswith(("npm:", "jsr:")):
        specifier = specifier[4:].lstrip("/")
    scoped = specifier.startswith("@")
    words = specifier.removeprefix("@").split("/")[: 1 + scoped]
    words[-1] = words[-1].partition("@")[0]
    if len(words) < 1 + scoped or not all(word and _NAME_CHARACTERS.issuperset(word.lower()) for word in words):
        return None
    name = "@" * scoped + "/".join(words)
    return None if name.startswith((".", "_")) or len(name) > 214 else name


def version_in(specifier: str) -> str | None:
    """The exact version in Deno's `npm:zod@3.24.1`."""
    version = specifier[6:].partition("@")[2].partition("/")[0] if specifier.startswith(("npm:", "jsr:")) else ""
    return version if version[:1].isdigit() and version.count(".") >= 2 and "x" not in version[:6] else None
