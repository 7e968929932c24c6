"""Makes an empty virtualenv on this Python, and prints where this Python finds its own packages.

Usage: python make_virtualenv.py FOLDER
"""

import json
import sys
import venv

if __name__ == "__main__":
    venv.create(sys.argv[1], symlinks=True)
    description = {"prefix": sys.prefix, "is_virtualenv": sys.prefix != sys.base_prefix, "path": sys.path[1:]}
    print("\n" + json.dumps(description))  # on a line of its own, whatever was printed before
