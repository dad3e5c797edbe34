"""From systems' results on public test sets to an atlas."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from difficulty_metric.atlas.atlas import Atlas
from difficulty_metric.atlas.entries import Entry, Page, PanelScore
from difficulty_metric.atlas.fingerprint import Fingerprint, segment_hashes
from difficulty_metric.atlas.lookup import STANDARD_SEGMENTS
from difficulty_metric.atlas.recognition import SAME_SHARE
from difficulty_metric.calibration.calibration import FLORES, Calibration
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.languages import UNKNOWN_PAIR, Pair
from difficulty_metric.scoring.definitions import find_definition
from difficulty_metric.training.atlas.predictions import Predictions
from difficulty_metric.training.atlas.relatives import Linker, Measurements, reference_interactions
from difficulty_metric.training.atlas.results import METRICS, Results, Scores, standard_settings
from difficulty_metric.training.atlas.series import to_value
from difficulty_metric.training.atlas.standings import standings
from difficulty_metric.training.atlas.wholes import Wholes
from difficulty_metric.training.collection import family_of


@dataclass
class Material:
    """All that an atlas is built from."""

    panel: Sequence[Results]
    editions: Sequence[Sequence[Results]]
    """For each pair of an edition, its own systems' results under each reference."""
    calibration: Calibration
    predictions: Mapping[Results, Predictions]
    """The calibration's, for all of these and their parts."""
    standard_texts: Mapping[str, Sequence[Fingerprint]]
    """By language."""
    own_runs: Mapping[Pair, Scores] = field(default_factory=dict)
    """Scores on the standard test set of models that were run as probes are."""


def build_atlas(material: Material) -> Atlas:
    by_pair: dict[Pair, list[Results]] = defaultdict(list)
    for results in material.panel:
        by_pair[results.testset.pair].append(results)
    noises = {metric: _noise(material.calibration, metric) for metric in METRICS}
    wholes = Wholes(by_pair, material.predictions, noises)

    entries: dict[Pair, dict[str, Entry]] = defaultdict(dict)
    for results in material.panel:
        entries[results.testset.pair][results.name] = _whole_entry(results, results.name, wholes)
    editions = _Editions(material, wholes, noises)
    for by_reference in material.editions:
        own = entries[by_reference[0].testset.pair]
        own |= {entry.name: entry for entry in editions.entries(by_reference, own)}

    on_standard = {r.testset.pair: r for r in material.panel if r.name == FLORES}
    panels = standings(on_standard, material.own_runs)
    pages = {}
    for pair, own in entries.items():
        standard = own.pop(FLORES, None) or _standard_entry(pair, wholes)
        pages[pair] = Page(
            standard=replace(standard, source=None, reference=None),
            others=[own[name] for name in sorted(own)],
            panel=panels.get(pair, {}),
            settings=standard_settings(pair),
            panel_levels=_panel_levels(panels.get(pair, {})),
        )
    return Atlas.of(
        pages,
        any_pair=Page(standard=_standard_entry(UNKNOWN_PAIR, wholes)),
        standard_texts=material.standard_texts,
        scales={metric: find_definition(metric).scale for metric in METRICS},
        usual_levels={name: to_value(name, abs(own.typical_score)) for name, own in noises.items()},
        calibration=material.calibration.hash,
    )


class _Editions:
    """Makes the entries of editions' references and domains."""

    def __init__(self, material: Material, wholes: Wholes, noises: Mapping[str, Noise]) -> None:
        self._wholes = wholes
        self._linker = Linker(wholes, material.predictions, noises)
        self._of_references = reference_interactions(material.editions, noises)
        self._of_domains = {metric: noise.interaction_sd for metric, noise in noises.items()}

    def entries(
        self, by_reference: Sequence[Results], known: Mapping[str, Entry]
    ) -> Iterator[Entry]:
        """The reference that the panel used has the edition's plain name, or else the first has."""
        edition = by_reference[0].name.partition("/")[0]
        of_panel = known.get(edition)
        same = [results for results in by_reference if of_panel and _is_same(results, of_panel)]
        base = (same or by_reference)[0]
        if of_panel and same:
            whole = replace(of_panel, other_names=[base.name])
        elif of_panel:
            whole = _whole_entry(base, base.name, self._wholes)
        else:
            whole = replace(_whole_entry(base, edition, self._wholes), other_names=[base.name])
        if not same:
            whole = _with_systems(whole, len(base.computed.get("chrf", ())))

        yield whole
        yield from self._domains(base, whole)
        for other in by_reference:
            if other is not base and other.computed:
                entry = self._linked(whole, base, other, other.name, self._of_references)
                yield entry
                yield from self._domains(other, entry)

    def _domains(self, results: Results, whole: Entry) -> Iterator[Entry]:
        for part in results.parts:
            name = f"{whole.name}/{part.name}"
            entry = self._linked(whole, results, part, name, self._of_domains)
            yield replace(entry, other_names=[f"{own}/{part.name}" for own in whole.other_names])

    def _linked(
        self,
        of_base: Entry,
        base: Results,
        other: Results,
        name: str,
        interactions: Mapping[str, float],
    ) -> Entry:
        measurements = self._linker.link(of_base.measurements, base, other, name, interactions)
        return _entry(other, name, measurements)


def _noise(calibration: Calibration, metric: str) -> Noise:
    return calibration.metrics[find_definition(metric).calibrated_as or metric].noise


def _entry(results: Results, name: str, measurements: Measurements) -> Entry:
    return Entry(
        name=name,
        segments=len(results.testset),
        source=results.source,
        reference=results.reference,
        measurements=measurements,
    )


def _whole_entry(results: Results, name: str, wholes: Wholes) -> Entry:
    return _entry(
        results, name, {metric: wholes.measurement(results, metric) for metric in METRICS}
    )


def _standard_entry(pair: Pair, wholes: Wholes) -> Entry:
    measurements = {metric: wholes.standard(pair, metric) for metric in METRICS}
    return Entry(name=FLORES, segments=STANDARD_SEGMENTS, measurements=measurements)


def _with_systems(entry: Entry, systems: int) -> Entry:
    counted = {name: replace(own, systems=systems) for name, own in entry.measurements.items()}
    return replace(entry, measurements=counted)


def _is_same(results: Results, entry: Entry) -> bool:
    texts = [results.testset.source, results.testset.references[0]]
    for text, known in zip(texts, [entry.source, entry.reference], strict=True):
        hashes = segment_hashes(text)
        if not (known and known.contains(hashes) and known.share(hashes) >= SAME_SHARE):
            return False
    return True


def _panel_levels(panel: Mapping[str, Mapping[str, PanelScore]]) -> dict[str, float]:
    """The median over families, each at its own median."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for system, scores in panel.items():
        for metric, score in scores.items():
            values[metric][family_of(system)].append(score.value)
    return {
        metric: float(np.median(list(map(np.median, by_family.values()))))
        for metric, by_family in values.items()
    }
