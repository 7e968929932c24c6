import json

import httpx
import pydantic
import yaml
