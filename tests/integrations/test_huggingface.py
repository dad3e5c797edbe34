from importlib.util import find_spec

import pytest
from samples import demo

from difficulty_metric import adjust
from difficulty_metric.integrations.huggingface import MODULE


@pytest.mark.parametrize("nested", [False, True])
def test_the_module_loads_from_its_path_and_agrees_with_adjust(needs, tmp_path, nested):
    needs(find_spec("evaluate"), "the evaluate extra")
    import evaluate

    source, output, reference = (demo(f"posts.{name}") for name in ("en", "fluent", "de"))
    found = evaluate.load(MODULE, cache_dir=str(tmp_path)).compute(
        predictions=output,
        references=[[segment] for segment in reference] if nested else reference,
        sources=source,
        pair="en-de",
        metric="bleu",
    )
    want = adjust(source, "en-de", hypothesis=output, references=[reference], metric="bleu")
    assert (found["score"], found["raw"], found["low"]) == (want.adjusted, want.raw, want.low)
