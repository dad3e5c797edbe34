"""The wrappers' one way into a tool's module."""

from types import ModuleType

import pytest

from difficulty_metric import InputError
from difficulty_metric.integrations.wrapping import replaced


@pytest.fixture
def tool():
    module = ModuleType("some_tool")
    module.parser = "theirs"
    return module


def test_a_name_that_is_gone_is_an_error_and_is_not_added(tool):
    with (
        pytest.raises(InputError, match="some_tool no longer uses 'hook'"),
        replaced(tool, "hook", "ours"),
    ):
        pytest.fail("The block ran without its hook.")
    assert not hasattr(tool, "hook")


def test_a_name_is_replaced_for_the_block_only(tool):
    with replaced(tool, "parser", "ours"):
        assert tool.parser == "ours"
    assert tool.parser == "theirs"


def test_the_original_comes_back_when_the_tool_exits(tool):
    with pytest.raises(SystemExit), replaced(tool, "parser", "ours"):
        raise SystemExit(2)
    assert tool.parser == "theirs"
