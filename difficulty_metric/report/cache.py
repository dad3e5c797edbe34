"""What the cache holds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from difficulty_metric.cache_space import MEGABYTE, Item
from difficulty_metric.results import Cell, Result, Table


@dataclass
class CacheContents(Result):
    folder: Path
    limit: int
    """For the computed entries, in bytes."""
    computed: list[Item]
    downloaded: list[Item]
    notes: list[str] = field(default_factory=list)

    def records(self) -> Iterator[dict[str, Any]]:
        for origin, items in [("computed", self.computed), ("downloaded", self.downloaded)]:
            sizes = defaultdict(list)
            for item in items:
                sizes[item.kind].append(item.size)
            for kind, own in sizes.items():
                yield {"kind": kind, "origin": origin, "entries": len(own), "bytes": sum(own)}

    def to_dict(self) -> dict[str, Any]:
        kinds = list(self.records())
        return {
            "folder": str(self.folder),
            "limit": self.limit,
            "kinds": kinds,
            "notes": self.notes,
        }

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = [
            [row["kind"], row["origin"], row["entries"], row["bytes"] / MEGABYTE]
            for row in self.records()
        ]
        used = sum(item.size for item in self.computed) / MEGABYTE
        footer = [f"Computed entries take {used:,.1f} MB of {self.limit / MEGABYTE:,g} MB."]
        columns = ["Kind", "Origin", "Entries", "MB"]
        return [Table(f"The cache in {self.folder}", columns, rows, 1, footer)]
