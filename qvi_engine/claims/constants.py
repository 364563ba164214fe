"""What is known of a constant that the paper prints."""

from dataclasses import dataclass

from qvi_engine.statements.notation import Expr


@dataclass(frozen=True)
class Setting:
    """A claim, with a value for the constant; by default, that claim's own."""

    claim: str
    value: Expr = None


@dataclass(frozen=True)
class Tunable:
    """These only say where to look: the table of constants checks each value that it shows."""

    name: str  # what `--set` takes
    latex: str
    earned_in: str  # the step of the printed argument that needs it
    threshold: float | None  # about where that step stops holding; None if no value suffices
    best_proved: Setting | None = None  # by default, that step just past its threshold
    best_refuted: Setting | None = None
    larger_is_safe: bool = True
    main: bool = False
