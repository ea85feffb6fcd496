"""Saves a model that has references to data files, or is to get them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing

from onnxsmith._files import replacing
from onnxsmith._files.commit import Transaction
from onnxsmith._files.contents import Contents
from onnxsmith._files.destination import Destination
from onnxsmith._files.encoding import Piece, size_of
from onnxsmith._files.locator import Locator
from onnxsmith._files.output import Output
from onnxsmith._files.placement import Placement
from onnxsmith._files.progress import Meter, Progress
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith._files.source import Source


def write_with_references(
    contents: Contents,
    output: Output,
    serializer: ProtoSerializer,
    encode: Callable[[dict[str, str]], Sequence[Piece]],
    progress: Progress | None,
) -> None:
    """Place the payloads, and write the files. `encode` gives the model, with some data files under other names."""
    payloads, options, destination = contents.payloads, contents.options, None
    if output.path and (options.external or any(payload.location is not None for payload in payloads)):
        destination = Destination(output.target_with_data(), serializer, can_retry=contents.can_retry)
    with Locator(destination.folder if destination else None) as locator:
        placement = Placement(contents.model, options, destination, locator)
        placement.place(payloads)
        pieces = encode({})
        meter = Meter(progress, size_of(pieces) + sum(map(size_of, placement.files.values())))
        if destination is None or all(payload.location is None for payload in payloads):
            output.refuse_weights()
            output.write(pieces, meter)
            return
        if output.replaceable:
            output.replaceable = destination.target
        output.refuse_weights()
        with Transaction(destination.target) as transaction:
            if not placement.files:
                staged = output.stage(transaction, pieces, meter)
                with destination.committing():
                    output.finish(transaction, staged, pieces, meter)
                return
            for location, content in placement.files.items():
                transaction.stage_data(location, destination.paths[location], content, meter)
            model = transaction.stage_for(destination.target, pieces, meter)
            rescued = placement.rescue()
            if not replacing.CAN_REPLACE_OPEN_FILES:
                locator.close()
            with destination.committing():
                transaction.commit(model if output.replaceable else None, encode)
                placement.note_outcome(rescued)
            if not output.replaceable:
                with closing(Source(model)) as finished:
                    output.write([finished.whole()], Meter(None))
