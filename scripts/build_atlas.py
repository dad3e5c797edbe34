"""Rebuild the bundled atlas from a folder with panel, benchmarks, flores200 and wmt17 to wmt23."""

import sys
from pathlib import Path

from difficulty_metric.atlas.atlas import BUNDLED
from difficulty_metric.calibration.loading import load_calibration
from difficulty_metric.training.atlas.building import build_atlas
from difficulty_metric.training.atlas.material import read_material

if __name__ == "__main__":
    build_atlas(read_material(Path(sys.argv[1]), load_calibration("surface"))).save(BUNDLED)
