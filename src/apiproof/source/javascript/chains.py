"""Follows values through JavaScript and TypeScript, in the order of the text. Types count, however imported."""

from __future__ import annotations

import re
from collections import ChainMap

from apiproof.source.chains import OWN, PART, Chain, Outline, follow, result_of
from apiproof.source.javascript.token_list import OPENERS, TokenList
from apiproof.source.javascript.tokens import TEXT

_DECLARATIONS = ("const", "let", "var", "using")
_TYPE_WRAPPERS = ("Promise", "Readonly", "Partial", "Required", "NonNullable", "Awaited")
_PLAIN_TYPES = ("any", "unknown", "object", "string", "number", "boolean", "void")
_MODIFIERS = ("public", "private", "protected", "readonly", "static", "declare", "override", "async", "...")
_PREFIXES = ("await", "new", "async")
_KEYWORDS = ("return", "if", "for", "while", "switch", "catch", "typeof", "throw", "else", "of", "in", "export", "case")
_COMPONENT = r"<([A-Z][\w$]*(?:\.[\w$]+)*)"

Value = tuple[Chain | None, int]  # and the position after the expression


def read(text: str, language: str, outline: Outline) -> None:
    tokens = TokenList(text, language)
    _Block(tokens, outline, ChainMap(), None).read(0, tokens.end)


class _Block:
    def __init__(
        self, tokens: TokenList, outline: Outline, variables: ChainMap[str, Chain | None], result: Chain | None
    ) -> None:
        self._tokens = tokens
        self._outline = outline
        self._variables = variables
        self._result = result  # what a `return` here defines

    def _inner(self) -> _Block:
        return _Block(self._tokens, self._outline, self._variables.new_child(), self._result)

    def read(self, index: int, end: int) -> None:
        while index < end:
            index = max(self._statement(index), index + 1)

    def _statement(self, index: int) -> int:
        tokens = self._tokens
        word, following = tokens.text(index), tokens.text(index + 1)
        if tokens.text(index - 1) in (".", "?."):
            return index + 1
        if (word == "import" and following not in ("(", ".")) or (word == "export" and following in ("{", "*")):
            return self._import_or_export(index)
        if word in _DECLARATIONS:
            return self._declaration(index + 1)
        if word in ("class", "interface") and tokens.name(index + 1):
            return self._class(index + 1)
        if word == "return" or (word == "default" and tokens.text(index - 1) == "export"):
            value, end = self._value(index + 1)
            self._outline.define(self._result if word == "return" else Chain(OWN, ("default",)), value)
            return end
        if word == "{":
            self._inner().read(index + 1, tokens.closer(index))
            return tokens.after(index)
        if following == ":" and tokens.name(index) and tokens.text(index - 1) in ("{", ","):  # a key
            return index + 2
        if tokens[index].kind == TEXT:
            self._components(index)
        return self._expression_statement(index)

    def _expression_statement(self, index: int) -> int:
        tokens = self._tokens
        target, end = self._value(index)
        variable = tokens.name(index) if end == index + 1 else ""
        if variable and tokens.text(end) == "instanceof":
            tested, end = self._value(end + 1)
            self._variables[variable] = result_of(tested)
        elif end > index and tokens.is_assignment(end):
            value, end = self._value(end + 1)
            self._outline.define(target, value)
            if variable and value:
                scope = next((scope for scope in self._variables.maps if variable in scope), self._variables)
                scope[variable] = value
        return end

    def _components(self, index: int) -> None:
        markup = self._tokens[index]
        for tag in re.finditer(_COMPONENT, markup.text):
            first, *others = tag[1].split(".")
            line = markup.line + markup.text.count("\n", 0, tag.start())
            self._outline.use(line, follow(self._variable(first), *others))

    def _import_or_export(self, start: int) -> int:
        tokens = self._tokens
        end = start + 1
        while tokens.text(end) not in ("", ";", "=") and tokens.text(end - 1) != "}":
            end = tokens.after(end)
        if tokens.text(end) == "=":  # import a = require('a')
            return self._declaration(end - 1)
        module = tokens.string(end + 1 if tokens.text(end) == "from" else end)
        for index in range(start + 1, end):
            word, previous = tokens.text(index), tokens.text(index - 1)
            if word == "*" and tokens.text(index + 1) == "from":
                self._outline.star_modules.append(module)
            elif tokens.name(index) and tokens.text(index + 1) in (",", "}", "from"):
                exported = tokens.text(index - 2) if previous == "as" else word
                if "{" not in map(tokens.text, range(start, min(index, start + 5))):
                    exported = "*" if previous == "as" else "default"
                self._bind(word, self._imported(module, exported))
        return end

    def _imported(self, module: str, exported: str) -> Chain | None:
        if not module:
            return self._variable(exported)
        return Chain(module, () if exported == "*" else (exported,))

    def _bind(self, name: str, value: Chain | None) -> None:
        self._variables[name] = value
        if len(self._variables.maps) == 1 and value != Chain(OWN, (name,)):
            self._outline.define(Chain(OWN, (name,)), value)

    def _bind_pattern(self, index: int, value: Chain | None) -> None:
        tokens = self._tokens
        if tokens.name(index):
            self._bind(tokens.name(index), value)
        elif tokens.text(index) == "[":
            for item in tokens.items(index):
                self._bind_pattern(item, follow(value, PART))
        elif tokens.text(index) == "{":
            for item in filter(tokens.name, tokens.items(index)):
                member = follow(value, tokens.name(item))
                if value and value.steps:  # taking an export is an import, and no use yet
                    self._outline.use(tokens[item].line, member)
                self._bind_pattern(item + 2 if tokens.text(item + 1) == ":" else item, member)

    def _declaration(self, pattern: int) -> int:
        tokens = self._tokens
        declared, index = self._annotation(tokens.after(pattern))
        value = None
        if tokens.text(index) in ("=", "of"):
            value, end = self._value(index + 1, name=Chain(OWN, (tokens.name(pattern),)))
            value = follow(value, PART) if tokens.text(index) == "of" else value
            index = end
        self._bind_pattern(pattern, declared or value)
        if tokens.text(index) == ",":
            return self._declaration(index + 1)
        return index

    def _annotation(self, index: int) -> Value:
        """The instance that a `: Type` here describes."""
        tokens = self._tokens
        if tokens.text(index) in ("?", "!") and tokens.text(index + 1) == ":":
            index += 1
        if tokens.text(index) != ":":
            return None, index
        return self._type(index + 1)

    def _type(self, index: int) -> Value:
        tokens = self._tokens
        end = tokens.type_end(index)
        while tokens.text(index) in (*_TYPE_WRAPPERS, "<", "|", "null", "undefined"):
            index += 1
        if tokens.text(index) == "{":
            shape = Chain(OWN, (f"type at {index}",))
            self._members(index, shape)
            return result_of(shape), end
        if tokens.name(index) in ("", *_PLAIN_TYPES) or tokens.text(end - 1) == "]":
            return None, end
        chain = self._variable(tokens.name(index))
        while tokens.text(index + 1) == ".":
            index += 2
            chain = follow(chain, tokens.name(index))
        self._outline.use(tokens[index].line, chain)
        return result_of(chain), end

    def _class(self, index: int) -> int:
        tokens = self._tokens
        own_class = Chain(OWN, (tokens.name(index),))
        while index < tokens.end and tokens.text(index) not in ("{", ";"):
            if tokens.text(index) == "extends":
                base, _ = self._type(index + 1)
                self._outline.define(result_of(own_class), base)
            index = tokens.after(index)
        self._outline.define(own_class, None)
        self._members(index, own_class)
        return tokens.after(index)

    def _members(self, opener: int, own_class: Chain) -> None:
        """Of a class, an interface or an object's type."""
        tokens = self._tokens
        body = self._inner()
        body._variables["this"] = result_of(own_class)
        index = opener + 1
        while index < tokens.closer(opener):
            member = follow(result_of(own_class), tokens.name(index))
            parameters = tokens.after_type_arguments(index + 1)
            if tokens.name(index) and tokens.function_body(parameters):
                self._outline.define(member, None)
                index = body._function(parameters, member, None)
            elif tokens.name(index) and tokens.text(index + 1) in (":", "?", "!", "="):
                declared, index = body._annotation(index + 1)
                value, index = body._value(index + 1, member) if tokens.text(index) == "=" else (None, index)
                self._outline.define(member, declared or value)
            else:
                index = max(body._statement(index), index + 1)

    def _function(self, start: int, name: Chain | None, argument: Chain | None) -> int:
        """`start` is its first bracket, or its only parameter. `argument` is what an untyped parameter gets."""
        tokens = self._tokens
        inner = self._inner()
        inner._result = result_of(name)
        body = tokens.function_body(start) or start + 2
        for index in tokens.items(start) if tokens.text(start) == "(" else [start]:
            is_field = tokens.text(index) in _MODIFIERS
            while tokens.text(index) in _MODIFIERS:
                index += 1
            declared, _ = self._annotation(tokens.after(index))
            inner._bind_pattern(index, declared or argument)
            if is_field:
                self._outline.define(follow(self._variables.get("this"), tokens.name(index)), declared)
        self._outline.define(inner._result, self._annotation(tokens.after(start))[0])
        if tokens.text(body) == "{":
            inner.read(body + 1, tokens.closer(body))
            return tokens.after(body)
        end = tokens.expression_end(body)
        self._outline.define(inner._result, inner._first_value(body, end))
        return end

    def _first_value(self, start: int, end: int) -> Chain | None:
        """Reads all between the two, and gives the value that it starts with."""
        if self._tokens.text(start + 1) in ("instanceof", "="):
            self.read(start, end)
            return None
        value, index = self._value(start)
        self.read(index, end)
        return value

    def _variable(self, name: str) -> Chain | None:
        return self._variables.get(name, Chain(OWN, (name,)))

    def _value(self, index: int, name: Chain | None = None, argument: Chain | None = None) -> Value:
        """Of a name, a bracket or a function, and what follows it. `name` and `argument` are for a function."""
        tokens = self._tokens
        while tokens.text(index) in _PREFIXES:
            index += 1
        if tokens.text(index) == "function":
            index += 2 if tokens.text(index + 1) == "*" else 1
        word = tokens.name(index)
        if word in _KEYWORDS:
            return None, index
        parameters = tokens.after_type_arguments(index + 1)
        if word and tokens.function_body(parameters) and tokens.text(index - 1) != "?":
            name = Chain(OWN, (word,))
            self._outline.define(name, None)
            return name, self._function(parameters, name, argument)
        if tokens.function_body(index) or (word and tokens.text(index + 1) == "=>"):
            return name, self._function(index, name, argument)
        if word in ("require", "import") and tokens.text(index + 1) == "(" and tokens.string(index + 2):
            return self._suffixes(Chain(tokens.string(index + 2)), tokens.after(index + 1))
        if tokens.text(index) == "(":
            return self._suffixes(self._first_value(index + 1, tokens.closer(index)), tokens.after(index))
        if not word or word == "class":
            return None, index
        self._outline.use(tokens[index].line, self._variable(word))
        return self._suffixes(self._variable(word), index + 1)

    def _suffixes(self, chain: Chain | None, index: int) -> Value:
        tokens = self._tokens
        while True:
            index = tokens.after_type_arguments(index)
            text = tokens.text(index)
            if text in (".", "?.") and tokens.name(index + 1):
                chain = follow(chain, tokens.name(index + 1))
                self._outline.use(tokens[index + 1].line, chain)
                index += 2
            elif text == "?." or (text == "!" and tokens.text(index + 1) in (".", *OPENERS)):
                index += 1
            elif text == "(":
                self._arguments(index, chain)
                chain, index = result_of(chain), tokens.after(index)
            elif text == "[":
                self.read(index + 1, tokens.closer(index))
                chain, index = follow(chain, tokens.string(index + 1) or PART), tokens.after(index)
            elif text == "as":
                declared, index = self._type(index + 1)
                return chain if tokens.text(index - 1) == "const" else declared, index
            else:
                return chain, index

    def _arguments(self, opener: int, callee: Chain | None) -> None:
        tokens = self._tokens
        starts = tokens.items(opener)
        for start, end in zip(starts, [*starts[1:], tokens.closer(opener)], strict=False):
            if tokens.text(start) == "{":
                for key in tokens.items(start):
                    if keyword := tokens.name(key) or tokens.string(key):
                        self._outline.use(tokens[key].line, callee, keyword)
            _, index = self._value(start, argument=follow(result_of(callee), PART))
            self.read(index, end)
