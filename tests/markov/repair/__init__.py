import pytest

pytest.register_assert_rewrite("tests.markov.repair.checks")
