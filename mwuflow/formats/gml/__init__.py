from mwuflow.formats.gml.graph import read_gml as read_gml
