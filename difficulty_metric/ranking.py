"""The leaderboard: rank systems that were run on different test sets."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from difficulty_metric.equating.board import Leaderboard
from difficulty_metric.equating.equate import Equating
from difficulty_metric.errors import InputError
from difficulty_metric.estimators.calibration import Calibration, ProbeFit, load_calibration
from difficulty_metric.estimators.choice import find_predictor
from difficulty_metric.estimators.priors import Predictor
from difficulty_metric.inputs.checks import check_one_language, check_testsets, output_notes
from difficulty_metric.inputs.editions import reference_label
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.posteditese.audit import audit_reference
from difficulty_metric.scoring.metric import MeanMetric, Metric
from difficulty_metric.scoring.registry import Directions, Scored, default_metrics, score_runs
from difficulty_metric.storage import StrPath

if TYPE_CHECKING:
    from difficulty_metric.estimators.translators import Translator

MAX_SYSTEMS, MAX_TESTSETS, MAX_RUNS = 500, 200, 10_000


def leaderboard(
    runs: Sequence[Run],
    pair: str,
    metrics: str | Sequence[str | Metric] | None = None,
    *,
    estimator: StrPath | Calibration = "surface",
    relative_to: str | None = None,
    probe: str | None = None,
    probe_command: str | None = None,
    posteditese: bool = False,
    lower_is_better: Collection[str] = (),
    higher_is_better: Collection[str] = (),
) -> Leaderboard:
    """Adjust each run for its test set, and rank and compare the systems, with 95% intervals.

    A system with runs on several test sets is an anchor. `metrics` defaults to BLEU and chrF for
    outputs, and to whatever the runs have scores of. Scores are on the scale of the pair's
    standard test set, or of the one named by `relative_to`. `probe` is a translation model, and
    `probe_command` a shell command, to run on every test set as one more anchor.
    """
    languages, calibration = parse_pair(pair), load_calibration(estimator)
    runs = check_testsets(list(runs))
    testsets = list(dict.fromkeys(run.testset for run in runs))
    _check_limits(runs, testsets)
    check_one_language(testsets)
    if relative_to is not None and relative_to not in (names := [t.name for t in testsets]):
        raise InputError(f"There is no test set {relative_to}. Choose from: {', '.join(names)}.")
    board = Leaderboard(str(languages), notes=list(output_notes(runs)))
    directions = Directions(lower_is_better, higher_is_better, calibration.lower_is_better())
    wanted = [metrics] if isinstance(metrics, str) else metrics or default_metrics(runs)
    results = [score_runs(runs, metric, languages, directions) for metric in dict.fromkeys(wanted)]
    probes = _probe_runs(probe, probe_command, testsets, languages)
    suspects = _audit(runs, testsets, board)
    for metric, scored in results:
        if metric.name in board.signatures:
            continue
        predictor, notes = find_predictor(calibration, metric, scored, languages, alone=False)
        board.notes += notes
        equating = Equating(
            metric,
            predictor,
            scored,
            origin=_origin(metric, predictor, scored, relative_to, board),
            suspects=[run for run in runs if (run.system, run.testset) in suspects],
            probes=_score_probes(probes, metric, predictor, scored, languages, board),
        )
        _add(equating, relative_to, board)
    if posteditese:
        _add_posteditese(runs, testsets, board)
    board.notes = list(dict.fromkeys(board.notes))
    return board


def _check_limits(runs: Sequence[Run], testsets: Sequence[TestSet]) -> None:
    for what, count, limit in (
        ("systems", len({run.system for run in runs}), MAX_SYSTEMS),
        ("test sets", len(testsets), MAX_TESTSETS),
        ("runs", len({(run.system, run.testset) for run in runs}), MAX_RUNS),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are past a leaderboard's limit of {limit:,}.")


def _outputs(runs: Sequence[Run], testset: TestSet) -> dict[str, Sequence[str]]:
    return {run.system: run.hypothesis for run in runs if run.testset is testset and run.hypothesis}


def _audit(
    runs: Sequence[Run], testsets: Sequence[TestSet], board: Leaderboard
) -> set[tuple[str, TestSet]]:
    """The systems that a test set's reference seems to be post-edited from."""
    found = set()
    for testset in testsets:
        outputs = _outputs(runs, testset)
        for suspect in audit_reference(testset, outputs) if outputs else ():
            found.add((suspect.system, testset))
            board.suspect_references.append(vars(suspect) | {"testset": testset.name})
            board.notes.append(f"{suspect.message} It is not used as an anchor on {testset.name}.")
    return found


def _origin(
    metric: Metric,
    predictor: Predictor,
    scored: Sequence[Scored],
    relative_to: str | None,
    board: Leaderboard,
) -> list[TestSet]:
    """The test sets whose mean is the scale; none if that is the standard test set."""
    testsets = list(dict.fromkeys(item.run.testset for item in scored))
    origin = [testset for testset in testsets if testset.name == relative_to]
    if relative_to is not None and not origin:
        raise InputError(f"No run on {relative_to} has {metric.name}, so it cannot be the scale.")
    board.scales[metric.name] = relative_to or "the standard test set"
    if predictor.fit and not predictor.level:
        predictor.centre_on([(predictor.aspects(t), metric.weights(t)) for t in testsets])
        if not origin:
            origin, board.scales[metric.name] = testsets, "the mean of these test sets"
            board.notes.append(
                f"The calibration has no standard test set for {board.pair}, so scores are on the "
                "scale of the mean of these test sets. They compare within this table only."
            )
    return origin


def _probe_runs(
    model: str | None, command: str | None, testsets: Sequence[TestSet], pair: Pair
) -> list[Run]:
    if model is None and command is None:
        return []
    from difficulty_metric.estimators.probes import run_probe
    from difficulty_metric.estimators.translators import CommandTranslator, ModelTranslator

    probes: list[Translator] = [ModelTranslator(model)] if model is not None else []
    probes += [CommandTranslator(command)] if command is not None else []
    return [
        Run(p.name, testset, run_probe(p, testset, pair)) for p in probes for testset in testsets
    ]


def _score_probes(
    probes: Sequence[Run],
    metric: Metric,
    predictor: Predictor,
    scored: Sequence[Scored],
    pair: Pair,
    board: Leaderboard,
) -> list[tuple[Scored, ProbeFit]]:
    if not probes:
        return []
    from difficulty_metric.estimators.probes import unfitted_probe

    testsets = {item.run.testset for item in scored}
    usable = [
        r
        for r in probes
        if r.testset in testsets and (r.testset.references or not metric.needs_reference)
    ]
    if type(metric) is MeanMetric or not usable:
        board.notes.append(
            f"The probe is not used for {metric.name}, which cannot be computed here."
        )
        return []
    _, found = score_runs(usable, metric, pair)
    default = unfitted_probe(predictor.noise)
    return [(item, predictor.probes.get(item.run.system, default)) for item in found]


def _add(equating: Equating, relative_to: str | None, board: Leaderboard) -> None:
    metric, first = equating.metric, equating.scored[0].run
    board.runs += equating.runs()
    board.systems += equating.systems()
    board.comparisons += equating.comparisons()
    board.testsets += equating.testsets()
    board.notes += [*equating.notes(), *metric.notes()]
    board.higher_is_better[metric.name] = metric.higher_is_better
    board.references[metric.name] = reference_label(first.testset, metric.family)
    fields = [f"pair:{board.pair}", f"evidence:{equating.evidence()}"]
    if relative_to is not None or equating.origin:
        fields.append(f"scale:{relative_to or 'mean'}")
    if probes := {o.scored.run.system for o in equating.layout.observations if o.probe}:
        fields.append(f"probe:{','.join(sorted(probes))}")
    computed = [item.run for item in equating.scored if item.run.hypothesis]
    stated = sorted(item.run.signature for item in equating.scored if item.run.signature)
    own = metric.signature((computed or [first])[0].testset)
    if not computed:
        own = "|".join([metric.family or metric.name, *stated[:1]])
    board.signatures[metric.name] = f"{own}|{equating.predictor.calibration.signature(*fields)}"


def _add_posteditese(runs: Sequence[Run], testsets: Sequence[TestSet], board: Leaderboard) -> None:
    from difficulty_metric.posteditese.measure import measure_testset

    for testset in sorted(testsets, key=lambda testset: testset.name):
        if outputs := _outputs(runs, testset):
            board.posteditese[testset.name] = result = measure_testset(testset, outputs, board.pair)
            suspects = {suspect.message for suspect in result.suspect_references}
            board.notes += [note for note in result.notes if note not in suspects]
    if not board.posteditese:
        raise InputError("Post-editese is measured on outputs, and these runs have only scores.")
