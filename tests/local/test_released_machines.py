"""Baton 0.1.0 knows a machine by its host name alone, and answers hooks until it is replaced."""

import os

import pytest

pytestmark = pytest.mark.slow


def test_the_released_hub_keeps_todays_hook_off_an_edit_that_it_granted(laptop, released):
    laptop.baton("start", **released)
    (unwritable := laptop.home / "hook-started-hub").mkdir()  # So that the old hub stays.
    os.utime(unwritable, (0, 0))
    earlier = laptop.chat(**released).edit("src/cart.py")
    assert (earlier.denial, earlier.warning) == ("", "")

    assert laptop.chat().edit("src/cart.py").denial
