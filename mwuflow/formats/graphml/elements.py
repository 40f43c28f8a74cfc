"""One pass of expat over GraphML, which files each element's text under its node, edge or graph."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, NoReturn
from xml.parsers import expat

from mwuflow.formats.text import CUT_SHORT, MAX_DEPTH, Text

Attributes = dict[str, str]

_STANDARD_NAMESPACE = "graphml.graphdrawing.org"
_READABLE_ENCODING = re.compile(r"(?i)utf.*|(us-)?ascii|(iso.?8859.?|latin.?)1|(windows-|cp)1252")
_NOT_DATA = ("sourceport", "targetport", "yfiles.", "parse.")
_FILE, _FOREIGN, _CONTENT, _LABEL = "file", "foreign", "content", "label"
_FREE = {"data", "default", "desc", _CONTENT, _LABEL}  # these may hold anything
_HOLDERS = {
    "node": ["graph"],
    "edge": ["graph"],
    "graph": ["graphml", "node", "edge"],
    "default": ["key"],
}


class Elements:
    """The elements of one kind as rows. A dict holds something for the rows that have it."""

    def __init__(self) -> None:
        self.offsets: list[int] = []
        self.holders: list[int] = []  # the row of the graph that each lies in, or -1
        self.data: dict[str, list[Any]] = defaultdict(list)  # by key: row, text, row, text, ...
        self.own: dict[str, dict[int, Any]] = defaultdict(dict)  # XML attributes and yEd's drawing


class Document:
    """What a file holds. The handlers run for each element, so common ones take few steps."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.graphs, self.nodes, self.edges, self.keys = (Elements() for _ in range(4))
        self.ids: list[str] = []
        self.sources: list[str] = []
        self.targets: list[str] = []
        self.unlike_arcs: list[int] = []  # edges that yEd draws with no arrowhead, or one backward
        self._namespace: str | None = None
        self._kinds: dict[str, str] = {}
        self._pieces: list[str] = []  # of text
        # For each open element: its kind, the row it describes, and where its text goes or starts.
        self._open: list[tuple[str, Any, int, Any]] = [(_FILE, None, -1, None)]
        self._first = len(text.data[:1000]) - len(text.data[:1000].lstrip())  # XML allows no blank
        self._parser = expat.ParserCreate("utf-8", " ")  # as the text is, whatever it declares
        self._parse()
        del self._parser, self._pieces

    def _parse(self) -> None:
        parser, data = self._parser, self.text.data
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._pieces.append
        parser.buffer_text = True
        parser.XmlDeclHandler = self._check_encoding
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        parser.AttlistDeclHandler = lambda *_: self._refuse("ATTLIST is not read: use a <default>")
        try:
            parser.Parse(memoryview(data)[self._first :], True)
        except expat.ExpatError as error:
            cause = f"the XML is malformed or incomplete ({expat.ErrorString(error.code)})"
            offset = min(self._first + max(parser.ErrorByteIndex, 0), len(data) - 1)
            raise self.text.error(f"{cause}: correct it, {CUT_SHORT}", offset) from None

    def _refuse(self, cause: str) -> NoReturn:
        raise self.text.error(cause, self._first + self._parser.CurrentByteIndex)

    def _refuse_entity(self, name: str, *_: object) -> None:
        self._refuse(f"the XML entity {name[:40]!r} is not allowed: write its text in its place")

    def _check_encoding(self, version: str, name: str | None, standalone: int) -> None:
        is_settled = self.text.encoding or _READABLE_ENCODING.fullmatch(name or "utf-8")
        if not is_settled and not self.text.data.isascii():
            self._refuse(f"add --encoding {name!s:.40} to read this text, or save it as UTF-8")

    def _start(self, tag: str, attributes: Attributes) -> None:
        holder, elements, row, _ = self._open[-1]
        kind = self._kinds.get(tag)
        try:
            if kind == "data" and holder in ("edge", "node", "graph"):
                self._pieces.clear()
                self._open.append((kind, elements, row, elements.data[attributes["key"]]))
            elif kind == "edge" and holder == "graph":
                self.sources.append(attributes.pop("source"))
                self.targets.append(attributes.pop("target"))
                self._add(kind, self.edges, row, attributes)
            elif kind == "node" and holder == "graph":
                self.ids.append(attributes.pop("id"))
                self._add(kind, self.nodes, row, attributes)
            elif len(self._open) > MAX_DEPTH:
                self._refuse(f"elements are nested past the limit of {MAX_DEPTH} levels")
            elif holder in _FREE:
                self._start_content(tag.rpartition(" ")[2], attributes)
            elif kind is None:
                self._kinds[tag] = self._kind(tag)
                self._start(tag, attributes)
            else:
                self._start_rare(kind, attributes)
        except KeyError as missing:
            self._refuse(f"this <{kind}> has no {missing.args[0]}: give it one")

    def _end(self, tag: str) -> None:
        kind, elements, row, place = self._open.pop()
        if place is None:
            return
        if kind != _LABEL:
            place.append(row)
            place.append("".join(self._pieces))
        elif label := "".join(self._pieces[place:]).strip():
            elements.own["label"].setdefault(row, label)

    def _add(self, kind: str, elements: Elements, holder: int, attributes: Attributes) -> None:
        row = len(elements.offsets)
        elements.offsets.append(self._first + self._parser.CurrentByteIndex)
        elements.holders.append(holder)
        self._open.append((kind, elements, row, None))
        for name in attributes:
            if " " not in name and not name.startswith(_NOT_DATA):
                elements.own[name][row] = attributes[name]

    def _kind(self, tag: str) -> str:
        namespace, _, name = tag.rpartition(" ")
        if self._namespace is None and name == "graphml":
            self._namespace = namespace
        if namespace == self._namespace or _STANDARD_NAMESPACE in namespace:
            return name
        if not namespace and self._namespace:
            self._refuse(f"<{name[:40]}> lacks the namespace of <graphml>: add it, or remove this")
        return _FOREIGN

    def _start_rare(self, kind: str, attributes: Attributes) -> None:
        holder, elements, row, _ = self._open[-1]
        if holder not in _HOLDERS.get(kind, [holder]):
            self._refuse(f"this <{kind}> is not directly inside a <{_HOLDERS[kind][0]}>: move it")
        if kind == "graph":
            if holder == "graphml" and self.graphs.offsets:
                self._refuse("a second graph starts here: give each a file of its own")
            self._add(kind, self.graphs, elements.holders[row] if elements else -1, attributes)
        elif kind == "key":
            drawing = {"attr.name": ""} if "yfiles.type" in attributes else {}
            self._add(kind, self.keys, -1, {"attr.name": attributes["id"]} | attributes | drawing)
        elif kind == "default":
            self._pieces.clear()
            self._open.append((kind, None, row, elements.data[kind]))
        elif kind in ("graphml", "port", "data", "desc", _FOREIGN):
            self._open.append((kind, None, -1, None))
        else:
            advice = "use <node>, <edge> with two ends, and <data> for values"
            self._refuse(f"<{kind[:40]}> cannot be read: {advice}")

    def _start_content(self, name: str, attributes: Attributes) -> None:
        """Keep yEd's drawing as `label` and `graphics`, as yEd itself would write it in GML."""
        _, elements, row, _ = self._open[-1]
        drawn = name if elements in (self.nodes, self.edges) else None
        if drawn in ("NodeLabel", "EdgeLabel"):
            self._open.append((_LABEL, elements, row, len(self._pieces)))
            return
        self._open.append((_CONTENT, elements, row, None))
        look: dict[str, Any] = {}
        if drawn == "Geometry":
            with suppress(KeyError, ValueError):  # a broken drawing does not change the flow
                x, y, w, h = (float(attributes[side]) for side in ("x", "y", "width", "height"))
                look = {"x": x + w / 2, "y": y + h / 2, "w": w, "h": h}
        elif drawn == "Fill" and attributes.get("color"):
            look = {"fill": attributes["color"]}
        elif drawn == "Arrows" and elements is self.edges:
            backward = attributes.get("source", "none") != "none"
            if backward or attributes.get("target") == "none":
                self.unlike_arcs.append(row)
        if look and isinstance(known := elements.own["graphics"].setdefault(row, {}), dict):
            known |= look | known
