"""Where the user's own things are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("TUTOR_HOME") or user_data_path("regression-tutor")).expanduser()
