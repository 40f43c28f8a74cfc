import bz2
import gzip
import lzma
import subprocess
import sys
import unicodedata

import pytest

from mwuflow.errors import InputError
from mwuflow.formats import read, text

GML = 'graph [\n node [ id 1 label "Malmö" ]\n node [ id 2 ]\n edge [ source 1 target 2 ]\n]\n'
DIMACS = "c a graph [of sorts]\np max 2 1\na 1 2 5\n"
COMPRESSORS = {"gz": gzip.compress, "xz": lzma.compress, "BZ2": bz2.compress}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(load, encoding, newline):
    network = load(GML.replace("\n", newline).encode(encoding))
    assert (network.edge_ends(0), network.line_of_edge(0)) == (("Malmö", "2"), 4)


@pytest.mark.parametrize(
    "label", ["東京", "Łódź", "Αθήνα Москва", "→★ ±§ 🚀", "é", "{|}~^<=>" * 40]
)
def test_utf8_is_never_taken_for_another_encoding(load, label):
    assert load(GML.replace("Malmö", label)).nodes[0] == label


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files(load, refusal, suffix):
    packed = COMPRESSORS[suffix](GML.encode())
    assert load(packed, f"net.gml.{suffix}").edge_count == 1
    for damaged in packed[:-9], packed[:14] + bytes(30) + packed[44:], GML:
        assert "cannot decompress" in refusal(damaged, f"net.gml.{suffix}").cause


def test_a_bomb_is_refused(refusal):
    assert "expands" in refusal(gzip.compress(b" " * 10**7) * 100, "bomb.gml.gz").cause


def test_size_is_limited(refusal, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 20)
    assert "limit of 20 bytes" in refusal(GML).cause


def test_format_comes_from_option_then_extension_then_content(load, refusal):
    assert load(DIMACS, "net.gml", format="dimacs").directed
    assert "--format" in refusal("a b", "net.gml").cause
    assert load(DIMACS, "net.dat").directed
    assert not load(GML, "net").directed
    assert "--undirected" in refusal("a b", "net.txt").cause  # an edge list
    with pytest.raises(InputError, match="choose from"):
        load(GML, format="dot")


@pytest.mark.parametrize(
    ("content", "words"), [("", "empty"), (" \n", "empty"), (bytes(range(256)), "not text")]
)
def test_files_that_hold_no_text(refusal, content, words):
    assert words in refusal(content, "net.gml").cause


@pytest.mark.parametrize("name", ["absent.gml", ""])
def test_files_that_cannot_be_opened(tmp_path, name):
    with pytest.raises(InputError, match="cannot read the file"):
        read(tmp_path / name)


@pytest.mark.parametrize("content", [GML + "# padding\n" * 2000, DIMACS], ids=["gml", "dimacs"])
def test_small_files_need_no_compiler(tmp_path, content):
    (tmp_path / "net").write_text(content, "utf-8")
    code = "import sys, mwuflow; mwuflow.read(sys.argv[1]).checked(); print('numba' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "net"], text=True)
    assert output.strip() == "False"


def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path):
    (path := tmp_path / "short.edgelist").write_text("谎舰汉臣 b 1\n", encoding="utf-8")
    assert read(path).nodes[0] == "谎舰汉臣"


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_stream_is_read_or_refused(load, refusal, suffix):
    first, second = map(COMPRESSORS[suffix], [b"a b 1\n", b"b c 2\n"])
    for padding in 0, 4, 1 << 16:
        assert load((first + bytes(padding) + second) * 2, f"net.{suffix}").edge_count == 4
    for damaged in b"?" + second[1:], second[:-5], second[:1]:
        assert "cannot decompress" in refusal(first + damaged, f"net.{suffix}").cause


def test_a_stray_byte_in_utf8_is_refused(refusal):
    error = refusal("s Zürich 1\r\nZürich t 2\r\n".encode() + b"t Caf\xe9 3\r\n")
    assert error.line == 3 and "--encoding" in error.cause


def test_a_named_encoding(load, refusal):
    assert load("Łódź t 1\n".encode("cp1250"), encoding="cp1250").nodes[0] == "Łódź"
    assert load("Łódź t 1\n".encode("utf-8-sig"), encoding="cp1250").nodes[0] == "Łódź"
    assert refusal("a b 1\nŁódź t 1\n".encode("cp1250"), encoding="utf-8").line == 2
    for name in "klingon", "zip", "undefined":
        with pytest.raises(InputError, match="no encoding"):
            load("a b 1\n", encoding=name)


@pytest.mark.parametrize("name", ["Zürich", "서울", "Việt", "がっこう"])
def test_equal_unicode_forms_are_one_node(load, name):
    apart = unicodedata.normalize("NFD", name)
    network = load(f"u,{name},capacity\ns,{name},1\n{apart},t,2\n", columns=("u", apart))
    assert network.node_count == 3
    assert network.nodes[network.nodes.index(apart)] == name


def test_a_pile_of_accents_is_refused(refusal):
    assert "accents" in refusal("a" + "\u0301\u0316" * 10**5 + " b").cause


def test_graphml_in_a_named_encoding(load, refusal):
    graph = '<graphml><graph edgedefault="directed"><node id="Łódź"/></graph></graphml>'
    xml = f'<?xml version="1.0" encoding="ISO-8859-2"?>{graph}'.encode("latin2")
    assert "--encoding ISO-8859-2" in refusal(xml).cause
    assert load(xml, encoding="ISO-8859-2").nodes[0] == "Łódź"


def test_graphml_under_the_name_of_gml(load):
    xml = '<graphml><graph edgedefault="directed"><node id="a"/></graph></graphml>'
    assert load(xml, "net.gml").reading["format"] == "graphml"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_wide_encodings_are_named(load, refusal, encoding):
    content = "from,to\na,b\n".encode(encoding)
    assert "--encoding" in refusal(content).cause
    assert load(content, encoding=encoding).edge_ends(0) == ("a", "b")


@pytest.mark.parametrize("encoding", ["idna", "punycode", "utf-7"])
def test_odd_codecs_give_input_errors(load, encoding):
    with pytest.raises(InputError, match="encoding"):
        load("s 東京 1\n".encode("shift_jis"), encoding=encoding)


@pytest.mark.parametrize(
    ("name", "encoding"), [("JOSÉ’S", "cp1252"), ("Fuß–Rad", "cp1252"), ("Kɔforidua", "utf-8")]
)
def test_text_that_is_valid_in_both_encodings(load, name, encoding):
    assert load(f"{name} t 1\n".encode(encoding)).nodes[0] == name


@pytest.mark.parametrize(
    "content",
    [
        'graph [ node [ id "&#246;" ] node [ id "t" ] edge [ source "o&#776;" target "t" ] ]',
        r'{"nodes": [{"id": "ö"}, {"id": "t"}], "edges": [{"source": "o\u0308", "target": "t"}]}',
        '<graphml><graph><node id="ö"/><node id="t"/><edge source="o&#776;" target="t"/></graph>'
        "</graphml>",
    ],
)
def test_an_end_may_escape_another_form_of_its_id(load, content):
    assert load(content).edge_ends(0) == ("ö", "t")
