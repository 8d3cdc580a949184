"""Reading the files that an operator supplies: Cricsheet's matches, and spreadsheets."""
