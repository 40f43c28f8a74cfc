import pytest
from hypothesis import HealthCheck, settings

from mwuflow.compiled.kernel import Interpreter
from mwuflow.tuning import TUNING

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def compiled_kernels():
    """Test the compiled path, unless a test asks for the interpreter."""
    Interpreter.seconds_left = 0


@pytest.fixture
def tune(monkeypatch):
    """Changes tuning constants until the test ends."""

    def tune(**values):
        for name, value in values.items():
            monkeypatch.setattr(TUNING, name, value)

    return tune
