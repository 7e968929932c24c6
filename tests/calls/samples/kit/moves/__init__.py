import json
import sys

sys.modules[__name__ + ".json"] = json
