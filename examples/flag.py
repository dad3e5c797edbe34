"""An adjusted score beside the raw one, as `--adjust` gives on the command line."""

from sacrebleu import CHRF

from difficulty_metric import read_lines
from difficulty_metric.integrations.sacrebleu import AdjustedCHRF

source, reference = read_lines("demo/manual.en.txt"), read_lines("demo/manual.de.txt")
output = read_lines("demo/manual.baseline.txt")

for metric in (CHRF(), AdjustedCHRF(source, "en-de")):
    print(metric.corpus_score(output, [reference]))
    print(metric.get_signature())
