import pytest

from mwuflow.compiled.kernel import Interpreter
from mwuflow.errors import InputError
from mwuflow.formats import read


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request, monkeypatch):
    monkeypatch.setattr(Interpreter, "seconds_left", 1e9 if request.param == "interpreted" else 0)


@pytest.fixture
def load(tmp_path):
    """Write text or bytes to a file and read it."""

    def load(content, name="graph.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)

    return load


@pytest.fixture
def refusal(load):
    """The error that a file gets, which must name it."""

    def refusal(content, name="graph.txt", **options):
        with pytest.raises(InputError) as caught:
            load(content, name, **options).checked()
        assert caught.value.file.endswith(name)
        return caught.value

    return refusal
