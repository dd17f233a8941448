import pytest
from hypothesis import HealthCheck, settings

from benchmarks.browser import CHROMIUM, chromium
from tests.support import need

# Seeded, and without deadlines: the first example pays for compiling.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser():
    need(CHROMIUM, "Chromium is not installed")
    with chromium() as launched:
        yield launched
