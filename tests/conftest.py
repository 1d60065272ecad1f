import pytest


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_own_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REFEREE_DATA", str(tmp_path_factory.mktemp("data")))
        yield
