"""`python older_opsets.py FOLDER OPSET NAME...`: export architectures with torch's default exporter, as NAME.onnx."""

import sys
from pathlib import Path

from support.architectures import ARCHITECTURES, feeds
from support.exporting import export

if __name__ == "__main__":
    folder, opset, *names = sys.argv[1:]
    for name in names:
        export(ARCHITECTURES[name], feeds(name)[0], Path(folder, f"{name}.onnx"), dynamo=True, opset=int(opset))
