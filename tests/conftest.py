import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from samples import copy_demo

SHARED = Path(__file__).parents[2] / "shared"
ARCHIVES = Path(os.environ.get("DIFFICULTY_METRIC_TEST_DATA") or SHARED / "data")

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache(request, tmp_path_factory):
    """An empty cache for computed things. Downloads and converted models are kept between runs."""
    folder = tmp_path_factory.mktemp("cache")
    for kept in ("pipelines", "models"):
        (folder / kept).symlink_to(request.config.cache.mkdir(kept).resolve())
    os.environ["DIFFICULTY_METRIC_CACHE"] = str(folder)
    os.environ.pop("DIFFICULTY_METRIC_CACHE_LIMIT", None)
    return folder


@pytest.fixture(scope="session")
def shared(tmp_path_factory, needs):
    """shared("wmt23") is that archive of the public data, unpacked."""
    root = tmp_path_factory.mktemp("data")

    def unpacked(name):
        archive = ARCHIVES / f"{name}.tar.xz"
        needs(archive.exists(), str(archive))
        if not (root / name).exists():
            with tarfile.open(archive) as tar:
                tar.extractall(root, filter="data")
        return root / name

    return unpacked


@pytest.fixture(scope="session")
def cli():
    """Run the command as a user does, check its exit status, and return the finished process."""

    def run(*arguments, status=0, stdin=None, env=None, cwd=None):
        done = subprocess.run(
            [sys.executable, "-m", "difficulty_metric", *map(str, arguments)],
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            cwd=cwd,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    """write("a.txt", lines) saves a file of lines, and returns its path."""

    def save(name, lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(f"{line}\n" for line in lines).encode())
        return path

    return save


@pytest.fixture
def sample(tmp_path):
    """A copy of the demo sample, in a folder with an awkward name."""
    return copy_demo(tmp_path / "my données")


@pytest.fixture(scope="session")
def needs():
    """needs(available, what) skips a test without an optional thing; REQUIRE_ALL makes it fail."""

    def check(available, what):
        if not available:
            (pytest.fail if os.environ.get("REQUIRE_ALL") else pytest.skip)(f"needs {what}")
        return available

    return check
