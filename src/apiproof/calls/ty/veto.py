"""The reasons why a member or a call that ty objects to may still work at run time. Any one of them is a veto."""

from __future__ import annotations

import re
from collections.abc import Hashable

from apiproof.calls import quirks
from apiproof.calls.python.model import DefinedClass
from apiproof.calls.python.modules import binary_may_spell
from apiproof.calls.ty.codebase import Codebase
from apiproof.calls.ty.fillers import COMPUTED_NAME, hands_itself_to
from apiproof.calls.ty.lineage import Lineage, may_allow_extra_fields, sets_computed_names
from apiproof.calls.ty.receivers import Receiver
from apiproof.calls.ty.surroundings import Surroundings
from apiproof.packages.package import Package
from apiproof.support.struct import Struct

# A test may pass a mock where a real instance is declared.
_OF_A_MOCK = re.compile(
    r"assert_\w+|call(?:ed|_count|_args|_args_list)|await_\w+|return_value|side_effect|(?:mock|method)_calls|\w+_mock"
)
_COMPUTED_SETATTR = re.compile(rf"\bsetattr\(\s*(?!self,|cls,)([\w.]+),{COMPUTED_NAME}")
_SAMPLED_NAMES = 8
_ANY_GETATTR = re.compile(r"\b__getattr(?:ibute)?__\s*[(=]")


class Subject(Struct):
    """A receiver, with all that is known about its class."""

    receiver: Receiver
    lineage: Lineage
    packages: list[Package]  # of the classes in its lineage, the nearest first
    imported: list[Package]  # by the file that uses it


class Veto:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._subclass_texts: dict[Hashable, list[tuple[str, str]]] = {}

    def may_have(self, subject: Subject, name: str, *, is_called: bool) -> bool:
        """Whether an instance may have the member after all. The cheap questions come first."""
        lineage = subject.lineage
        if removal_advice(subject, name):
            texts = self._surroundings.project.texts.values()
            may_be_a_subclass = any(re.search(quirks.SUBCLASSES_THAT_KEEP_REMOVED_METHODS, text) for text in texts)
            if not may_be_a_subclass and not self._is_set_by_the_project(subject, name):
                return False
        if name.startswith("_") or _OF_A_MOCK.fullmatch(name) or lineage.has_any_name or lineage.mentions(name):
            return True
        if own_classes_may_give(subject.receiver, name, is_called):
            return True
        is_own_and_generated = lineage.is_generated and bool(subject.receiver.own_classes)
        if not is_called and (lineage.has_any_data or is_own_and_generated):
            return True
        if self._is_set_by_the_project(subject, name) or self._may_be_set_in_bulk(subject, name, is_called):
            return True
        if self._is_filled_by_a_function(subject):
            return True
        if lineage.is_compiled and self._is_in_a_binary(subject, name):
            return True
        # A binary holds the names of its methods, but may hold those of other attributes compressed.
        is_in_doubt = lineage.is_generated or (lineage.is_compiled and not is_called)
        if is_in_doubt and not lineage.says_removed(name) and self._may_be_generated(subject, name):
            return True
        return self._is_set_by_a_package(subject, name) or self._is_in_a_subclass(subject, name, is_called)

    def may_be_overridden(self, subject: Subject, method: str, keyword: str | None) -> bool:
        """Whether the call may reach another method than the class's own: one that takes the keyword, if given."""
        if subject.lineage.replaces(method):
            return True
        if any(cls.mentions(method) or not cls.is_plain for cls in subject.receiver.own_classes):
            return True
        if _is_exact(subject):
            return False
        signature = re.compile(rf"\bdef {method}\b.*?\)\s*(?:->|:)", re.DOTALL)
        for _, body in self._subclasses(subject):
            if method not in body:
                continue
            if _sets_on_self(body, method) or _sets_in_class_body(body, method):
                return True
            for override in signature.findall(body):
                if keyword is None or keyword in override or "**" in override:
                    return True
        return False

    def _is_set_by_the_project(self, subject: Subject, name: str) -> bool:
        """A class of the project's may be mixed with any other of them, so there any definition counts."""
        for text in self._surroundings.project.mentioning(name).values():
            if _assigns(text, name) or _may_register(text, name):
                return True
            if subject.receiver.own_classes and _defines(text, name):
                return True
        return False

    def _may_be_set_in_bulk(self, subject: Subject, name: str, is_called: bool) -> bool:
        """By a loop of `setattr` outside the class, as requests fills its `codes` from a table.

        What a package's function copies onto an instance, as pandas copies a frame's metadata, is data and no method.
        """
        package = self._surroundings.of_package(subject.packages[0])
        for codebase in (package, self._surroundings.project):
            indentation = "" if is_called and codebase is package else r"[ \t]*"
            for text in codebase.mentioning("setattr(").values():
                targets = set(_COMPUTED_SETATTR.findall(text))
                if targets and not is_called and _quotes(text, name):
                    return True
                for target in targets:
                    if _is_given_an_instance(target, indentation, subject.lineage.names, text):
                        return True
        return False

    def _is_filled_by_a_function(self, subject: Subject) -> bool:
        codebases = [self._surroundings.of_package(package) for package in subject.packages]
        class_texts = list(subject.lineage.texts)
        if subject.receiver.own_classes:
            codebases.append(self._surroundings.project)
            class_texts += [cls.text for cls in subject.receiver.own_classes]
        for codebase in codebases:
            for function in codebase.fillers:
                if any(hands_itself_to(function, text) for text in class_texts):
                    return True
        return False

    def _is_set_by_a_package(self, subject: Subject, name: str) -> bool:
        """As a middleware sets `request.user`, or a plugin adds a method."""
        class_names = set(filter(None, subject.lineage.names))
        for package in subject.packages:
            for text in self._surroundings.of_package(package).mentioning(name).values():
                if _assigns(text, name):
                    return True
                is_about_the_class = any(f"setattr({class_name}," in text for class_name in class_names)
                if is_about_the_class and (_quotes(text, name) or _defines(text, name)):
                    return True
        top_names = [package.name for package in subject.packages]
        for extension in self._extensions(subject):
            for text in extension.mentioning(name).values():
                knows_the_package = any(top_name in text for top_name in top_names)
                if knows_the_package and (_assigns(text, name) or _may_register(text, name)):
                    return True
        return False

    def _is_in_a_subclass(self, subject: Subject, name: str, is_called: bool) -> bool:
        """`Image.open` is declared to give an ImageFile, and for a GIF gives a subclass that has `n_frames`."""
        if _is_exact(subject):
            return False
        own_texts = self._surroundings.of_package(subject.packages[0]).texts
        for path, body in self._subclasses(subject):
            if name in body and (_defines(body, name) or _sets_on_self(body, name)):
                return True
            is_made_by_the_package = path in own_texts and not subject.receiver.own_classes
            if is_made_by_the_package and _may_make_up_members(path, body, is_called):
                return True
        return False

    def _may_be_generated(self, subject: Subject, name: str) -> bool:
        """Generated members take their names from somewhere: a string, another definition, or a template."""
        project = self._surroundings.project.mentioning(name)
        if any(re.search(rf"(?<![\w.]){name}\b", text) for text in project.values()):
            return True
        for package in subject.packages:
            codebase = self._surroundings.of_package(package)
            if any(_quotes(text, name) or _is_member(text, name) for text in codebase.mentioning(name).values()):
                return True
            if _may_be_composed(codebase, name):
                return True
        return False

    def _is_in_a_binary(self, subject: Subject, name: str) -> bool:
        """A stub may leave members out, but the binary that has the class spells them all."""
        binaries = []
        for package in subject.packages:
            binaries += self._surroundings.of_package(package).binaries
        stubs = [cls for cls in subject.lineage.classes if cls.file.is_stub]
        if stubs and not subject.lineage.is_generated:
            binaries = [path for path in binaries if any(_may_hold(path, cls) for cls in stubs)] or binaries
        return not binaries or any(binary_may_spell(path, f"{name}\0") for path in binaries)

    def _subclasses(self, subject: Subject) -> list[tuple[str, str]]:
        """The path and the text of each, of the mixins that they bring, and of what else may stand in for the class."""
        owners = [self._surroundings.of_package(package) for package in subject.packages]
        family = self._surroundings.family([*owners, *self._extensions(subject), self._surroundings.project])
        subclasses = []
        for base in subject.receiver.bases:
            key = (family, base.module, base.name)
            if key not in self._subclass_texts:
                marker = quirks.STAND_IN_MARKERS.get(f"{base.module}.{base.name}")
                classes = family.stand_ins_for(base.name, base.classes[0].file.path, marker)
                self._subclass_texts[key] = [(cls.path, family.body_of(cls)) for cls in classes]
            subclasses += self._subclass_texts[key]
        return subclasses

    def _extensions(self, subject: Subject) -> list[Codebase]:
        return self._surroundings.extensions_of(subject.packages[0], subject.imported)


def removal_advice(subject: Subject, name: str) -> str:
    """For a method that the stubs lack, and that is known to have been removed."""
    base = subject.receiver.bases[0]
    return "" if subject.receiver.own_classes else quirks.REMOVED_METHODS.get(f"{base.module}.{base.name}.{name}", "")


def _is_exact(subject: Subject) -> bool:
    return not subject.lineage.may_make_subclasses and subject.receiver.is_exact()


def _may_hold(binary: str, cls: DefinedClass) -> bool:
    """Whether it spells most of the class's longest names. Short ones are found in any binary."""
    public_names = [name for name in cls.definition.names if not name.startswith("_")]
    sample = sorted(public_names, key=len, reverse=True)[:_SAMPLED_NAMES]
    spelled = [name for name in sample if binary_may_spell(binary, f"{name}\0")]
    return len(spelled) * 2 >= len(sample)


def own_classes_may_give(receiver: Receiver, name: str, is_called: bool) -> bool:
    for cls in receiver.own_classes:
        if not cls.is_plain or cls.mentions(name) or _ANY_GETATTR.search(cls.text) or sets_computed_names(cls.text):
            return True
        if not is_called and may_allow_extra_fields(cls.text):
            return True
    return False


def _may_make_up_members(path: str, body: str, is_called: bool) -> bool:
    """Libraries use `__getattribute__` for fields, as numpy's records do, and `__getattr__` to pass methods on."""
    if not is_called:
        return bool(_ANY_GETATTR.search(body))
    return "def __getattr__(" in body and not path.endswith(quirks.FILES_WHERE_GETATTR_GIVES_ONLY_DATA)


def _sets_on_self(text: str, name: str) -> bool:
    """Also as one of several targets, or as the target of a `for` or a `with`."""
    return bool(re.search(rf"self\.{name}\b(?:[\w., ]*\)? *(?::[^=\n]+)?=(?!=)|.* in )|\bas self\.{name}\b", text))


def _sets_in_class_body(body: str, name: str) -> bool:
    """What is indented further than the first method is a local variable."""
    first_method = re.search(r"(?m)^([ \t]+)(?:async )?def ", body)
    for indentation in re.findall(rf"(?m)^([ \t]*)(?:\w+ = )*{name}\b *(?::[^=\n]+)?=(?!=)", body):
        if first_method is None or len(indentation) <= len(first_method[1]):
            return True
    return False


def _assigns(text: str, name: str) -> bool:
    """Sets the attribute on something other than `self`: `request.user = …`, or `setattr(request, "user", …)`."""
    plain = rf"\.(?<!\bself\.){name}\b *(?::[^=\n]+|(?:, *[\w.]+)+ *)?=(?!=)"
    by_name = rf"""(?:setattr|\.object|\.setdefault|_to_class)\([^()]*?['"]{name}['"]|__dict__\[['"]{name}['"]\]"""
    return bool(re.search(plain, text) or re.search(by_name, text))


def _is_given_an_instance(variable: str, indentation: str, class_names: list[str], text: str) -> bool:
    assignment = rf"(?m)^{indentation}{re.escape(variable)}(?::[^=\n]+)? = (?:\w+\.)*(\w+)[(\[]"
    return any(class_name in class_names for class_name in re.findall(assignment, text))


def _may_register(text: str, name: str) -> bool:
    """A file that adds members by name, and has this one as a string or a function."""
    if not re.search(quirks.MEMBER_REGISTRATION_PATTERN, text):
        return False
    return _quotes(text, name) or bool(re.search(rf"(?m)^(?:async )?def {name}\b", text))


def _defines(text: str, name: str) -> bool:
    return bool(re.search(rf"(?m)\b(?:def|class) {name}\b|^[ \t]*(?:self\.)?{name}\s*(?::|=(?!=))[^\n]*[^,\n]$", text))


def _is_member(text: str, name: str) -> bool:
    """As `_defines`, but not a local variable, which is indented further."""
    return bool(
        re.search(rf"(?m)\b(?:def|class) {name}\b|^(?: {{0,4}}|\t?|\s*self\.){name}\s*(?::|=(?!=)).*[^,\n]$", text)
    )


def _quotes(text: str, name: str) -> bool:
    return f'"{name}"' in text or f"'{name}'" in text


def _may_be_composed(codebase: Codebase, name: str) -> bool:
    """Whether a template can give the name, as Django's `"get_%s_display"` and matplotlib's `"set_" + alias` do."""
    for underscore in re.finditer("_", name):
        start, end = name[: underscore.end()], name[underscore.start() :]
        if _has_template(codebase, start, rf"""{start}(?<=['"]{start})(?:%[s(]|\{{|['"])"""):
            return True
        if _has_template(codebase, end, rf"""{end}(?:(?<=[}}'"]{end})|(?<=[%)]s{end}))['"]"""):
            return True
    return False


def _has_template(codebase: Codebase, part: str, pattern: str) -> bool:
    return any("setattr(" in text and re.search(pattern, text) for text in codebase.mentioning(part).values())
