"""What a probe is, and a program as one."""

import subprocess
from abc import ABC, abstractmethod

from difficulty_metric.errors import InputError
from difficulty_metric.evidence.prompts import Task
from difficulty_metric.storage import digest


class Translator(ABC):
    """Something that translates sentences. Its output is cached under `key`, if it has one."""

    name: str
    key: str | None

    @abstractmethod
    def translate(self, sentences: list[str], task: Task) -> list[str]: ...


class CommandTranslator(Translator):
    """A shell command that reads a sentence a line, and prints a translation a line.

    Nothing tells when the program behind a command has changed, so its output is not cached.
    """

    def __init__(self, command: str) -> None:
        # Results are published, and a command may hold a key, so they name only its digest.
        self.command, self.name, self.key = command, f"command-{digest(command)[:8]}", None

    def translate(self, sentences: list[str], task: Task) -> list[str]:
        text = "".join(f"{sentence}\n" for sentence in sentences).encode(errors="replace")
        process = subprocess.run(
            self.command, shell=True, input=text, capture_output=True, check=False
        )
        if process.returncode:
            last = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"The probe command failed with status {process.returncode}. {last}")
        try:
            lines = process.stdout.decode("utf-8-sig").removesuffix("\n").split("\n")
        except UnicodeDecodeError as error:
            raise InputError("The probe command did not print UTF-8.") from error
        if len(lines) != len(sentences):
            raise InputError(
                f"The probe command printed {len(lines)} lines for {len(sentences)}. "
                "It must print one translation for each line, and nothing else."
            )
        return [line.strip() for line in lines]
