"""What passes to and from the process that draws the figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plot:
    name: str
    subject: str  # the claim or the section that it follows
    caption: str
    images: dict[str, bytes]  # by format


@dataclass(frozen=True)
class Mark:
    """One constant's values."""

    label: str
    printed: float
    needed: float
    proved: float
    refuted: float | None
