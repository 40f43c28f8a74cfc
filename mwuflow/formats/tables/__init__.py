"""CSV, TSV, workbooks and edge lists. `rows.read_rows` reads any of them, whatever it holds."""
