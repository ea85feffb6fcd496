"""The part of `OpSchema` that deals with operators defined as functions."""

from onnxsmith_generated.records import Operator


class FunctionBodies:
    record: Operator
