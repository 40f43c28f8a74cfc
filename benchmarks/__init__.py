"""Speed measurements. Run `python -m benchmarks --help` from the repository's top folder."""
