import gc

from hypothesis import HealthCheck, settings

pytest_plugins = ["support.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the collector from going over every module and test again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
