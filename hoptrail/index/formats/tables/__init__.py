"""Tables as people make them. What the format states comes first, and no pairing is ever invented."""

from hoptrail.index.formats.tables.cells import Cell
from hoptrail.index.formats.tables.sheets import read_sheet
from hoptrail.index.formats.tables.table import read_table

__all__ = ["Cell", "read_sheet", "read_table"]
