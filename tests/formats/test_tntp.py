import pytest

from mwuflow import max_flow

HEAD = "<NUMBER OF NODES> 4\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 4\n<END OF METADATA>\n"
LINKS = "1 2 5 1 ;\n2 4 5 1 ;\n1 3 2.5 1;\n3 4 1e+001 1\n"


@pytest.mark.usefixtures("both_ways")
def test_flow_does_not_pass_through_a_zone(load):
    network = load(HEAD + LINKS, "a.tntp")
    assert network.zones.tolist() == [True, True, False, False]
    assert network.capacity.tolist() == [5, 5, 2.5, 10]
    assert max_flow(network, "1", "4").value == pytest.approx(2.5, rel=0.05)


def test_node_numbers_may_have_gaps(load):
    network = load(HEAD + LINKS.replace("4", "9000000000"), "a.tntp")
    assert network.edge_ends(3) == ("3", "9000000000")
    assert network.zones.tolist() == [True, True, False, False]


@pytest.mark.parametrize("blank", [" ", "\t"])
def test_the_heading_names_the_columns(load, blank):
    heading = blank.join(["~", "Init node", "Term node", "Free Flow Time", "Capacity (veh/h)", ";"])
    network = load(f"{HEAD}{heading}\n{LINKS}", "a.tntp")
    assert list(network.edge_attributes) == ["free_flow_time", "capacity"]
    assert network.capacity.tolist() == [1, 1, 1, 1]


def test_a_last_number_matters_only_when_used(load, refusal):
    assert load(HEAD + LINKS[:-1], "a.tntp").capacity.tolist() == [5, 5, 2.5, 10]
    assert "add a line end" in refusal(HEAD + LINKS[:-1], "a.tntp", capacity="length").cause


def test_tabs_may_align_rows_that_lack_nothing(load):
    content = HEAD + "~ tail head capacity length\n" + LINKS.replace(" ", "\t\t")
    assert load(content, "a.tntp").capacity.tolist() == [5, 5, 2.5, 10]


def test_an_empty_cell_does_not_shift_the_next(load):
    links = LINKS.replace("2.5", "").replace(" ", "\t")
    assert load(HEAD + links, "a.tntp", default_capacity=7).capacity.tolist() == [5, 5, 7, 10]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (HEAD + LINKS[:20], 3, "declares 4 edges"),
        (HEAD + LINKS[:-5], 8, "cut short"),
        (HEAD + "1 2 5\n" * 3 + "3 4 1", 8, "add a line end"),
        (HEAD + "~ i j length capacity\n" + LINKS, 5, "name the columns"),
        (HEAD + "~ head tail capacity length\n" + LINKS, 5, "name the columns"),
        (HEAD + "~ tail head top speed capacity\n" + LINKS, 5, "name the columns"),
        (HEAD + "~ tail head capacity capacity\n" + LINKS, 5, "name the columns"),
        (HEAD + "1\t2\t\t\t3\t\t\t4\t\t\t5\n" * 4, 5, "repeated tabs"),
        (HEAD[:40], 2, "END OF METADATA"),
        (HEAD.replace("4", str(10**12), 1) + LINKS, 1, "1,000,000,000,000 nodes"),
        (HEAD + LINKS.replace("2.5", "2,5"), 7, "not a usable number"),
        (HEAD + LINKS.replace("2 4", "2 x"), 6, "not a node number"),
        ("<NUMBER OF ZONES> 2\n<END OF METADATA>\nOrigin 1\n2 : 5;", None, "not a network"),
    ],
)
def test_refusals(refusal, content, line, cause):
    error = refusal(content, "a.tntp")
    assert error.line == line and cause in error.cause
