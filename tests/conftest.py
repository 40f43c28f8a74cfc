import pytest
from hypothesis import HealthCheck, settings

from mwuflow.compiled.kernel import Interpreter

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
