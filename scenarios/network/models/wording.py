"""Figures, as people read them."""


def tidy(value: float) -> float:
    """Without the last digits, which depend on the order of a sum."""
    return float(f"{value:.12g}")


def amount(value: float) -> str:
    decimals = 2 if abs(value) >= 1 else 12
    return f"{float(f'{value:.4g}') if abs(value) < 1 else value:,.{decimals}f}".rstrip("0").rstrip(
        "."
    )
