"""Follows values through Python code, in the order of its statements."""

from __future__ import annotations

import ast
import builtins
from collections import ChainMap

from apiproof.source.chains import OWN, PART, Chain, Outline, follow, result_of
from apiproof.source.python.references import parse
from apiproof.source.python.syntax import last_name

_TYPE_WRAPPERS = {"Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Iterator", "AsyncIterator"}
_PROPERTIES = {"property", "cached_property"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

Function = ast.FunctionDef | ast.AsyncFunctionDef


def read(text: str, outline: Outline) -> None:
    if tree := parse(text):
        _Block(outline, ChainMap(), owner=Chain(OWN)).read(tree.body)


class _Block:
    """A module, a class, a function or a comprehension."""

    def __init__(
        self,
        outline: Outline,
        variables: ChainMap[str, Chain | None],
        *,
        owner: Chain | None = None,
        result: Chain | None = None,
    ) -> None:
        self._outline = outline
        self._variables = variables
        self._owner = owner  # the module or class whose names this block defines
        self._result = result  # what its `return` defines
        self._annotated: set[str] = set()
        self._functions: list[tuple[Function, Chain | None]] = []  # each with its class, if it is a method

    def read(self, statements: list[ast.stmt]) -> None:
        """Functions are read last, since they may use what is bound further down."""
        for statement in statements:
            self._visit(statement)
        for function, own_class in self._functions:
            self._read_function(function, own_class)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.expr():
                self._value(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define_function(node)
            case ast.ClassDef():
                self._define_class(node)
            case ast.Assign():
                value = self._value(node.value)
                for target in node.targets:
                    self._assign(target, value)
            case ast.AnnAssign():
                self._assign_annotated(node)
            case ast.Return(value=ast.expr() as returned):
                self._outline.define(self._result, self._value(returned))
            case ast.withitem(optional_vars=ast.expr() as target):
                self._assign(target, self._value(node.context_expr))
            case ast.For() | ast.AsyncFor():
                self._assign(node.target, follow(self._value(node.iter), PART))
                self._visit_all([*node.body, *node.orelse])
            case ast.ExceptHandler(type=ast.expr() as caught, name=str(name)):
                self._bind(name, self._instance_of(caught))
                self._visit_all(list(node.body))
            case _:
                self._visit_all(list(ast.iter_child_nodes(node)))

    def _visit_all(self, nodes: list[ast.AST]) -> None:
        for node in nodes:
            self._visit(node)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                self._bind(alias.asname or module, Chain(module))
                continue
            module = "." * node.level + (node.module or "")
            if alias.name == "*":
                self._outline.star_modules.append(module)
            else:
                self._bind(alias.asname or alias.name, Chain(module, (alias.name,)))

    def _bind(self, name: str, value: Chain | None) -> None:
        if name not in self._annotated:
            self._variables[name] = value
            self._define_member(name, value)

    def _define_member(self, name: str, value: Chain | None) -> None:
        self._outline.define(follow(self._owner, name), value)
        if self._own_class:
            self._outline.define(follow(result_of(self._own_class), name), value)

    @property
    def _own_class(self) -> Chain | None:
        return self._owner if self._owner and self._owner.steps else None

    def _assign(self, target: ast.expr, value: Chain | None) -> None:
        if isinstance(target, ast.Name):
            self._bind(target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            for element in target.elts:
                self._assign(element, follow(value, PART))
        else:
            self._outline.define(self._value(target), value)

    def _assign_annotated(self, node: ast.AnnAssign) -> None:
        value = self._value(node.value) if node.value else None
        declared = self._instance_of(node.annotation)
        self._assign(node.target, declared or value)
        if declared and isinstance(node.target, ast.Name):
            self._annotated.add(node.target.id)

    def _define_class(self, node: ast.ClassDef) -> None:
        self._visit_all([*node.decorator_list, *node.keywords])
        own_class = Chain(OWN, (node.name,))
        for base in node.bases:
            self._outline.define(own_class, self._value(base.value if isinstance(base, ast.Subscript) else base))
        self._outline.define(own_class, None)
        self._variables[node.name] = own_class
        body = _Block(self._outline, self._variables.new_child(), owner=own_class)
        body._visit_all(list(node.body))
        self._functions += body._functions

    def _define_function(self, node: Function) -> None:
        self._visit_all([*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)])
        self._define_member(node.name, None)
        self._variables[node.name] = Chain(OWN, (node.name,))
        self._functions.append((node, self._own_class))

    def _read_function(self, node: Function, own_class: Chain | None) -> None:
        decorators = {last_name(decorator) for decorator in node.decorator_list}
        function = (result_of(own_class) or Chain(OWN)).then(node.name)
        result = function if decorators & _PROPERTIES else result_of(function)
        self._outline.define(result, self._instance_of(node.returns))
        body = _Block(self._outline, self._variables.new_child(), result=result)
        parameters = _parameters(node.args)
        for parameter in parameters:
            body._bind(parameter.arg, self._instance_of(parameter.annotation))
        if own_class and parameters and "staticmethod" not in decorators:
            body._bind(parameters[0].arg, own_class if "classmethod" in decorators else result_of(own_class))
        body.read(node.body)

    def _instance_of(self, annotation: ast.expr | None) -> Chain | None:
        """Of several types, the first that can be followed."""
        match annotation:
            case ast.Name(id="Any"):
                return None
            case ast.Name() | ast.Attribute():
                return result_of(self._value(annotation))
            case ast.Constant(value=str(quoted)) if all(word.isidentifier() for word in quoted.split(".")):
                first, *others = quoted.split(".")
                return result_of(follow(self._variable(first), *others))
            case ast.Subscript() if last_name(annotation.value) in _TYPE_WRAPPERS:
                return self._instance_of(annotation.slice)
            case ast.Subscript():
                return self._instance_of(annotation.value)
            case ast.BinOp():
                return self._instance_of(annotation.left) or self._instance_of(annotation.right)
            case ast.Tuple():
                return _first_known([self._instance_of(element) for element in annotation.elts])
        return None

    def _variable(self, name: str) -> Chain | None:
        if name in self._variables or hasattr(builtins, name):
            return self._variables.get(name)
        return Chain(OWN, (name,))

    def _value(self, node: ast.expr) -> Chain | None:
        """Also notes the uses in the expression."""
        match node:
            case ast.Name():
                chain = self._variable(node.id)
                self._outline.use(node.lineno, chain)
                return chain
            case ast.Attribute():
                chain = follow(self._value(node.value), node.attr)
                self._outline.use(node.end_lineno or node.lineno, chain)
                return chain
            case ast.Call():
                return self._call(node)
            case ast.Await():
                return self._value(node.value)
            case ast.Subscript():
                self._value(node.slice)
                return follow(self._value(node.value), PART)
            case ast.NamedExpr():
                self._assign(node.target, self._value(node.value))
                return self._variable(node.target.id)
            case ast.BoolOp():
                return _first_known([self._value(operand) for operand in node.values])
            case ast.IfExp():
                self._value(node.test)
                return _first_known([self._value(node.body), self._value(node.orelse)])
            case ast.Yield(value=ast.expr() as yielded):  # as a context manager's function does
                self._outline.define(self._result, self._value(yielded))
            case _:
                self._visit_inside(node)
        return None

    def _visit_inside(self, node: ast.expr) -> None:
        block = self
        if isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            block = _Block(self._outline, self._variables.new_child())
        if isinstance(node, ast.Lambda):
            for parameter in _parameters(node.args):
                block._bind(parameter.arg, None)
        elif isinstance(node, _COMPREHENSIONS):
            for generator in node.generators:
                block._assign(generator.target, follow(block._value(generator.iter), PART))
                block._visit_all(list(generator.ifs))
        block._visit_all([child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.comprehension)])

    def _call(self, node: ast.Call) -> Chain | None:
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[ast.Name(id=name), tested]):
                self._variables[name] = self._instance_of(tested) or self._variables.get(name)
        callee = self._value(node.func)
        self._visit_all([*node.args, *node.keywords])
        for keyword in node.keywords:
            if keyword.arg:
                self._outline.use(keyword.lineno, callee, keyword.arg)
        return result_of(callee)


def _parameters(arguments: ast.arguments) -> list[ast.arg]:
    named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    return named + [parameter for parameter in (arguments.vararg, arguments.kwarg) if parameter]


def _first_known(chains: list[Chain | None]) -> Chain | None:
    return next(filter(None, chains), None)
