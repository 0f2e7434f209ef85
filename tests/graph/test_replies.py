import pytest

from forkyard.graph.errors import StatementFailed
from forkyard.graph.statement import Statement


def test_a_statement_that_fails_after_some_rows_gives_none_of_them(local):
    dividing = Statement("test.divide", "UNWIND [1, 1, 0] AS n RETURN 1 / n AS quotient")
    with pytest.raises(StatementFailed, match="Division by zero"):
        local.store.registry.read(dividing)


def test_a_statement_that_returns_nothing_still_has_its_timing(local):
    with local.store.copier.scratch() as graph:
        result = graph.write(Statement("test.create", "CREATE (:Thing)"))
    assert result.rows == []
    assert 0 < result.engine_ms < result.total_ms
