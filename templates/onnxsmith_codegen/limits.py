"""Every limit on what a schema may hold. `docs/limits.md` lists them beside the runtime's."""

MAX_DEPTH = 20
"""How deep lists, mappings, type expressions and shape patterns nest."""

MAX_PATTERN_LENGTH = 500
"""Characters in a shape pattern."""

MAX_ALIASED_ENTRIES = 100_000
"""Entries that the aliases of one YAML file may expand to."""

MAX_VERSION = 10_000
"""An operator's version. Each version up to a domain's newest gets a builder class."""
