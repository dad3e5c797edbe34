"""Read the runs of a table or of a folder."""

from collections.abc import Sequence

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.testsets import one_testset_a_name
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.readers import RunsRead, RunsReader, RunsRequest, find_reader
from difficulty_metric.inputs.runs import Run
from difficulty_metric.scoring.definitions import find_definition, same_metric
from difficulty_metric.storage import StrPath


def read_runs(
    path: StrPath,
    pair: str,
    *,
    by: str | None = None,
    reference: str | None = None,
    encoding: str = "utf-8",
) -> list[Run]:
    """The runs of a table, or of one pair in an mt-metrics-eval folder.

    For a folder, `by="domain"` makes each domain a test set, and `reference` names the reference
    (by default the first). Its score files for that reference come as runs of their metrics.
    """
    return read_runs_and_paths(path, pair, by=by, reference=reference, encoding=encoding).runs


def read_runs_and_paths(
    path: StrPath,
    pair: str,
    *,
    by: str | None = None,
    reference: str | None = None,
    encoding: str = "utf-8",
    metrics: Sequence[str] | None = None,
) -> RunsRead:
    """`read_runs`, and what it read. `metrics` picks among a folder's score files."""
    if by not in (None, "domain"):
        raise InputError(f"Cannot split by {by!r}: only by 'domain'.")

    def wants_scores(name: str) -> bool:
        # A metric that is computed from the outputs has no need of its score file.
        if find_definition(name).make:
            return False
        return metrics is None or any(same_metric(name, wanted) for wanted in metrics)

    file = InputFile(path, encoding)
    request = RunsRequest(pair, by == "domain", reference, wants_scores)
    read = find_reader(RunsReader, file).read(file, request)
    return RunsRead(one_testset_a_name(read.runs), read.paths)
