"""Once this package is installed, `difficulty-metric leaderboard RUNS -m recall` works."""

from difficulty_metric import MeanMetric


class WordRecall(MeanMetric):
    """The share of the reference's distinct words that the output has."""

    needs_reference = True

    def segment_scores(self, testset, output):
        wanted = (set(segment.lower().split()) for segment in testset.references[0])
        return [
            len(words & set(segment.lower().split())) / max(len(words), 1)
            for words, segment in zip(wanted, output, strict=True)
        ]


def make_metric(pair, argument):
    """`pair` has `source` and `target`; `argument` is what follows 'recall:', or None."""
    return WordRecall("recall", higher_is_better=True)
