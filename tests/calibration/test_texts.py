import numpy as np
import pytest
from samples import demo

from difficulty_metric.calibration.texts import FARTHEST, FittedTexts
from difficulty_metric.features.profile import Profile, profile_of

USUAL = [[0.0, 0.0]] * 7


def place(gaps, means, sampling=0.0, language="en"):
    texts = FittedTexts(scales=[2, 2], origins={"en": [0, 0], "de": [4, 4]}, gaps=gaps)
    return texts.place(Profile(np.array(means), np.ones(2), np.full(2, sampling)), language)


def test_a_text_is_measured_from_flores_in_its_own_language():
    assert place(USUAL, [5, 5], language="de").distance == pytest.approx(0.5)
    assert place(USUAL, [5, 5], language="en").distance == FARTHEST


def test_an_unusual_text_is_trusted_once_several_like_it_were_fitted():
    never, once, thrice = (place(USUAL + [[1.5, 1.5]] * n, [3, 3]) for n in (0, 1, 3))
    assert never.trust == once.trust < 0.2
    assert (thrice.trust, thrice.distance) == (1, never.distance)


def test_what_sampling_explains_is_no_distance():
    assert place(USUAL, [1, 1], sampling=1).distance == 0 < place(USUAL, [1, 1]).distance


def test_order_and_repetition_leave_a_profile_as_it_is():
    lines = [f"{line} {number}" for number in range(30) for line in demo("posts.en")]
    assert profile_of(lines[::-1] + lines[:50]).means.tolist() == profile_of(lines).means.tolist()
