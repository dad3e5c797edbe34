"""Print pip constraints that hold each dependency to the lowest release that setup.cfg allows.

The arguments name the extras to include.
"""

import re
import sys
from configparser import ConfigParser
from pathlib import Path

KEPT = {"torch"}
"""The Makefile picks a build for the CPU, as older ones come with gigabytes of CUDA."""


def main() -> None:
    setup = ConfigParser()
    setup.read(Path(__file__).parents[1] / "setup.cfg", encoding="utf-8")
    extras = [setup["options.extras_require"][name] for name in sys.argv[1:]]
    lists = [setup["options"]["install_requires"], *extras]
    for name, bound in re.findall(r"^([\w.-]+)(?:\[\w+\])?>=([\d.]+)", "\n".join(lists), re.M):
        if name not in KEPT:
            print(f"{name}=={bound}")


if __name__ == "__main__":
    main()
