"""A file's tokens by position, with the questions of grammar that `chains` asks. Broken code gets some answer."""

from __future__ import annotations

from apiproof.source.javascript.tokens import NAME, PUNCTUATION, QUOTED, TEXT, Token, tokenize

OPENERS = ("(", "[", "{")
_CLOSERS = (")", "]", "}")
_NOTHING = Token(TEXT, "", 0)
_BEFORE_A_CONDITION = ("if", "for", "while", "switch", "with", "await", "?", "case")
_INSIDE_A_TYPE = ("|", "&", ".", "<", ",", ":", "typeof", "keyof", "is", "readonly")
_LONGEST_TYPE = 100  # tokens
_LONGEST_ITEM = 2000


class TokenList:
    def __init__(self, text: str, language: str) -> None:
        self._tokens = list(tokenize(text, language))
        self.end = len(self._tokens)
        self._texts = [token.text if token.kind in (NAME, PUNCTUATION) else "" for token in self._tokens]
        self._closers: dict[int, int] = {}
        open_brackets = []
        for index in range(self.end):
            if self.text(index) in OPENERS:
                open_brackets.append(index)
            elif self.text(index) in _CLOSERS and open_brackets:
                self._closers[open_brackets.pop()] = index

    def __getitem__(self, index: int) -> Token:
        return self._tokens[index] if 0 <= index < self.end else _NOTHING

    def text(self, index: int) -> str:
        """Of a name or of punctuation."""
        return self._texts[index] if 0 <= index < self.end else ""

    def name(self, index: int) -> str:
        return self[index].text if self[index].kind == NAME else ""

    def string(self, index: int) -> str:
        return self[index].text[1:-1] if self[index].kind == QUOTED else ""

    def closer(self, opener: int) -> int:
        return self._closers.get(opener, self.end)

    def after(self, index: int) -> int:
        """The next position outside any brackets that open here."""
        return self.closer(index) + 1 if self.text(index) in OPENERS else index + 1

    def items(self, opener: int) -> list[int]:
        """Where each of the things between the brackets starts."""
        starts = []
        index = opener + 1
        while index < self.closer(opener):
            if index == opener + 1 or self.text(index - 1) == ",":
                starts.append(index)
            index = self.type_end(index + 1) if self._is_annotation(index, opener) else self.after(index)
        return starts

    def _is_annotation(self, index: int, opener: int) -> bool:
        """Of a parameter, whose type may have commas of its own."""
        return self.text(index) == ":" and self.text(opener) == "(" and self.text(index + 2) == "<"

    def is_assignment(self, index: int) -> bool:
        return self.text(index) == "=" and self.text(index + 1) != "="

    def expression_end(self, start: int) -> int:
        index = start
        while index < min(self.end, start + _LONGEST_ITEM) and self.text(index) not in (",", ";", *_CLOSERS):
            is_new_statement = self[index].line > self[index - 1].line and self.name(index) and self._ends(index - 1)
            if index > start and is_new_statement:
                break
            index = self.after(index)
        return index

    def _ends(self, index: int) -> bool:
        return self[index].kind != PUNCTUATION or self.text(index) in _CLOSERS

    def type_end(self, start: int) -> int:
        index = start
        depth = 0
        while index < min(self.end, start + _LONGEST_TYPE):
            text = self.text(index)
            goes_on = index == start or self.text(index - 1) in _INSIDE_A_TYPE or text in ("|", "&", ".", "<", "is")
            if text in (";", *_CLOSERS) or not (depth or goes_on or (text == "[" and self.text(index + 1) == "]")):
                break
            depth += (text == "<") - (text == ">")
            index = self.after(index)
        return index

    def after_type_arguments(self, index: int) -> int:
        """The `(` of `<T>(`, or else the same position."""
        if self.text(index) != "<" or ">" not in self._texts[index : index + _LONGEST_TYPE]:
            return index
        end = self.type_end(index)
        return end if self.text(end - 1) == ">" and self.text(end) == "(" else index

    def function_body(self, opener: int) -> int | None:
        """Where the body starts, if this bracket opens a function's parameters or those of a `catch`."""
        if self.text(opener) != "(":
            return None
        index = self.after(opener)
        if self.text(index) == ":":
            index = self.type_end(index + 1)
        if self.text(index) == "=>":
            return index + 1
        if self.text(index) == "{" and self.text(opener - 1) not in _BEFORE_A_CONDITION:
            return index
        return None
