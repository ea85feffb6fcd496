"""The words of onnxtxt that reader and writer share."""

from onnxsmith_generated.dtypes import BY_TEXT
from onnxsmith_generated.messages import AttributeProto, TensorProto
from onnxsmith_generated.structure import LIST_TYPES

ELEMENT_CODES: dict[str, int] = {text: element.code for text, element in BY_TEXT.items()}
ELEMENT_CODES["undefined"] = TensorProto.UNDEFINED
ELEMENT_WORDS = {code: word for word, code in ELEMENT_CODES.items()}
TYPE_WORDS = frozenset({*ELEMENT_CODES, "seq", "map", "optional", "sparse_tensor", "opaque"})

ATTRIBUTE_TYPES: dict[str, int] = {name.lower(): code for name, code in AttributeProto.AttributeType.items() if code}
TYPE_NAMES = {code: name for name, code in ATTRIBUTE_TYPES.items()}
SINGLE_OF = {several: single for single, several in LIST_TYPES.items()}

HEADER_FIELDS = {
    "ModelProto": (
        "ir_version",
        "opset_import",
        "producer_name",
        "producer_version",
        "domain",
        "model_version",
        "doc_string",
        "metadata_props",
    ),
    "FunctionProto": ("domain", "overload", "opset_import", "doc_string"),
}
