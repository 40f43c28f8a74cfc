"""A problem's graph arranged for the compiled loops: renumbered, in blocks, and searchable."""
