"""Changing settings, with the checks that need more than the value itself."""

from collections.abc import Mapping
from typing import Any

from hearth.config import Config
from hearth.config_file import ConfigFile
from hearth.net.model import require_model_name


def update_settings(config: ConfigFile, changes: Mapping[str, Any]) -> Config:
    if isinstance(model := changes.get("ranking.model"), str) and model:
        require_model_name(model)
    return config.update(changes)
