"""An atlas and its file: a zip archive of JSON, so that a run reads only its own pair's page.

docs/formats.md specifies the file.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from difficulty_metric import __version__
from difficulty_metric.atlas.entries import Entry, FrozenOverall, Page
from difficulty_metric.atlas.fingerprint import Fingerprint
from difficulty_metric.atlas.stored import to_json, to_page, to_scale
from difficulty_metric.errors import InputError
from difficulty_metric.languages import Pair, parse_pair
from difficulty_metric.scoring.scales import Scale
from difficulty_metric.storage import DATA, StrPath, write_whole

FORMAT = 1
BUNDLED = DATA / "atlas.zip"
_MAX_BYTES = 200_000_000
_DIGITS = 5
_ANY_PAIR = "any-pair.json"
_OVERALL = "overall.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
)

Record = TypeVar("Record")


class Atlas:
    """What is known of public test sets, by language pair."""

    def __init__(self, content: bytes, name: str = "the atlas") -> None:
        self._content = content
        self._name = name
        self._pages: dict[Pair, Page] = {}
        self.hash = hashlib.sha256(content).hexdigest()[:8]
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE as error:
            raise self._damaged() from error
        self._members = set(self._archive.namelist())
        self._read("atlas.json", self._set_header)

    @classmethod
    def of(
        cls,
        pages: Mapping[Pair, Page],
        any_pair: Page,
        standard_texts: Mapping[str, Sequence[Fingerprint]],
        scales: Mapping[str, Scale],
        usual_levels: Mapping[str, float],
        calibration: str,
    ) -> "Atlas":
        """`any_pair` serves pairs without a page, and `standard_texts` are by language."""
        header = {
            "format": FORMAT,
            "standard": any_pair.standard.name,
            "calibration": calibration,
            "usual_levels": dict(usual_levels),
            "scales": dict(scales),
        }
        members: dict[str, Any] = {"atlas.json": header, _ANY_PAIR: any_pair}
        members |= {_member_of(pair): page for pair, page in pages.items()}
        members |= {f"standard/{name}.json": list(own) for name, own in standard_texts.items()}
        return cls(_zipped({name: to_json(own, _DIGITS) for name, own in members.items()}))

    @classmethod
    def empty(cls, standard: str) -> "Atlas":
        """One that knows nothing, not even the standard test set's texts."""
        return cls.of({}, Page(standard=Entry(name=standard, segments=0)), {}, {}, {}, "")

    def with_frozen(self, pages: Mapping[Pair, Page], overall: dict[str, FrozenOverall]) -> "Atlas":
        """A copy with these pages, whose numbers are kept in full."""
        members: dict[str, str | bytes] = {n: self._read_bytes(n) for n in self._members}
        members |= {_member_of(pair): to_json(page) for pair, page in pages.items()}
        members[_OVERALL] = to_json(self.frozen_overall | overall)
        return Atlas(_zipped(members))

    @property
    def is_frozen_board(self) -> bool:
        return _OVERALL in self._members

    @property
    def frozen_overall(self) -> dict[str, FrozenOverall]:
        """Of a frozen board of several pairs, by metric."""
        if not self.is_frozen_board:
            return {}
        return self._read(_OVERALL, lambda own: {m: FrozenOverall(**own[m]) for m in own})

    def save(self, path: StrPath) -> None:
        write_whole(path, self._content)

    def __reduce__(self) -> tuple[Any, ...]:
        """sacreBLEU's paired test pickles its metrics."""
        return Atlas, (self._content, self._name)

    @property
    def pairs(self) -> list[Pair]:
        """Those of which more than the standard test set is known."""
        files = sorted(Path(name) for name in self._members if name.startswith("pairs/"))
        return [parse_pair(file.stem) for file in files]

    def page(self, pair: Pair) -> Page:
        if pair not in self._pages:
            member = _member_of(pair)
            self._pages[pair] = self._read(
                member if member in self._members else _ANY_PAIR, to_page
            )
        return self._pages[pair]

    def standard_texts(self, language: str) -> list[Fingerprint]:
        """The standard test set in one language: one for each script or variety, or none."""
        member = f"standard/{language}.json"
        if member not in self._members:
            return []
        return self._read(member, lambda content: [Fingerprint(**item) for item in content])

    def has_standard(self, pair: Pair) -> bool:
        """Whether the standard test set exists in both languages."""
        return all(map(self.standard_texts, pair.in_flores))

    def _set_header(self, content: dict[str, Any]) -> None:
        if content["format"] > FORMAT:
            raise InputError(
                f"{self._name} has atlas format {content['format']}, and difficulty-metric "
                f"{__version__} reads up to format {FORMAT}. Upgrade difficulty-metric."
            )
        self.standard: str = content["standard"]
        self.calibration: str = content["calibration"]
        """The hash of the calibration that made the entries' predictions."""
        self.usual_levels: dict[str, float] = content["usual_levels"]
        """By metric, a middling value, for pairs whose page has no level of the panel."""
        self.scales = {metric: to_scale(scale) for metric, scale in content["scales"].items()}

    def _read(self, member: str, build: Callable[[Any], Record]) -> Record:
        try:
            return build(json.loads(self._read_bytes(member)))
        except InputError:
            raise
        except _DAMAGE as error:
            raise self._damaged() from error

    def _read_bytes(self, member: str) -> bytes:
        try:
            with self._archive.open(member) as file:
                return file.read(_MAX_BYTES)
        except _DAMAGE as error:
            raise self._damaged() from error

    def _damaged(self) -> InputError:
        return InputError(
            f"{self._name} is damaged or is not an atlas (this release reads format {FORMAT})."
        )


AtlasChoice: TypeAlias = StrPath | Atlas | None
"""As a user gives it: 'bundled', 'none' or None, a file, or an open atlas."""


def load_atlas(atlas: AtlasChoice = "bundled") -> Atlas | None:
    """The bundled atlas, an atlas file, or None for 'none'."""
    if atlas is None or atlas == "none":
        return None
    if isinstance(atlas, Atlas):
        return atlas
    return _bundled() if atlas == "bundled" else _open(Path(atlas))


@cache
def _bundled() -> Atlas:
    return _open(BUNDLED)


def _open(path: Path) -> Atlas:
    try:
        with path.open("rb") as file:
            return Atlas(file.read(_MAX_BYTES), str(path))
    except OSError as error:
        raise InputError(
            f"Cannot read the atlas {path}: {error.strerror}. An atlas is bundled, none, or a file."
        ) from error


def _member_of(pair: Pair) -> str:
    return f"pairs/{pair.in_flores}.json"


def _zipped(members: Mapping[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in sorted(members.items()):
            # A ZipInfo has a fixed date, so equal atlases have equal hashes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()
