"""What networkx shows of the backend. `import networkx` loads this, so it imports nothing."""

_APPROXIMATE = {
    "additional_docs": "Exact unless `eps` is given.",
    "additional_parameters": {"eps : float, optional": "The relative error that is allowed."},
}
_FLOWS = ("maximum_flow", "maximum_flow_value", "minimum_cut", "minimum_cut_value")


def backend_info() -> dict[str, object]:
    return {
        "backend_name": "mwuflow",
        "project": "mwuflow",
        "package": "mwuflow",
        "short_summary": "Compiled maximum flow and minimum cut.",
        "functions": {**dict.fromkeys(_FLOWS, _APPROXIMATE), "gomory_hu_tree": {}},
    }
