"""`apiproof impact` on real projects across real upgrades, beside bare ty or tsc run before and after.

The judge is the real upgrade and the project's own tests, kept in impact_truth.jsonl. A finding is false unless the
traceback of a newly failing test has its line, or its command in impact_confirmed.toml works before the upgrade and
fails after it. Exits 1 on a missed limit.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from impact_checker import Answer, Finding, checker_answer
from impact_judge import Truth, confirmed_places, freeze, frozen_truths, judge
from impact_projects import Case, all_cases
from measure import ENV, LAUNCHER
from toolbox import build_apiproof, run, tsc, ty

WITHOUT_TESTS, WITH_TESTS, BARE = "impact", "impact --test", "bare ty or tsc"
LEAST_FORESEEN = {WITHOUT_TESTS: 0.7, WITH_TESTS: 1.0}
MOST_TIMES_BARE = 3.0


@dataclass
class Score:
    breaking: int = 0
    foreseen: int = 0
    harmless: int = 0
    called_broken: int = 0
    undecided: int = 0
    findings: int = 0
    false_findings: list[str] = field(default_factory=list)

    def add(self, answer: Answer, truth: Truth, true_places: set[tuple[str, int]]) -> None:
        """A break is foreseen only by a true finding."""
        false = [finding for finding in answer.findings if (finding.file, finding.line) not in true_places]
        self.findings += len(answer.findings)
        self.false_findings += [f"{truth.name} {wrong.file}:{wrong.line} {wrong.message}" for wrong in false]
        self.undecided += answer.verdict not in ("breaks", "nothing found")
        if truth.breaks:
            self.breaking += 1
            self.foreseen += len(false) < len(answer.findings)
        else:
            self.harmless += 1
            self.called_broken += answer.verdict == "breaks"


def impact_answer(case: Case, *flags: str) -> Answer:
    """The output is kept beside the project."""
    command = [LAUNCHER, "impact", case.upgrade, "--json", *flags]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=case.root, env=ENV, text=True, capture_output=True, stdin=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    log_name = "impact-test" if flags else "impact"
    case.root.with_name(f"{case.name}.{log_name}.log").write_text(done.stderr + done.stdout)
    if changes := run("git", "status", "--porcelain", cwd=case.root):
        sys.exit(f"apiproof changed {case.name}:\n{changes}")
    if not done.stdout:
        return Answer("no answer", [], seconds)
    report = json.loads(done.stdout)
    findings = [Finding(row["file"] or "", row["line"] or 0, row["message"]) for row in report["findings"]]
    return Answer(report["verdict"], findings, seconds)


def forget_answers() -> None:
    """So that a timed run is like the first in a project. Downloads and apiproof's own bytecode stay."""
    for entry in Path(ENV["APIPROOF_HOME"], "cache").glob("*"):
        if entry.is_file():
            entry.unlink()


def measure_case(case: Case, truth: Truth, scores: dict[str, Score], rounds: int) -> float:
    """Adds to the scores, and returns how many times longer than the bare checker apiproof takes."""
    true_places = confirmed_places(case) | truth.places()
    case.reset()
    if case.dependency_version() != truth.old_version:
        sys.exit(f"{case.name} is not installed as it was judged: {case.dependency_version()}")
    answers = {WITHOUT_TESTS: impact_answer(case)}
    if WITH_TESTS in scores:
        answers |= {WITH_TESTS: impact_answer(case, "--test", case.test), BARE: checker_answer(case)}
    for tool, answer in answers.items():
        scores[tool].add(answer, truth, true_places)

    ratios = []
    for _ in range(rounds):
        forget_answers()
        ratios.append(impact_answer(case).seconds / checker_answer(case).seconds)
    ratio = statistics.median(ratios or [float("nan")])
    cells = "".join(f"{answer.verdict:>15}{len(answer.findings):4}" for answer in answers.values())
    print(f"{case.name:24}{case.upgrade:24}{'breaks' if truth.breaks else 'harmless':9}{cells}{ratio:8.1f}", flush=True)
    return ratio


def show(scores: dict[str, Score]) -> None:
    print(f"\n{'':16}{'foreseen':>10}{'harmless, called broken':>25}{'undecided':>11}{'false findings':>16}")
    for tool, score in scores.items():
        foreseen, called_broken = f"{score.foreseen} of {score.breaking}", f"{score.called_broken} of {score.harmless}"
        false = f"{len(score.false_findings)} of {score.findings}"
        print(f"{tool:16}{foreseen:>10}{called_broken:>25}{score.undecided:11}{false:>16}")
    for tool, score in scores.items():
        for finding in score.false_findings:
            print(f"NOT CONFIRMED, {tool}: {finding.splitlines()[0][:200]}")


def is_accurate_enough(scores: dict[str, Score]) -> bool:
    for tool in LEAST_FORESEEN.keys() & scores.keys():
        score = scores[tool]
        if score.foreseen < LEAST_FORESEEN[tool] * score.breaking or score.called_broken or score.false_findings:
            return False
    return True


def judge_again(cases: list[Case]) -> int:
    """A new case is frozen. One that is frozen already is only compared."""
    truths, differing = frozen_truths(), 0
    for case in cases:
        truth = judge(case)
        print(f"{case.name:24}{truth.newly_failing:5} of {truth.passed_before} tests newly fail", flush=True)
        if case.name not in truths:
            freeze(truth)
        elif truth.breaks != truths[case.name].breaks:
            print("    which is not the frozen verdict")
            differing += 1
    return 1 if differing else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PROJECT", help="only these")
    parser.add_argument("--judge", action="store_true", help="run the real upgrades and tests, and not apiproof")
    parser.add_argument("--rounds", type=int, default=3, help="of timing, for each project")
    parser.add_argument("--quick", action="store_true", help="score only apiproof impact without --test")
    options = parser.parse_args()
    known = {case.name: case for case in all_cases()}
    if unknown := set(options.names) - set(known):
        parser.error(f"no such project: {', '.join(sorted(unknown))}. There are: {', '.join(known)}")
    cases = [known[name] for name in options.names or known]
    if options.judge:
        return judge_again(cases)

    ty(), tsc()  # installed before anything is timed
    cases[0].reset()
    build_apiproof(cases[0].root)
    truths = frozen_truths()
    tools = [WITHOUT_TESTS] if options.quick else [WITHOUT_TESTS, WITH_TESTS, BARE]
    scores = {tool: Score() for tool in tools}
    print(f"{'':48}{'truth':9}{''.join(f'{tool:>19}' for tool in scores)}{'x bare':>8}")
    ratios = [measure_case(case, truths[case.name], scores, options.rounds) for case in cases]
    show(scores)
    if options.rounds:
        print(f"\nTimes the bare checker: median {statistics.median(ratios):.1f}, most {max(ratios):.1f}")
    return 0 if is_accurate_enough(scores) and not max(ratios) > MOST_TIMES_BARE else 1


if __name__ == "__main__":
    sys.exit(main())
