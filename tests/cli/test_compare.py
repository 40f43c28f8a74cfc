import re

from mwuflow.peers.timing import Timing


def test_the_table_has_a_row_for_each_solver(command):
    code, out, _ = command("compare", "data/freight.max")
    assert code == 0
    assert re.search(r"^mwuflow .*% .*s +by crossover, upper bound 33$", out, re.M)
    assert re.search(r"^boosting alone .*% .*s +by boosting, upper bound 33$", out, re.M)
    assert re.search(r"^networkx +33 +0% ", out, re.M)
    assert re.search(r"^scipy +33 +0% ", out, re.M)
    assert re.search(r"^OR-Tools +(33 |.*not installed)", out, re.M)


def test_without_an_exact_value_the_error_is_a_bound(command, monkeypatch):
    monkeypatch.setattr("mwuflow.peers.timing.time_peer", lambda *_: Timing(failure="too slow"))
    code, out, _ = command("compare", "data/freight.max")
    assert (code, out.count("too slow")) == (0, 3)
    assert re.search(r"^mwuflow .*<= .*%", out, re.M)


def test_a_value_outside_our_bounds_fails(command, monkeypatch):
    monkeypatch.setattr("mwuflow.peers.timing.time_peer", lambda *_: Timing(5, 0.1))
    code, _, err = command("compare", "data/freight.max")
    assert code == 1
    assert "networkx finds 5" in err
