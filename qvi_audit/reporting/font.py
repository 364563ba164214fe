"""Making the page's font: `python -m qvi_audit.reporting.font latinmodern-math.otf math.woff`.

It is a subset of Latin Modern Math 1.959, under the licence in assets/, and has a new name as that licence requests.
"""

import sys

from fontTools.subset import Options, Subsetter, parse_unicodes
from fontTools.ttLib import TTFont

_CHARACTERS = (
    "20-7E A0-FF 2C6-2DC 300-332 391-3F5 2000-2057 2102-2138 2190-21D4 2200-22FF 2308-230B 25B3 266D-266F 27E8-27FA "
    "1D400-1D467 1D49C-1D4B5 1D504-1D51C 1D538-1D550 1D6C2-1D71B 1D7CE-1D7D7"
)
_NAME = "AuditMath"
_NAME_RECORDS = (1, 4, 6, 16)


def make_font(source: str, target: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    for table in font["cmap"].tables:
        if ord("′") in table.cmap:
            table.cmap[ord("′")] = "minute.st"  # the usual prime is raised already, and MathML would raise it again
    for record in font["name"].names:
        if record.nameID in _NAME_RECORDS:
            record.string = _NAME
    font["CFF "].cff.fontNames = [_NAME]
    subsetter = Subsetter(Options(layout_features=[], name_IDs=["*"], drop_tables=["FFTM", "DSIG"]))
    subsetter.populate(unicodes=parse_unicodes(_CHARACTERS))
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(target)


if __name__ == "__main__":
    make_font(*sys.argv[1:])
