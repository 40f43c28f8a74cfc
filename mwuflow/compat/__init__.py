"""Other libraries: exact solvers to check and to time our answers against."""
