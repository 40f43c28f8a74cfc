from mwuflow.formats.graphml.graph import read_graphml as read_graphml
