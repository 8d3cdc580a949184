"""The unit that the operations page gives."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[3] / "docs" / "operations.md").read_text(encoding="utf-8")
UNIT = re.search(r"```ini\n(.*?)```", PAGE, re.DOTALL)[1]

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is absent")


def complaints(folder, unit):
    """The tool exits with 0 for a misspelt setting, so what it prints counts too."""
    file = folder / "wicketbot.service"
    file.write_text(unit.replace("/opt/wicketbot/.venv/bin", str(Path(sys.executable).parent)))
    done = subprocess.run(["systemd-analyze", "verify", file], capture_output=True, text=True, check=False)
    return done.returncode, [line for line in done.stderr.splitlines() if "wicketbot" in line]


@needs_systemd
def test_systemd_accepts_the_unit(tmp_path):
    assert complaints(tmp_path, UNIT) == (0, [])


@needs_systemd
def test_the_check_would_catch_a_misspelt_setting(tmp_path):
    assert complaints(tmp_path, UNIT.replace("Restart=", "Restrat="))[1]


def test_the_bot_may_write_in_its_users_home_and_the_unit_holds_no_token():
    settings = dict(line.split("=", 1) for line in UNIT.splitlines() if "=" in line)
    assert f"useradd --system --home /var/lib/{settings['StateDirectory']} {settings['User']}" in PAGE
    assert f"`{settings['EnvironmentFile']}`" in PAGE
    assert "TOKEN" not in UNIT
