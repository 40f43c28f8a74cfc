"""Formats that are recognised only to say how to convert them."""

import re
import shlex

from mwuflow.formats.text import Text, inner_extension

_START = rb"(?i)\A(?:\s++|(?:[#%]|//).*+|/\*(?s:.*?)\*/)*+"  # of what follows the first comments
_IGRAPH = "python -c \"import igraph, sys; igraph.read(sys.argv[1], '%s').save('graph.graphml')\""

# Name: extensions, a mark in the first lines, and a command that converts FILE.
_FOREIGN = {
    "a Pajek file": (
        (".paj", ".pajek"),
        _START + rb"\*(?:vertices[ \t]+\d|network\b)",
        # igraph gives all edges one direction, so each two-way edge becomes two arcs first.
        r"""awk '{sub(/\r/, "")} /^\*/ {both = tolower($1) == "*edges"; if (both) $0 = "*Arcs"} """
        "{print} both && $1 + 0 {u = $1; $1 = $2; $2 = u; print}' FILE | "
        + _IGRAPH % "pajek"
        + " /dev/stdin",
    ),
    "a Graphviz file": (
        (".dot", ".gv"),
        _START + rb'(?:strict\s+)?(?:di)?graph\b\s*+(?:"[^"]*+"|[\w.\x80-\xff]*+)\s*+\{(?![\'}])',
        "gv2gml FILE | sed '/^  node/,/^  ]/ {/^    label /d; s/^    name /    label /;}' "
        "> graph.gml",
    ),
    "a LEMON file": (
        (".lgf",),
        _START + rb"@(?:red_)?nodes\b(?s:.*)\n\s?@(?:arcs|edges)\b|\A@(?:nodes|arcs|edges) *\n",
        'awk \'/^@/ {on = /^@(arcs|edges)/; top = "source target "; next} '
        'on && NF && !/^#/ {$1 = top $1; print; top = ""}\' FILE > edges.txt',
    ),
    "a MATPOWER case": (
        (".m",),
        _START + rb"(?:function\s+mpc|mpc\.\w+)\s*=",
        "awk '/^mpc.branch *=/ {on = 1} on && $1 + 0 && $11 + 0 "
        '{print $1, $2, ($6 + 0 ? $6 : "inf")} /]/ {on = 0}\' FILE > edges.txt',
    ),
    "an LGL file": ((".lgl",), None, _IGRAPH % "lgl" + " FILE"),
    "an adjacency list": (
        (".adjlist", ".adj"),
        rb"\A#.*\n# GMT \w{3} \w{3} .*\n#",
        'python -c "import networkx as nx, sys; nx.write_edgelist(nx.read_adjlist(sys.argv[1], '
        "create_using=nx.MultiDiGraph), 'edges.txt', data=False)\" FILE",
    ),
}
# Two or more lists of neighbours, each under `# NODE`. An edge list with comments can look so too.
_LGL = re.compile(rb"(?:(?:# \S++\n)++(?:[^#\s]\S*+(?: [-+.0-9eE]++)?\n)++){2,}+(?:# \S++\n)*+.*")


def refuse_foreign(text: Text, opening: bytes, has_known_extension: bool) -> None:
    extension = inner_extension(text.file)
    if not has_known_extension and _LGL.fullmatch(opening):
        extension = ".lgl"
    for name, (extensions, mark, command) in _FOREIGN.items():
        if extension in extensions or (mark and re.match(mark, opening)):
            raise text.error(
                f"this looks like {name}, which cannot be read. If it is not, add --format NAME; "
                f"if it is, convert it: {command.replace('FILE', shlex.quote(text.file))}"
            )
