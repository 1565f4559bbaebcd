"""The exercises and their rules: one module or package per chapter, named like `ch09`."""
