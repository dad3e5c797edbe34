"""What kind of text a test set has, beside the fitted ones and beside other test sets."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from difficulty_metric.calibration.calibration import Calibration
from difficulty_metric.calibration.texts import Place
from difficulty_metric.features.profile import Profile, profile_of
from difficulty_metric.features.sets import FEATURE_SETS
from difficulty_metric.inputs.runs import TestSet

_profiles: WeakKeyDictionary[TestSet, Profile] = WeakKeyDictionary()


def place_of(calibration: Calibration, testset: TestSet, unscored: Sequence[int] = ()) -> Place:
    """How far a test set's source lies from the fitted ones, if the calibration records those."""
    if calibration.texts is None:
        return Place()
    language = testset.pair.in_flores.source
    reach = FEATURE_SETS[calibration.features].reach
    return calibration.texts.place(_profile(testset), language, unscored, reach)


def kinds_of_text(calibration: Calibration, testsets: Sequence[TestSet]) -> dict[TestSet, str]:
    """For each test set that is like another, a name that they share."""
    if calibration.texts is None or len(testsets) < 2:
        return {}
    members: dict[TestSet, list[TestSet]] = {}
    for testset in sorted(testsets, key=lambda testset: testset.key):
        alike = (t for t in members if calibration.texts.are_alike(_profile(t), _profile(testset)))
        members.setdefault(next(alike, testset), []).append(testset)
    kinds = {first: own for first, own in members.items() if len(own) > 1}
    return {testset: f"text like {first.key}" for first, own in kinds.items() for testset in own}


def _profile(testset: TestSet) -> Profile:
    if testset not in _profiles:
        _profiles[testset] = profile_of(testset.source)
    return _profiles[testset]
