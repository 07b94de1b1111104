"""What the process that tests fork has done once for all of them."""

import gc
import importlib
import pkgutil

import dd_hooks
from dd_hooks.engine.credentials import refuse_credentials
from dd_hooks.memory.format.config import Config
from dd_hooks.memory.loading import load_fields
from tests.support.sandbox import memory, no_print

for module in pkgutil.iter_modules(dd_hooks.__path__, "dd_hooks."):
    if module.ispkg:
        for inner in pkgutil.walk_packages(importlib.import_module(module.name).__path__, f"{module.name}."):
            importlib.import_module(inner.name)

for library in ("anyio._backends._asyncio", "mcp.client.stdio", "uvicorn", "uvicorn.protocols.http.auto"):
    importlib.import_module(library)

Config()
load_fields(memory("m", check=no_print(paths=["*/a/*"])))
refuse_credentials("body", "The rules for a secret are compiled on first use.")
gc.freeze()
