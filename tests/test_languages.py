from difficulty_metric.languages import COMMON_CODES, parse_language


def test_the_codes_that_skip_the_library_are_as_it_would_give_them():
    assert {parse_language(code.upper()) for code in COMMON_CODES} == COMMON_CODES
