"""GraphML, read through expat and written for yEd, Gephi and networkx."""
