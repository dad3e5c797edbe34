"""Small folders in mt-metrics-eval's layout, made of the demo's texts."""

import json
from dataclasses import dataclass
from pathlib import Path

from samples import demo

SOURCE = demo("posts.en")
REFERENCE = demo("posts.de")
OUTPUTS = {"baseline": demo("posts.baseline"), "fluent": demo("posts.fluent")}
LINES = len(SOURCE)
DOMAINS = ["news"] * (LINES // 2) + ["social"] * (LINES - LINES // 2)
_FIELDS = {"sources": "source", "references": "target", "system-outputs": "hypothesis"}


def other_reference(dropped_words=1):
    """The reference with some words fewer in each segment."""
    return [" ".join(line.split()[dropped_words:]) or line for line in REFERENCE]


def rising(start):
    return [start + line / 1000 for line in range(LINES)]


@dataclass
class Edition:
    """With `canary`, every file gets a first line that is the same in every text."""

    folder: Path
    code: str = "en-de"
    jsonl: bool = False
    canary: bool = False

    def filled(self, references=("refA",), domains=DOMAINS):
        """With two systems. Each reference is among the outputs too, as in WMT's folders."""
        self.text(f"sources/{self.code}", SOURCE)
        labels = [f"{domain}\t{domain}-{line // 3}" for line, domain in enumerate(domains)]
        self.save(f"documents/{self.code}.docs", ["canary\tcanary"] * self.canary + labels)
        for number, name in enumerate(references):
            self.reference(name, other_reference(number))
            self.output(name, other_reference(number))
        for system, output in OUTPUTS.items():
            self.output(system, output)
        return self

    def reference(self, name, segments):
        self.text(f"references/{self.code}.{name}", segments)

    def output(self, name, segments):
        self.text(f"system-outputs/{self.code}/{name}", segments)

    def scores(self, name, by_system):
        """A name without a hyphen is of human scores."""
        stem = f"metric-scores/{self.code}/" if "-" in name else f"human-scores/{self.code}."
        blocks = {system: [0.0] * self.canary + own for system, own in by_system.items()}
        rows = [f"{system}\t{score}" for system, own in blocks.items() for score in own]
        self.save(f"{stem}{name}.seg.score", rows)

    def text(self, stem, segments):
        segments = ["CANARY GUID 1234"] * self.canary + list(segments)
        if self.jsonl:
            field = _FIELDS[stem.partition("/")[0]]
            self.save(f"{stem}.jsonl", [json.dumps({"mt": "x", field: s}) for s in segments])
        else:
            self.save(f"{stem}.txt", [s or "[No translation supplied]" for s in segments])

    def save(self, name, lines):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
