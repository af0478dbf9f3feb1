from pathlib import Path

from bot.operations.reference import reference


def test_the_command_reference_is_current():
    page = Path(__file__).parents[3] / "docs" / "commands.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"
