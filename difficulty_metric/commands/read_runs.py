"""Read the runs of tables and folders."""

import os
from collections.abc import Sequence
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.testsets import by_pair
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest, find_reader
from difficulty_metric.inputs.runs import Run, testsets_of
from difficulty_metric.languages import as_list, parse_pairs
from difficulty_metric.scoring.definitions import find_definition, same_metric
from difficulty_metric.storage import StrPath


def read_runs(
    path: StrPath | Sequence[StrPath],
    pair: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    reference: str | None = None,
    encoding: str = "utf-8",
) -> list[Run]:
    """The runs of one or more tables and mt-metrics-eval folders, in the given pairs or in all.

    For a folder, `by="domain"` makes each domain a test set, and `reference` names the reference
    (by default the standard one). Its score files for that reference come as runs of their metrics.
    """
    return read_runs_and_paths(path, pair, by=by, reference=reference, encoding=encoding).runs


def read_runs_and_paths(
    path: StrPath | Sequence[StrPath],
    pair: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    reference: str | None = None,
    encoding: str = "utf-8",
    metrics: Sequence[str] | None = None,
) -> RunsRead:
    """`read_runs`, and what it read. `metrics` picks among a folder's score files."""
    if by not in (None, "domain"):
        raise InputError(f"Cannot split by {by!r}: only by 'domain'.")
    paths = [path] if isinstance(path, str | os.PathLike) else list(dict.fromkeys(path))
    folders = [own for own in paths if os.path.isdir(own)]
    if (by or reference) and not folders:
        raise InputError("--by and --reference are for an mt-metrics-eval folder, not a table.")

    def wants_scores(name: str) -> bool:
        # A metric that is computed from the outputs has no need of its score file.
        if find_definition(name).tool:
            return False
        return metrics is None or any(same_metric(name, wanted) for wanted in metrics)

    request = RunsRequest(as_list(pair), by == "domain", reference, wants_scores)
    every = RunsRead([], [])
    for own in paths:
        file = InputFile(own, encoding)
        read = find_reader(RunsReader, file).read(file, request)
        if by and own in folders and len(paths) > 1:
            # Editions use the same names for their domains.
            for testset in testsets_of(read.runs):
                testset.name = f"{Path(own).resolve().name}/{testset.name}"
        every.runs.extend(read.runs)
        every.paths.extend(read.paths)
        every.pairs.extend(read.pairs)

    at_hand = {run.testset.pair for run in every.runs}
    if missing := [str(own) for own in parse_pairs(pair) if own not in at_hand]:
        raise InputError(
            f"There are no runs for {', '.join(missing)} in {', '.join(map(str, paths))}. "
            f"Choose from: {', '.join(dict.fromkeys(every.pairs))}."
        )
    return RunsRead([run for own in by_pair(every.runs, pair).values() for run in own], every.paths)
