"""Makes pytest run the evidence of each claim in a file that imports the prelude, here or in a user's project.

pytest loads this for every project, so it imports the rest of qvi-audit only once it meets such a file.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

DEEP_FACTOR = 40

_IMPORTS_PRELUDE = re.compile(rb"^from proofs\.(prelude|theory\.vocabulary) import", re.MULTILINE)
_STATES_A_CLAIM = re.compile(rb"^(@lemma\(|\w+ = Claim\(|@\w+\.statement)", re.MULTILINE)


def _has_claims(path: Path, config: pytest.Config) -> bool:
    if path.suffix != ".py" or any(path.match(pattern) for pattern in config.getini("python_files")):
        return False
    source = path.read_bytes()
    return bool(_IMPORTS_PRELUDE.search(source) and _STATES_A_CLAIM.search(source))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A file that is named on the command line goes through the next hook."""
    if not parent.session.isinitpath(file_path) and _has_claims(file_path, parent.config):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return ClaimFile.from_parent(parent, path=module_path) if _has_claims(module_path, parent.config) else None


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from numeric.inputs import InputError
        from qvi_audit.verdicts import evidence, own_claims

        deep = self.config.getoption("--hypothesis-profile", None) == "deep"
        try:
            claims = own_claims.in_file(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from error
        for claim in claims:
            for name, test in evidence.tests(claim, DEEP_FACTOR if deep else 1):
                yield Evidence.from_parent(self, name=f"{claim.id}: {name}", test=test)


class Evidence(pytest.Item):
    def __init__(self, *, test: Callable[[], None], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.test = test

    def runtest(self) -> None:
        self.test()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        from numeric.inputs import InputError
        from qvi_engine.evaluation.refutation import NotConfirmed
        from qvi_engine.tactics.failure import StepFailed

        if isinstance(excinfo.value, NotConfirmed | StepFailed | InputError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, "short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
