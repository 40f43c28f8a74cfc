"""Answers as files: tables, annotated graphs, and solutions that can be loaded again."""
