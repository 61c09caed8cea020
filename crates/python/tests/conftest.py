import pytest

import gyre


@pytest.fixture(params=["cpu", "interpreter"])
def device(request: pytest.FixtureRequest) -> str:
    """Each place where a function can run."""
    return str(request.param)


@pytest.fixture
def cpu() -> gyre.Device:
    """Mesa's CPU driver."""
    return next(device for device in gyre.devices() if device.kind == "CPU")
