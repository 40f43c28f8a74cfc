"""GML, read by a scanner of our own and written for yEd, Gephi and networkx."""
