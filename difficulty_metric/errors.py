"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class NotForThisPair(InputError):
    """A metric that one language pair cannot have, though others in the same table may."""


def missing_extra(extra: str, purpose: str) -> InputError:
    """The error for a feature whose optional dependencies are not installed."""
    return InputError(
        f"{purpose} needs the '{extra}' extra. "
        f"In a clone of difficulty-metric, run: pip install '.[{extra}]'"
    )
