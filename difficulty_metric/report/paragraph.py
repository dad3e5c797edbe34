"""The paragraph for a paper: what was done, from a leaderboard's own facts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from difficulty_metric.report.board import Leaderboard
from difficulty_metric.report.rows import TestSetShift, listed
from difficulty_metric.scoring.definitions import find_definition

NAMES_IN_PROSE = 12
"""A longer list ends in a count, and the JSON has the rest."""


def metric_title(metric: str) -> str:
    return find_definition(metric).title or metric


def correction_words(correction: str) -> str:
    if correction == "none":
        return "not corrected for multiple comparisons"
    return f"with {correction.capitalize()}'s correction for all comparisons within a ranking"


def scale_words(board: Leaderboard, metric: str) -> str:
    """The scale of most pairs, and then any exceptions."""
    pairs_of: dict[str, list[str]] = defaultdict(list)
    for own in board.pair_boards:
        if metric in own.scales:
            pairs_of[own.scales[metric]].append(own.pair)
    usual, *others = sorted(pairs_of, key=lambda scale: -len(pairs_of[scale]))
    return usual + "".join(f" (for {_names(pairs_of[scale])}, {scale})" for scale in others)


class _Facts:
    """Of one metric, over all pairs."""

    def __init__(self, board: Leaderboard, metric: str) -> None:
        self.board = board
        self.metric = metric
        self.testsets = [testset for testset in board.testsets if testset.metric == metric]
        self.settings: dict[str, dict[str, None]] = defaultdict(dict)
        """The metric's own fields of the signatures, each with its values."""
        self._fields: dict[str, set[str]] = defaultdict(set)
        for own in board.pair_boards:
            if metric in own.signatures:
                self._read(own.signatures[metric])

    def _read(self, signature: str) -> None:
        of_metric, start, ours = signature.rpartition("|estimator:")
        for field in of_metric.split("|"):
            if field == self.metric.lower():
                continue
            key, colon, value = field.partition(":")
            self.settings[key + colon][value] = None
        for field in (start + ours).split("|"):
            key, _, value = field.partition(":")
            self._fields[key].add(value)

    def field(self, key: str, separator: str = ",") -> list[str]:
        """The values of one of our own fields."""
        return sorted({part for value in self._fields[key] for part in value.split(separator)})

    def testsets_where(self, holds: Callable[[TestSetShift], object]) -> str:
        """Their names, with the pairs of any for which it holds only in some."""
        pairs: dict[str, list[str]] = defaultdict(list)
        for testset in filter(holds, self.testsets):
            pairs[testset.testset].append(testset.pair)
        partly = {testset.testset for testset in self.testsets if not holds(testset)}
        return _names(f"{n} (in {listed(pairs[n])})" if n in partly else n for n in pairs)


def paragraph(board: Leaderboard) -> str:
    """A sentence that holds for only some of the metrics names them."""
    every = [_Facts(board, metric) for metric in board.signatures]
    if not every:
        return ""
    version = _names(every[0].field("difficulty-metric"))
    sentences = [
        f"We report {listed([_with_settings(facts) for facts in every], len(every))}.",
        f"We adjusted the scores for test-set difficulty with difficulty-metric {version}.",
    ]
    for topic in (_scale, _atlas, _estimator, _anchors, _probes, _unlinked, _left_out, _overall):
        sentences += _for_metrics(topic, every)
    correction = correction_words(board.correction)
    sentences.append(f"Intervals are at 95%, and systems are compared at p = 0.05, {correction}.")
    return " ".join(sentences)


def _for_metrics(topic: Callable[[_Facts], Iterator[str]], every: Sequence[_Facts]) -> list[str]:
    metrics_of: dict[str, list[str]] = defaultdict(list)
    for facts in every:
        for clause in topic(facts):
            metrics_of[clause].append(metric_title(facts.metric))
    return [
        f"{clause[0].upper()}{clause[1:]}."
        if len(metrics) == len(every)
        else f"For {listed(metrics, len(metrics))}, {clause}."
        for clause, metrics in metrics_of.items()
    ]


def _names(names: Iterable[str]) -> str:
    distinct = sorted(set(names), key=lambda name: (name.casefold(), name))
    return listed(distinct, NAMES_IN_PROSE) if distinct else ""


def _with_settings(facts: _Facts) -> str:
    settings = "|".join(key + ",".join(values) for key, values in facts.settings.items())
    return metric_title(facts.metric) + (f" ({settings})" if settings else "")


def _scale(facts: _Facts) -> Iterator[str]:
    yield f"an adjusted score is the score expected on {scale_words(facts.board, facts.metric)}"


def _atlas(facts: _Facts) -> Iterator[str]:
    if known := facts.testsets_where(lambda testset: testset.atlas):
        atlas = _names(facts.field("atlas"))
        kind = "an atlas of known test sets"
        if facts.board.is_on_frozen_board:
            kind = "the frozen atlas of an earlier leaderboard"
        yield f"the difficulty of {known} was looked up in {kind} ({atlas})"
    if facts.field("atlas") and (unknown := facts.testsets_where(lambda t: not t.atlas)):
        yield f"the atlas had no figure for {unknown} as a whole"


def _estimator(facts: _Facts) -> Iterator[str]:
    if "estimator" in facts.field("evidence", "+"):
        estimator, calibration = (_names(facts.field(key)) for key in ("estimator", "calibration"))
        yield (
            f"where no measurement was known, the {estimator} estimator "
            f"(calibration {calibration}) predicted difficulty from the text"
        )


def _anchors(facts: _Facts) -> Iterator[str]:
    if anchors := _names(name for testset in facts.testsets for name in testset.anchors):
        yield f"test sets were linked through {anchors}, taken to be unchanged between them"
    if "shared" in facts.field("evidence", "+"):
        yield "segments that runs have in common linked them"


def _probes(facts: _Facts) -> Iterator[str]:
    if probes := _names(facts.field("probe")):
        yield f"the probe {probes} translated the test sets as an anchor"
    if ties := _names(facts.field("tie")):
        yield f"the atlas's score for {ties} tied them to the scale"


def _unlinked(facts: _Facts) -> Iterator[str]:
    if unlinked := facts.testsets_where(lambda testset: testset.evidence == "none"):
        yield f"there was no evidence on the difficulty of {unlinked}"


def _left_out(facts: _Facts) -> Iterator[str]:
    board = facts.board

    def run_name(system: str, testset: str, pair: str) -> str:
        return f"{system} on {testset}" + (f" {pair}" if board.by_pair else "")

    outliers = [outlier for outlier in board.outliers if outlier.metric == facts.metric]
    if names := _names(run_name(run.system, run.testset, run.pair) for run in outliers):
        yield f"these runs are broken or outliers, and were scored but link no test sets: {names}"
    suspects = board.suspect_references
    if names := _names(run_name(run["system"], run["testset"], run["pair"]) for run in suspects):
        yield f"the reference looks post-edited from {names}, which may raise such a score"


def _overall(facts: _Facts) -> Iterator[str]:
    if facts.board.by_pair:
        pairs = next(score.pairs for score in facts.board.overall if score.metric == facts.metric)
        yield f"pairs were adjusted one by one, and the overall score averages {_names(pairs)}"
