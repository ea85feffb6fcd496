"""The sizes of the blocks in which `DequantizePacked` finds a tensor."""

from onnxsmith_generated.dtypes import BLOCK_FORMATS

BLOCKS = BLOCK_FORMATS
