import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from helpers import COURSE
from treecourse.staff.demo import copy_of


def pytest_configure(config):
    """Compile once, as `treecourse start` does, and not in every worker and kernel."""
    if not hasattr(config, "workerinput") and not os.environ.get("NUMBA_DISABLE_JIT"):
        subprocess.run([sys.executable, "-m", "treecourse.warm_up"], check=True)


@pytest.fixture(autouse=True)
def seeded():
    """scikit-learn's trees break ties with NumPy's global generator."""
    np.random.seed(0)


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes a course as a fresh clone has it: no gradebook, no secret, no students."""

    def make():
        course = copy_of(COURSE, tmp_path_factory.mktemp("a course é"))
        shutil.copytree(COURSE.releases, course.releases)
        return course

    return make


@pytest.fixture
def course(new_course):
    return new_course()
