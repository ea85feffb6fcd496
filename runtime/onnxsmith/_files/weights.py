"""The initializers of an open model, as arrays."""

from __future__ import annotations

import mmap
import os
from bisect import bisect_left, insort
from collections.abc import Callable, Iterator, MutableMapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from onnxsmith._core.walk import attribute_graphs
from onnxsmith._files import replacing
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.locator import Locator
from onnxsmith._files.payloads import TYPED_FIELDS, has_own_data
from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, set_reference
from onnxsmith._files.source import Source, Span, Spool
from onnxsmith._files.stamps import remove_stamps
from onnxsmith._files.stand_ins import Store, is_stand_in, store_of
from onnxsmith._files.walker import LARGE
from onnxsmith._tensors.layout import naming
from onnxsmith_generated.messages import GraphProto, ModelProto, TensorProto

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from onnxsmith._tensors.dtypes import Array

_REPLACED_FIELDS = ("dims", "segment", "raw_data", "external_data", "data_location", *TYPED_FIELDS)

_Route = tuple[int, ...]
"""The positions of a node, an attribute and a graph for each level of nesting, and last that of the initializer."""


class Weights(MutableMapping[str, "Array"]):
    """The initializers of the main graph and its subgraphs, by name, as read-only arrays.

    Where graphs share a name, the one nearest the main graph has it. It follows edits of the proto, but `in` and
    `get` do not walk the nodes: they see a name that is new to a subgraph only after a listing or a lookup by `[]`.
    """

    def __init__(self, model: Callable[[], ModelProto], folder: DataFolder, stores: list[Store]) -> None:
        self._model = model
        self._folder = folder
        self._stores = stores
        self._routes: dict[str, _Route] | None = None
        self._deleted: list[int] = []
        """The positions in the main graph, as `_routes` has them, that `del` has since removed. Sorted."""
        self._maps: WeakValueDictionary[Source, mmap.mmap] = WeakValueDictionary()
        self._spool: Spool | None = None

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._index_all()))

    def __len__(self) -> int:
        return len(self._index_all())

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._find(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        """The weight called `name`, or `default`."""
        return self[name] if name in self else default  # noqa: SIM401

    def __getitem__(self, name: str) -> Array:
        """A copy of the weight, which keeps its values whatever happens to the files."""
        return self._array(name, Span.read)

    def mapped(self, name: str) -> Array:
        """The weight as a view of its file, which takes no memory of its own.

        If another program overwrites the file, the view changes. If it shortens it, reading the view kills the process.
        """
        return self._array(name, self._view)

    def _array(self, name: str, fetch: Callable[[Span], bytes | memoryview]) -> Array:
        from onnxsmith._tensors.codec import decode, decode_raw

        graph, position = self._require(name)
        tensor = graph.initializer[position]
        if tensor.data_location != EXTERNAL or has_own_data(tensor):
            array = decode(tensor)
        else:
            with Locator(None if is_stand_in(tensor) else DataFolder(self._folder.base, self._folder.home)) as locator:
                buffer = fetch(locator.locate(tensor))
            try:
                array = decode_raw(buffer, tensor.data_type, tensor.dims)
            except ValueError as error:
                raise naming(name, error) from None
        array.flags.writeable = False
        return array

    def __setitem__(self, name: str, value: ArrayLike) -> None:
        """Replace a weight with a copy of `value`, which may have another type or shape."""
        import numpy as np

        from onnxsmith._tensors.codec import encode, encode_raw
        from onnxsmith._tensors.dtypes import element_type_of

        graph, position = self._require(name)
        tensor = graph.initializer[position]
        array = np.asarray(value)
        element = element_type_of(array.dtype)
        location = self._data_file_of(tensor)
        replacement = TensorProto()
        if element.kind == "string" or (array.nbytes < LARGE and location is None):
            encode(array, replacement)
        else:
            if self._spool is None or self._spool.writer != os.getpid():
                self._spool = Spool()
            span = self._spool.add([encode_raw(array).data])
            self._stores.append(store := Store(span, location))
            replacement = TensorProto(data_type=element.code, dims=array.shape)
            set_reference(replacement, location=store.token, length=span.length)
        for field in _REPLACED_FIELDS:
            tensor.ClearField(field)  # type: ignore[arg-type]
        remove_stamps(tensor)
        tensor.MergeFrom(replacement)

    def __delitem__(self, name: str) -> None:
        graph, position = self._require(name)
        del graph.initializer[position]
        if self._routes and len(route := self._routes[name]) == 1:
            insort(self._deleted, route[0])

    def __repr__(self) -> str:
        return f"<{len(self)} weights>"

    def _data_file_of(self, tensor: TensorProto) -> str | None:
        store = store_of(tensor, ExternalDataInfo(tensor)) if tensor.data_location == EXTERNAL else None
        return store.location if store else None

    def _view(self, span: Span) -> bytes | memoryview:
        source = span.source
        # A map takes a descriptor of its own, and on Windows it would keep the file from being replaced.
        if not (span.length and source.is_open and replacing.CAN_REPLACE_OPEN_FILES) or isinstance(source, Spool):
            return span.read()
        source.check_unchanged()
        mapped = self._maps.get(source)
        if mapped is None:
            with source.opened() as file:
                mapped = self._maps[source] = mmap.mmap(file.fileno(), source.size, access=mmap.ACCESS_READ)
        return memoryview(mapped)[span.offset : span.offset + span.length]

    def _require(self, name: str) -> tuple[GraphProto, int]:
        place = self._find(name) or _follow(self._model().graph, self._index_all().get(name), name)
        if place is None:
            raise KeyError(name)
        return place

    def _find(self, name: str) -> tuple[GraphProto, int] | None:
        """Look where `name` was last seen, and then, as an edit may have put it there, in the main graph."""
        main = self._model().graph
        routes = self._index_all() if self._routes is None else self._routes
        route = routes.get(name)
        if route and len(route) == 1:
            route = (route[0] - bisect_left(self._deleted, route[0]),)
        if place := _follow(main, route, name):
            return place
        if name in map(attrgetter("name"), main.initializer):
            routes.update(_own_routes(main, ()))
            self._deleted = []
        elif name in routes:
            routes = self._index_all()
        return _follow(main, routes.get(name), name)

    def _index_all(self) -> dict[str, _Route]:
        routes: dict[str, _Route] = {}
        graphs: list[tuple[GraphProto, _Route]] = [(self._model().graph, ())]
        for graph, route in graphs:
            for name, place in _own_routes(graph, route).items():
                routes.setdefault(name, place)
            for node_index, node in enumerate(graph.node[:]):
                for attribute_index, attribute in enumerate(node.attribute[:]):
                    for graph_index, inner in enumerate(attribute_graphs(attribute)):
                        graphs.append((inner, (*route, node_index, attribute_index, graph_index)))
        self._routes, self._deleted = routes, []
        return routes


def _own_routes(graph: GraphProto, route: _Route) -> dict[str, _Route]:
    return {tensor.name: (*route, position) for position, tensor in enumerate(graph.initializer[:])}


def _follow(graph: GraphProto, route: _Route | None, name: str) -> tuple[GraphProto, int] | None:
    if route is None:
        return None
    try:
        for node, attribute, inner in zip(route[:-1:3], route[1::3], route[2::3], strict=True):
            graph = attribute_graphs(graph.node[node].attribute[attribute])[inner]
        return (graph, route[-1]) if graph.initializer[route[-1]].name == name else None
    except IndexError:
        return None
