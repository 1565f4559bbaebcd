from bootcamp.cli import cache_bytecode

cache_bytecode()
