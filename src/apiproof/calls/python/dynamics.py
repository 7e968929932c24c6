"""The ways in which a module's code can make names that no statement binds. Any that is not understood opens it."""

from __future__ import annotations

import ast
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from apiproof.calls.python import module_getattr as served
from apiproof.calls.python.syntax import FUNCTIONS, dotted, in_scope, strings, text_of

_TRIGGERS = re.compile(
    rb"globals\(|locals\(|vars\(|\bglobal |modules\b|setattr\(|exec\(|__path__|meta_path|path_hooks|__name__|__all__"
    rb"|__package__|global_enum|_ignore_|:=|current_module\("
)
_ONLY_READS = {"sorted", "list", "set", "dir", "eval", "len", "tuple", "dict", "iter", "get_type_hints", "__import__"}
_READING_METHODS = ("get", "keys", "items", "values", "copy")
_RELABELS = "fixup_module_metadata"
_HARMLESS_WITH_A_NAME = rf"(?i)log|warn|print|version|format|files|join|^_?get|^{_RELABELS}$"
_SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda)


class Tricks:
    def __init__(self, tree: ast.Module, source: bytes, module: str) -> None:
        self._tree, self._source, self._module = tree, source, module
        self.names: set[str] = set()
        self.all_mentions: set[str] = set()
        self.served: set[str] = set()
        self.forwarder: tuple[ast.FunctionDef, str] | None = None  # and the name of the module that it asks
        self.patched: dict[str, list[str]] = {}
        self.is_open = self.makes_modules = self.has_closed_getattr = False
        self.exports_enums = False
        self.fills_others = bool(
            re.search(rb"setattr\(\s*sys\.modules\[|f_(?:globals|locals)(?:\[.*\] *= |\.update)", source)
        )
        self._open_classes: set[str] = set()
        self._opens_every_class = False

    def opens(self, name: str) -> bool:
        return self._opens_every_class or name in self._open_classes

    def literal(self, name: str) -> list[str] | None:
        """The strings in a collection that is assigned once, at the top, and never changed."""
        word = re.escape(name).encode()
        changes = (
            rb"(?<![\w.])%s(?:\s*(?::[^=\n]+)?[|+]?=(?!=)|\[[^\n]*\]\s*=(?!=)|\.(?:upd|add|app|ext|setd|ins))" % word
        )
        for statement in self._tree.body:
            targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
            if (value := getattr(statement, "value", None)) and (name,) in map(dotted, filter(None, targets)):
                is_handed_on = re.search(rb"[(,=]\s*%s\s*[,)\n]" % word, self._source) and name == "__all__"
                return strings(value) if len(re.findall(changes, self._source)) == 1 and not is_handed_on else None
        return None

    def study(self) -> None:
        lines, line, place = [], 1, 0
        for match in _TRIGGERS.finditer(self._source):
            line += self._source.count(b"\n", place, match.start())
            lines.append(line)
            place = match.start()
        for trail in _around([self._tree], lines):
            self._see(trail)
        for statement in self._tree.body:
            if not isinstance(statement, _SCOPES):
                self._see_at_top(statement)
        found = [it for it in ast.iter_child_nodes(self._tree) if getattr(it, "name", "") == "__getattr__"]
        found = found or [it for it in _below_ifs(self._tree.body) if getattr(it, "name", "") == "__getattr__"]
        if (
            len(found) == 1
            and len(re.findall(rb"(?m)^\s*(?:def __getattr__\((?!self|cls)|__getattr__\b)", self._source)) == 1
        ):
            names = served.by_getattr(found[0], self.literal)
            self.forwarder = None if names is not None else served.forwarded(found[0])
            self.has_closed_getattr, self.served = names is not None or bool(self.forwarder), names or set()

    def _see(self, trail: list[ast.AST]) -> None:
        """The last node of the trail, which leads down from the module."""
        node = trail[-1]
        scope = _scope_of(trail)
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        if isinstance(node, ast.Global):
            self.names.update(node.names)
        elif isinstance(node, ast.NamedExpr) and not _is_in_a_body(trail):
            self.names.add(node.target.id)
        elif isinstance(node, ast.Call):
            self._see_call(node, trail, scope)
        elif name == "modules" and (isinstance(node, ast.Name) or "sys" in (dotted(node) or ("",))[0]):
            self._see_modules(trail)
        elif name in ("meta_path", "path_hooks") or (name == "__path__" and not _is_read(trail)):
            self.makes_modules = True
        elif name == "global_enum":
            self.is_open = True
        elif name == "_ignore_" and isinstance(scope, ast.ClassDef):
            self._open_classes.add(scope.name)
        elif name == "__all__":
            statement = next(it for it in reversed(trail) if isinstance(it, ast.stmt))
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
                self.all_mentions.update(filter(None, map(text_of, ast.walk(statement))))

    def _see_call(self, node: ast.Call, trail: list[ast.AST], scope: ast.AST | None) -> None:
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        has_own_name = any(self._is_own_name(it) for it in [*node.args, *(word.value for word in node.keywords)])
        if called in ("globals", "locals", "vars") and not node.args:
            if called == "globals" or scope is None:
                for each in self._uses_of(trail):
                    self._see_namespace(each)
            elif isinstance(scope, ast.ClassDef):
                self._open_classes.add(scope.name)
        elif called == "exec" and scope is None:
            self.is_open = self._opens_every_class = True
        elif called.endswith("current_module") and scope is None:  # astropy's way of handing itself to a helper
            self.is_open = True
        elif called == "setattr":
            if node.args[1:] and text_of(node.args[1]) not in ("__module__", "__doc__"):
                self._see_setattr(node.args[0], trail, scope)
        elif has_own_name and called in ("import_module", "__import__"):
            self.is_open |= self._is_own_name(node.args[0]) if node.args else False
        elif has_own_name and scope is None and not re.search(_HARMLESS_WITH_A_NAME, called):
            fills_it = isinstance(trail[-2], ast.Expr) or "decorator_list" in trail[-2]._fields
            self.is_open |= fills_it
            self.makes_modules |= fills_it

    def _is_own_name(self, node: ast.AST) -> bool:
        return dotted(node) in (("__name__",), ("__package__",), ("__spec__", "name")) or text_of(node) == self._module

    def _uses_of(self, trail: list[ast.AST]) -> list[list[ast.AST]]:
        """Where the last node's value is used: there, or wherever the variable that it goes to is."""
        use = trail[-2]
        if not (isinstance(use, ast.Assign) and len(use.targets) == 1 and isinstance(use.targets[0], ast.Name)):
            return [trail]
        target = use.targets[0]
        mentions = {it for it in ast.walk(self._tree) if isinstance(it, ast.Name) and it.id == target.id} - {target}
        return [it for it in _around([self._tree], sorted(each.lineno for each in mentions)) if it[-1] in mentions]

    def _see_namespace(self, trail: list[ast.AST]) -> None:
        use, scope = trail[-2], _scope_of(trail)
        if isinstance(use, ast.Subscript) and isinstance(use.ctx, ast.Store):
            if getattr(scope, "name", "") == "__getattr__" and trail[1:] and self._is_argument(use.slice, scope):
                return
            keys = self._keys(use.slice, trail)
            self.names.update(keys or ())
            self.is_open |= keys is None
        else:
            self.is_open |= not (_is_read(trail) or self._is_read_elsewhere(trail[-1], use))

    def _is_read_elsewhere(self, value: ast.AST, use: ast.AST) -> bool:
        """Whether it goes to a function that only looks at it: one of the module's own, or trio's much copied one."""
        if isinstance(use, ast.Call) and (dotted(use.func) or ("",))[-1] == _RELABELS:
            return True
        if not isinstance(use, ast.Call) or use.args[:1] != [value]:
            return False
        helpers = [it for it in self._tree.body if isinstance(it, FUNCTIONS) and (it.name,) == dotted(use.func)]
        return len(helpers) == 1 and any(_only_reads(helpers[0], it.arg) for it in helpers[0].args.args[:1])

    def _is_argument(self, node: ast.AST, function: ast.AST | None) -> bool:
        return isinstance(function, FUNCTIONS) and dotted(node) in [(it.arg,) for it in function.args.args]

    def _keys(self, key: ast.AST, trail: list[ast.AST]) -> list[str] | None:
        if text := text_of(key):
            return [text]
        loop = next((it for it in trail if isinstance(it, ast.For) and dotted(it.target) == (dotted(key) or ())), None)
        if loop is None or any(
            isinstance(it, ast.Assign) and dotted(it.targets[0]) == dotted(key) for it in ast.walk(loop)
        ):
            return None
        return self.literal(loop.iter.id) if isinstance(loop.iter, ast.Name) else strings(loop.iter)

    def _see_setattr(self, target: ast.AST, trail: list[ast.AST], scope: ast.AST | None) -> None:
        name = getattr(target, "id", "")
        self._open_classes.add(name)
        if re.search("cls|class|^type", ast.unparse(target), re.IGNORECASE):
            self._open_classes.update(it.name for it in trail if isinstance(it, ast.ClassDef))
        defined = {getattr(it, "name", None) for it in self._tree.body}
        if scope is None and name not in defined:
            self._opens_every_class = True
            self.is_open |= (dotted(target) or ("",))[-1] in self._module.split(".")
        elif scope and name == self._module.rpartition(".")[2]:
            self.is_open = True

    def _see_modules(self, trail: list[ast.AST]) -> None:
        use = trail[-2]
        if isinstance(use, ast.Subscript):
            self.makes_modules |= isinstance(use.ctx, ast.Store)
            if self._is_own_name(use.slice) and not _is_read(trail[:-1], attributes=True):
                self.exports_enums = self._only_gets_enum_members(trail[-3])
                self.is_open |= not self.exports_enums
        elif isinstance(use, ast.Attribute) and isinstance(call := trail[-3], ast.Call):
            self.makes_modules |= use.attr in ("setdefault", "update", "__setitem__")
            self.is_open |= any(map(self._is_own_name, call.args[:1]))

    def _only_gets_enum_members(self, use: ast.AST) -> bool:
        """`module = sys.modules[__name__]`, then only `setattr(module, item.name, …)` for items of its own classes."""
        alias = dotted(use.targets[0]) if isinstance(use, ast.Assign) and use in self._tree.body else None
        nodes = list(in_scope(self._tree)) if alias else []
        calls = [it for it in nodes if isinstance(it, ast.Call) and dotted(it.func) == ("setattr",) and it.args[1:]]
        members = [it for it in calls if dotted(it.args[0]) == alias and getattr(it.args[1], "attr", "") == "name"]
        loops = [it for it in nodes if isinstance(it, ast.For) and any(call in ast.walk(it) for call in members)]
        own = {getattr(it, "name", "") for it in self._tree.body} | {getattr(it.target, "id", "") for it in loops}
        sources = {it.id for loop in loops for it in ast.walk(loop.iter) if isinstance(it, ast.Name)}
        return bool(members) and sources <= own and sum(dotted(it) == alias for it in nodes) == len(members) + 1

    def _see_at_top(self, statement: ast.AST) -> None:
        """A class that is handed to a function, or patched, as the module loads."""
        if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            owner = call.func.value if isinstance(call.func, ast.Attribute | ast.Subscript) else call.func
            parts = [*call.args, *(word.value for word in call.keywords), owner]
            if getattr(call.func, "attr", "") != "register" or not call.args:
                self._open_classes.update(it.id for part in parts for it in ast.walk(part) if isinstance(it, ast.Name))
        elif isinstance(statement, ast.For):
            self._open_classes.update(it.id for it in ast.walk(statement.iter) if isinstance(it, ast.Name))
        for target in statement.targets if isinstance(statement, ast.Assign) else ():
            if (words := dotted(target)) and words[1:]:
                self.patched.setdefault(words[-2], []).append(words[-1])
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.stmt | ast.excepthandler) and not isinstance(child, _SCOPES):
                self._see_at_top(child)


def tricks(tree: ast.Module, source: bytes, module: str) -> Tricks:
    found = Tricks(tree, source, module)
    found.study()
    return found


def _around(trail: list[ast.AST], lines: list[int]) -> Iterator[list[ast.AST]]:
    """The way down to each node that spans one of the lines."""
    for child in ast.iter_child_nodes(trail[-1]):
        first = min((it.lineno for it in getattr(child, "decorator_list", ())), default=getattr(child, "lineno", 0))
        place = bisect_left(lines, first)
        if child._fields and place < len(lines) and (not first or lines[place] <= getattr(child, "end_lineno", 0)):
            yield [*trail, child]
            yield from _around([*trail, child], lines)


def _scope_of(trail: list[ast.AST]) -> ast.AST | None:
    return next((it for it in reversed(trail[:-1]) if isinstance(it, _SCOPES)), None)


def _below_ifs(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield from _below_ifs(statement.body + statement.orelse) if isinstance(statement, ast.If) else [statement]


def _is_read(trail: list[ast.AST], attributes: bool = False) -> bool:
    """Whether the last node's value is only looked at, where it stands."""
    node, use = trail[-1], trail[-2]
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(use, ast.Subscript):
        return not isinstance(use.ctx, ast.Store)
    if isinstance(use, ast.Attribute):
        return isinstance(use.ctx, ast.Load) and (use.attr in _READING_METHODS or (attributes and use.attr[:2] != "__"))
    if isinstance(use, ast.Call):
        called = getattr(use.func, "id", None) or getattr(use.func, "attr", "")
        return called in _ONLY_READS | {"getattr", "hasattr", "getmembers", "iter_modules", "walk_packages"}
    is_unpacked = isinstance(use, ast.Starred) or (isinstance(use, ast.keyword) and use.arg is None)
    return is_unpacked or isinstance(use, ast.Compare | ast.For | ast.comprehension | ast.BinOp | ast.Dict)


def _only_reads(tree: ast.AST, name: str) -> bool:
    pairs = ([outer, inner] for outer in ast.walk(tree) for inner in ast.iter_child_nodes(outer))
    return all(_is_read(pair) for pair in pairs if getattr(pair[1], "id", "") == name)


def _is_in_a_body(trail: list[ast.AST]) -> bool:
    """Of a function, and not in its defaults or decorators, which run as the module loads."""
    return any(isinstance(outer, FUNCTIONS) and isinstance(inner, ast.stmt) for outer, inner in pairwise(trail))
