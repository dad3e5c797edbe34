"""How well the atlas serves a family of systems that it was built without."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from parts import domain_rows, part_rows
from tabulate import tabulate

from difficulty_metric import Run, TestSet, leaderboard
from difficulty_metric.calibration.calibration import FLORES
from difficulty_metric.languages import parse_pair
from difficulty_metric.training.atlas.building import build_atlas
from difficulty_metric.training.collection import family_of

FAMILIES = ("bergamot", "google", "microsoft", "nllb", "opusmt")
METRICS = ("chrf", "bleu", "comet-22", "chrf++", "ter")


@dataclass
class Board:
    """One system's scores on one pair's test sets, under a new name on each."""

    pair: str
    system: str
    weight: float
    """A family counts once in each pair."""
    raw_square: float
    adjusted_square: float
    false_alarms: float
    half_width: float
    gap_square: float
    # Of its scores on the other test sets, against its real score on FLORES:
    raw_miss: float
    miss: float
    covered: float
    margin: float


def is_wmt(name):
    return name.startswith("wmt") and name >= "wmt10"


def is_unseen(name):
    """These had no part in choosing any of the atlas's constants."""
    return name in ("wmt08", "wmt09", "iwslt17", "mtedx")


def is_dev(name):
    return name == "flores200-dev"


def is_benchmark(name):
    return name.startswith(("tatoeba", "ntrex", "tico", "multi30k"))


def without(material, is_dropped):
    """The material without the panel's scores for which is_dropped(test set, metric, system)."""

    def kept(name, scores):
        left = {
            metric: {s: x for s, x in own.items() if not is_dropped(name, metric, s)}
            for metric, own in scores.items()
        }
        return {metric: own for metric, own in left.items() if own}

    panel = [
        replace(r, published=kept(r.name, r.published), computed=kept(r.name, r.computed))
        for r in material.panel
    ]
    for old, new in zip(material.panel, panel, strict=True):
        new.source, new.reference = old.source, old.reference
    predictions = {new: material.predictions[old] for old, new in zip(material.panel, panel)}  # noqa: B905
    return replace(material, panel=panel, editions=[], predictions=predictions)


def boards(material, atlas, metric, family, is_wanted, rank):
    """Published scores where there are any, and else those of outputs."""
    scores = defaultdict(lambda: defaultdict(dict))
    for results in material.panel:
        if results.name == FLORES or is_wanted(results.name):
            pair = str(results.testset.pair)
            own = results.published.get(metric, {})
            if metric not in ("bleu", "comet-22") and not is_benchmark(results.name):
                own = results.computed.get(metric, {}) | own
            for system, score in own.items():
                if family_of(system) == family:
                    scores[pair][system][results.name] = score
    for pair, by_system in scores.items():
        judged = {s: own for s, own in by_system.items() if len(own) > 1 and FLORES in own}
        for system, own in judged.items():
            if board := rank(pair, own, metric, atlas):
                yield measure(board, system, own[FLORES], 1 / len(judged))


def by_name(pair, scores, metric, atlas):
    runs = [Run(name, TestSet(name), metric=metric, score=score) for name, score in scores.items()]
    return leaderboard(runs, pair, atlas=atlas)


def through_nllb(material):
    """As if the test sets were a user's own, with NLLB's score on each and no estimator."""
    results_of = {(str(r.testset.pair), r.name): r for r in material.panel}
    metrics = {name: replace(own, fits=[]) for name, own in material.calibration.metrics.items()}
    calibration = replace(material.calibration, metrics=metrics)

    def rank(pair, scores, metric, atlas):
        if not pair.startswith("en-"):
            return None
        languages = parse_pair(pair)
        unknowing = atlas.with_frozen({languages: replace(atlas.page(languages), others=[])}, {})
        runs = [Run(FLORES, TestSet(FLORES), metric=metric, score=scores[FLORES])]
        for name in scores.keys() - {FLORES}:
            results = results_of[pair, name]
            own = TestSet(name, results.testset.source)
            runs.append(Run(name, own, metric=metric, score=scores[name]))
            of_nllb = results.published[metric]["nllb"]
            runs.append(Run("atlas:nllb", own, metric=metric, score=of_nllb))
        board = leaderboard(runs, pair, atlas=unknowing, estimator=calibration)
        board.runs = [run for run in board.runs if run.system in scores]
        board.comparisons = [c for c in board.comparisons if c.a in scores and c.b in scores]
        return board

    return rank


def measure(board, system, truth, weight):
    pair = board.pair
    others = [run for run in board.runs if run.testset != FLORES]
    return Board(
        pair,
        system,
        weight,
        raw_square=np.var([run.raw for run in board.runs]),
        adjusted_square=np.var([run.adjusted for run in board.runs]),
        false_alarms=np.mean([not c.tie for c in board.comparisons]),
        half_width=np.mean([(c.high - c.low) / 2 for c in board.comparisons]),
        gap_square=np.mean([c.difference**2 for c in board.comparisons]),
        raw_miss=np.mean([(run.raw - truth) ** 2 for run in others]),
        miss=np.mean([(run.adjusted - truth) ** 2 for run in others]),
        covered=np.mean([run.low <= truth <= run.high for run in others]),
        margin=np.mean([(run.high - run.low) / 2 for run in others]),
    )


COLUMNS = ["Pairs", "Error ratio", "False alarms", "Width", "Raw miss", "Miss", "±", "Covered"]


def pooled(measured):
    def mean(key):
        return np.average([getattr(b, key) for b in measured], weights=[b.weight for b in measured])

    return [
        len({board.pair for board in measured}),
        (mean("adjusted_square") / mean("raw_square")) ** 0.5,
        mean("false_alarms"),
        mean("half_width") / mean("gap_square") ** 0.5,
        mean("raw_miss") ** 0.5,
        mean("miss") ** 0.5,
        mean("margin"),
        mean("covered"),
    ]


def show(title, first_columns, rows, figures=COLUMNS):
    print(f"\n### {title}\n")
    print(tabulate(rows, [*first_columns, *figures], tablefmt="github", floatfmt=".3f"), flush=True)


def print_tables(data, material):
    atlases = {
        family: build_atlas(without(material, lambda t, m, s, f=family: family_of(s) == f))
        for family in [*FAMILIES, "m2m100"]
    }

    def of(metric, families, is_wanted=is_wmt, by_family=atlases, rank=by_name):
        each = [boards(material, by_family[f], metric, f, is_wanted, rank) for f in families]
        return [board for own in each for board in own]

    on_wmt = {metric: of(metric, FAMILIES) for metric in METRICS}
    show("WMT10-22 and FLORES", ["Metric"], [[m, *pooled(own)] for m, own in on_wmt.items()])
    by_family = [
        [metric, family, *pooled([b for b in on_wmt[metric] if family_of(b.system) == family])]
        for metric in METRICS[:3]
        for family in FAMILIES
    ]
    show("By family", ["Metric", "Family"], by_family)

    rest = [
        [name, metric, *pooled(of(metric, FAMILIES, is_wanted))]
        for name, is_wanted in (("WMT08, WMT09, IWSLT17, mTEDx", is_unseen), ("dev", is_dev))
        for metric in ("bleu", "comet-22")
    ]
    show("Test sets that chose no constant, and FLORES", ["Test sets", "Metric"], rest)

    # Only M2M-100 can be judged on the benchmarks, since NLLB alone ran on some.
    others = [[m, *pooled(of(m, ["m2m100"], is_benchmark))] for m in METRICS[:2]]
    show("The benchmarks and FLORES", ["Metric"], others)

    judged = [family for family in FAMILIES if family != "nllb"]
    rank = through_nllb(material)
    tied = [[m, *pooled(of(m, judged, rank=rank))] for m in ("bleu", "comet-22")]
    show("Unknown test sets from English, tied through NLLB", ["Metric"], tied)

    of_parts = ["Runs", "Recognised", *COLUMNS[4:]]
    show("Parts of known test sets: chrF", ["Part"], part_rows(data, material, atlases), of_parts)
    show("WMT22's and WMT23's domains", ["Metric"], domain_rows(data), COLUMNS[:4])

    # Every other year of each metric is hidden, so that the rest can show its relation to BLEU.
    def is_hidden(name):
        return is_wmt(name) and int(name[3:]) % 2 == 0

    # The estimator has seen those years, so its predictions take no part here.
    unpredicted = replace(material, predictions={results: {} for results in material.predictions})
    borrowed = []
    for metric, hidden in (("chrf", {"chrf", "chrf++", "ter"}), ("comet-22", {"comet-22"})):
        by_family = {
            family: build_atlas(
                without(
                    unpredicted,
                    lambda t, m, s, f=family, h=hidden: (
                        family_of(s) == f or (m in h and is_hidden(t))
                    ),
                )
            )
            for family in FAMILIES
        }
        borrowed.append([metric, *pooled(of(metric, FAMILIES, is_hidden, by_family))])
    show("Borrowed from other metrics, on the even years", ["Metric"], borrowed)
