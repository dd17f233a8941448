"""The evidence in a file of marks: who a row is about, which column is the result, and on what scale."""
