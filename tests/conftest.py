import pytest


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own state, or depends on their terminal."""
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)
