"""Checks the file that the command line names, and raises if it is invalid."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from onnxsmith._checker import api
from onnxsmith_generated.messages import NodeProto

__all__ = ["check_model", "check_node"]


def check_model() -> None:
    """Do what `check-model` does."""
    parser = ArgumentParser("check-model")
    parser.add_argument("model_pb", help="a model file, or - for standard input")
    parser.add_argument("--no-check-external-data-files", action="store_true", help="do not open its data files")
    arguments = parser.parse_args()
    is_piped = arguments.model_pb == "-"
    if is_piped and arguments.no_check_external_data_files:
        parser.error("--no-check-external-data-files is for a file, not standard input")
    model = sys.stdin.buffer.read() if is_piped else arguments.model_pb
    api.check_model(model, check_external_data_files=not arguments.no_check_external_data_files)


def check_node() -> None:
    """Do what `check-node` does."""
    parser = ArgumentParser("check-node")
    parser.add_argument("node_pb", type=Path, help="a file that holds one serialized node")
    api.check_node(NodeProto.FromString(parser.parse_args().node_pb.read_bytes()))
