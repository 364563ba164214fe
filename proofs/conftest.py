"""Makes `pytest proofs/` run each claim's evidence as tests, under the module that states the claim."""

from pathlib import Path

import pytest
from hypothesis import settings

from qvi_audit.verdicts import evidence, registry
from qvi_engine.evaluation.refutation import NotConfirmed
from qvi_engine.tactics.failure import StepFailed

ROOT = Path(__file__).parent.parent
DEEP_FACTOR = 40


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".py" and file_path.parent.name in registry.PACKAGES:
        return ClaimModule.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makemodule(module_path, parent):
    """A module named on the command line must not be imported a second time, under another name."""
    return NoPythonTests.from_parent(parent, path=module_path)


class NoPythonTests(pytest.File):
    def collect(self):
        return []


class ClaimModule(pytest.File):
    def collect(self):
        depth = DEEP_FACTOR if settings.default is settings.get_profile("deep") else 1
        for claim in registry.claims().values():
            if ROOT / claim.module == self.path:
                for name, test in evidence.tests(claim, depth):
                    yield Evidence.from_parent(self, name=f"{claim.id}: {name}", test=test)


class Evidence(pytest.Item):
    def __init__(self, *, test, **arguments):
        super().__init__(**arguments)
        self.test = test

    def runtest(self):
        self.test()

    def repr_failure(self, excinfo, style=None):
        if isinstance(excinfo.value, NotConfirmed | StepFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, "short")

    def reportinfo(self):
        return self.path, 0, self.name
