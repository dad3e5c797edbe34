"""The languages of a test set, as the user and then each file state them."""

from dataclasses import dataclass, field

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.units import Role
from difficulty_metric.languages import Pair, parse_language, parse_pair, same_language


@dataclass
class Languages:
    """What has been stated so far. A statement that contradicts an earlier one is an error."""

    source: str | None = None
    target: str | None = None
    _stated_by: dict[str, str] = field(default_factory=dict)

    @classmethod
    def given(cls, pair: str | Pair | None) -> "Languages":
        """From a pair, a source language alone, or nothing."""
        if not pair:
            return cls()
        if isinstance(pair, str) and "-" not in pair:
            return cls(parse_language(pair))
        return cls(*parse_pair(pair))

    def __str__(self) -> str:
        return "-".join(filter(None, (self.source, self.target)))

    @property
    def pair(self) -> Pair | None:
        return Pair(self.source, self.target) if self.source and self.target else None

    def of(self, role: Role) -> str | None:
        return self.source if role is Role.SOURCE else self.target

    def state(self, role: Role, language: str | None, file: str) -> None:
        """Take in the language, if any, that a file states for its text in this role."""
        if language is None:
            return
        side = "source" if role is Role.SOURCE else "target"
        earlier = self.of(role)
        if earlier is None:
            setattr(self, side, language)
            self._stated_by[side] = file
        elif not same_language(earlier, language):
            other = f"the pair is given as {self}. Correct the pair or leave it out"
            if side in self._stated_by:
                other = f"{self._stated_by[side]} states '{earlier}'. Check the files"
            raise InputError(
                f"{file} states that the {side} language is '{language}', but {other}."
            )


def no_pair() -> InputError:
    """The error where neither the user nor a file states the languages."""
    return InputError("Name the language pair with -l, such as -l en-de. No file states it.")
