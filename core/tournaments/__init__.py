"""Points tables, net run rate, who is through or out, and the score of a series. None of it does I/O."""
