"""What will load a file's imports: plain Node, whose rules are known, or some tool, which may be more forgiving."""

from __future__ import annotations

from apiproof.calls import quirks
from apiproof.source.reference import IMPORT
from apiproof.support.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from apiproof.packages.node.layout import Layout
    from apiproof.source.reference import Reference

# Hints that something other than Node may load the code: a build, a library for bundlers, or a flag of Node's.
_GENERAL_HINTS = (
    *("script:build", "script:bundle", "field:workspaces", "field:browser", "field:module", "pnpm-workspace"),
    *("--import", "--loader", "--experimental-loader", "--require", "-r", "--conditions", "-C", "index.html"),
    *("--experimental-specifier-resolution", "--es-module-specifier-resolution"),
)


class Runtime(Struct):
    is_plain_node: bool = False
    may_require: bool = True  # an import may be compiled to a `require`
    may_ignore_exports: bool = False
    has_types: bool = False


def runtime_of(use: Reference, path: str, layout: Layout) -> Runtime:
    def has_any(tools: tuple[str, ...]) -> bool:
        return any(tool in layout.tool_hints or tool in layout.declared for tool in tools)

    is_esm = path.endswith((".mjs", ".mts")) or (layout.is_module and not path.endswith((".cjs", ".cts")))
    is_javascript = path.endswith((".js", ".mjs", ".cjs"))
    may_require = not is_esm or has_any(quirks.TOOLS_THAT_COMPILE_TO_COMMONJS)
    may_ignore_exports = has_any(quirks.TOOLS_THAT_MAY_IGNORE_EXPORTS)
    has_tool = (
        use.needs_tool
        or may_ignore_exports
        or has_any((*quirks.TOOLS_THAT_LOAD_MODULES, *quirks.TOOLS_THAT_COMPILE_TO_COMMONJS))
        or not layout.tool_hints.isdisjoint((*_GENERAL_HINTS, *quirks.TOOLS_THAT_NEED_SETTING_UP))
    )
    if is_javascript and not has_tool and (is_esm or use.loader != IMPORT):
        return Runtime(is_plain_node=True, may_require=False)
    return Runtime(False, may_require, may_ignore_exports, has_types=not is_javascript)
