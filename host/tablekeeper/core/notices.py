"""Remarks that are no error, from code that cannot know who is listening. A command prints them."""

import logging

from tablekeeper.core.words import Text

LOGGER = logging.getLogger(__name__)


def notify(text: Text) -> None:
    LOGGER.warning(text)
