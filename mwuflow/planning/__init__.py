"""Many questions of one network, answered on local workers or on a cluster."""
