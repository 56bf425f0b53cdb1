import pytest

from tests.transcripts import TRANSCRIPTS, replay


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_the_tutor_still_says_what_was_recorded(path):
    recorded = path.read_text(encoding="utf-8")
    assert recorded.startswith("$ tutor")
    assert replay(recorded) == recorded
