"""Where an issue leans on a claim that is recorded as false: in its words, or in the code that it proposes."""

from __future__ import annotations

import re
from functools import cached_property

from apiproof.issues import prose
from apiproof.issues.code_check import Proposal, line_of
from apiproof.issues.issue import Issue
from apiproof.issues.rows import Check, Result, Row
from apiproof.packages.name_uses import NameFinder
from apiproof.packages.python import well_known
from apiproof.project.project import Project
from apiproof.registry.evidence import registry_of
from apiproof.registry.record import FAIL, PASS, STALE, Claim, Record
from apiproof.registry.state import state_of
from apiproof.registry.subjects import subjects
from apiproof.support.text import one_line

_WORD = r"\w+(?:'t)?"
_FILLER = "a an the is are be it its as of to in on by for with that this and or does do will when into from"
_NEGATION = r"\b(?:not|never|cannot|no longer)\b|n't\b"
_DISOWNING = (
    r"\b(?:false|untrue|wrong\w*|refuted|disproved|mistaken\w*|incorrect\w*|myth|used to"
    r"|(?:we|had) (?:assumed|thought))\b"
)
_FEWEST_WORDS = 3  # with fewer, a sentence could have them all by chance
_WORDS_THAT_NEED_NO_PACKAGE = 5
_NEARLY_ALL = 0.7
_SUBJECT_LENGTH = 80


class FalseClaims:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _records(self) -> list[Record]:
        return [record for record in registry_of(self._project).all() if record.claims(FAIL)]

    def rows(self, issue: Issue, proposals: list[Proposal]) -> list[Row]:
        if not self._records:
            return []
        sentences = prose.sentences(prose.split(issue.body).prose.replace("\u2019", "'"))
        stems_by_sentence = {sentence: _stems(sentence) for sentence in sentences}
        all_stems = _stems(issue.text)
        finder = NameFinder(self._project)
        rows = []
        for record in self._records:
            for claim in record.claims(FAIL):
                share = 0.0
                if _is_in_context(claim, record, all_stems):
                    share = _share_stated(claim, record, stems_by_sentence)
                if share == 1:
                    rows.append(self._row(claim, record, Result.FAIL, "the issue states it"))
                elif share >= _NEARLY_ALL:
                    rows.append(self._row(claim, record, Result.WARN, "the issue says nearly the same"))
                elif line := _line_using(claim, record, proposals, finder):
                    rows.append(self._row(claim, record, Result.WARN, f"its code may rely on it: {line}"))
        return rows

    def _row(self, claim: Claim, record: Record, result: Result, how: str) -> Row:
        detail = f'recorded as false in "{one_line(record.target)}"'
        if claim.observed:
            detail += f" (seen: {one_line(claim.observed, 160)})"
        state = state_of(record, self._project)
        if state.name == STALE:
            result = Result.WARN
            detail += f", which is stale ({state.reason})"
        return Row(Check.CLAIM, one_line(claim.claim, _SUBJECT_LENGTH), result, f"{detail}, and {how}")


def _stems(text: str) -> set[str]:
    words = set(re.findall(_WORD, re.sub(_NEGATION, " ", text.lower()))).difference(_FILLER.split())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word) for word in words}


def _is_in_context(claim: Claim, record: Record, issue_stems: set[str]) -> bool:
    """A short claim, such as "it follows redirects", may be said of anything."""
    length = len(_stems(claim.claim))
    if length >= _WORDS_THAT_NEED_NO_PACKAGE:
        return True
    names = list(claim.packages or [covered.name for covered in record.covers])
    for name in list(names):
        names += well_known.other_names(name)
    has_a_name = length >= _FEWEST_WORDS and re.search(r"\w[_.(]\w|[a-z][A-Z]", claim.claim)
    return length > 1 and (bool(has_a_name) or any(_stems(name) <= issue_stems for name in names))


def _share_stated(claim: Claim, record: Record, stems_by_sentence: dict[str, set[str]]) -> float:
    """The most of the claim's words that one sentence has, which neither denies it nor is closer to a true claim."""
    best = 0.0
    for sentence, stems in stems_by_sentence.items():
        share = _share(claim, stems)
        if share < _NEARLY_ALL or _denies(sentence, claim):
            continue
        rivals = [true_claim for true_claim in record.claims(PASS) if _share(true_claim, _stems(claim.claim)) > 0]
        if share == 1 or all(_share(rival, stems) < share for rival in rivals):
            best = max(best, share)
    return best


def _share(claim: Claim, sentence_stems: set[str]) -> float:
    stems = _stems(claim.claim)
    return len(stems & sentence_stems) / max(len(stems), 1)


def _denies(sentence: str, claim: Claim) -> bool:
    """What follows "so" is a consequence, and its "not" is no denial."""
    sentence, stated = sentence.lower(), claim.claim.lower()
    if set(re.findall(_DISOWNING, sentence)).difference(re.findall(_DISOWNING, stated)):
        return True
    stems = _stems(stated)
    clauses = re.split(r",? \b(?:so|because|since|therefore|which)\b|, ", sentence)
    relevant = [clause for clause in clauses if len(_stems(clause) & stems) > 1] or [sentence]
    return bool(re.search(_NEGATION, " ".join(relevant))) != bool(re.search(_NEGATION, stated))


def _line_using(claim: Claim, record: Record, proposals: list[Proposal], finder: NameFinder) -> str | None:
    for proposal in proposals:
        if any(map(record.is_about, proposal.packages)):
            code = proposal.block.code
            for line in finder.lines_using(subjects([claim]), proposal.path, code):
                if line in proposal.block.proposed_lines:
                    return line_of(code, line)
    return None
