//! Editing and recalculating workbooks.
