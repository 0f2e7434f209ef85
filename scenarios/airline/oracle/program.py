"""A mixed-integer program over sums that are 0 or 1, solved by HiGHS."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import highspy

Sum = dict[int, int]
"""Coefficients by variable. Variable 0 is fixed at 1."""

FALSE: Sum = {}
TRUE: Sum = {0: 1}


def total(plus: Iterable[Sum], minus: Iterable[Sum] = ()) -> Sum:
    added: Sum = defaultdict(int)
    for sign, terms in ((1, plus), (-1, minus)):
        for term in terms:
            for variable, coefficient in term.items():
                added[variable] += sign * coefficient
    return {variable: coefficient for variable, coefficient in added.items() if coefficient}


class Program:
    def __init__(self) -> None:
        self._whole = [False]
        self._costs: Sum = defaultdict(int)
        self._rows: list[tuple[Sum, float]] = []
        """Each sum with its lower bound. Every upper bound is 0."""

    def variable(self, *, whole: bool = False) -> Sum:
        """Add a variable that ranges from 0 to 1."""
        self._whole.append(whole)
        return {len(self._whole) - 1: 1}

    def named(self, value: Sum) -> Sum:
        """Replace a long sum with one variable, which keeps the rows that use it short."""
        if len(value) <= 2:
            return value
        self.equal(name := self.variable(), value)
        return name

    def at_most(self, small: Sum, large: Sum) -> None:
        self._rows.append((total([small], [large]), -highspy.kHighsInf))

    def equal(self, a: Sum, b: Sum) -> None:
        self._rows.append((total([a], [b]), 0))

    def either(self, *truths: Sum) -> Sum:
        open_ = [each for each in truths if each != FALSE]
        if TRUE in open_ or all(each == open_[0] for each in open_):
            return TRUE if TRUE in open_ else open_[0] if open_ else FALSE
        result = self.variable()
        for each in open_:
            self.at_most(each, result)
        self.at_most(result, total(open_))
        return result

    def both(self, a: Sum, b: Sum) -> Sum:
        return total([TRUE], [self.either(total([TRUE], [a]), total([TRUE], [b]))])

    def charge(self, price: int, truth: Sum) -> None:
        for variable, coefficient in truth.items():
            self._costs[variable] += price * coefficient

    def solve(self) -> tuple[int, list[float]] | None:
        """The proven least cost and each variable's value, or None if nothing is feasible."""
        model, count = highspy.HighsLp(), len(self._whole)
        model.num_col_, model.num_row_ = count, len(self._rows)
        model.col_cost_ = [self._costs[variable] for variable in range(count)]
        model.col_lower_, model.col_upper_ = [1.0] + [0.0] * (count - 1), [1.0] * count
        model.row_lower_, model.row_upper_ = [low for _, low in self._rows], [0.0] * len(self._rows)
        kinds = highspy.HighsVarType
        model.integrality_ = [
            kinds.kInteger if whole else kinds.kContinuous for whole in self._whole
        ]
        starts = list(accumulate((len(row) for row, _ in self._rows), initial=0))
        matrix = model.a_matrix_
        matrix.format_, matrix.start_ = highspy.MatrixFormat.kRowwise, starts
        matrix.index_ = [variable for row, _ in self._rows for variable in row]
        matrix.value_ = [value for row, _ in self._rows for value in row.values()]

        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        # Costs are whole numbers, so a gap under 1 is a proof.
        for option, value in {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 0.9}.items():
            solver.setOptionValue(option, value)
        solver.passModel(model)
        solver.run()
        status = solver.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible:
            return None
        if status != highspy.HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS ended with: {solver.modelStatusToString(status)}")
        return round(solver.getObjectiveValue()), list(solver.getSolution().col_value)
