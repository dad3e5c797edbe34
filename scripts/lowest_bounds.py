"""Print pip constraints that hold each dependency to the lowest release that setup.cfg allows."""

import re
from configparser import ConfigParser
from pathlib import Path

KEPT = {"torch"}
"""The Makefile picks a build for the CPU, as older ones come with gigabytes of CUDA."""


def main() -> None:
    setup = ConfigParser()
    setup.read(Path(__file__).parents[1] / "setup.cfg", encoding="utf-8")
    lists = [setup["options"]["install_requires"], *setup["options.extras_require"].values()]
    for name, bound in re.findall(r"^([\w.-]+)(?:\[\w+\])?>=([\d.]+)", "\n".join(lists), re.M):
        if name not in KEPT:
            print(f"{name}=={bound}")


if __name__ == "__main__":
    main()
