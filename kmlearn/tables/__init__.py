"""Read a learner's table, and save it again with a cluster column."""

from kmlearn.tables.reading import TableFile, open_table, read_table
from kmlearn.tables.saving import check_target, save_table

__all__ = ["TableFile", "check_target", "open_table", "read_table", "save_table"]
