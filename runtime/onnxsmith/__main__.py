"""`python -m onnxsmith`."""

import sys

from onnxsmith._cli import main

if __name__ == "__main__":
    sys.exit(main())
