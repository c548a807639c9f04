"""Work that a server does once and the tests would do for each of hundreds of sites. Importing this spares it."""

from flask import Flask
from jinja2 import MemcachedBytecodeCache
from sqlalchemy import Engine
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache, immutabledict
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash

# Hashing is slow on purpose.
generate_password_hash.__defaults__ = ("pbkdf2:sha256:1", *generate_password_hash.__defaults__[1:])

# SQLAlchemy keeps compiled statements by engine and by dialect, and each site has its own of both.
Engine._execution_options = immutabledict(compiled_cache=LRUCache(2_000))
DefaultDialect.__eq__ = lambda one, other: type(one) is type(other)
DefaultDialect.__hash__ = lambda dialect: hash(type(dialect))


class _CompiledTemplates(dict):
    def set(self, key, code):
        self[key] = code


Flask.jinja_options = {"bytecode_cache": MemcachedBytecodeCache(_CompiledTemplates())}

_compile_builder, _builders = Rule._compile_builder, {}


def _builder_of(rule, append_unknown=True):
    """Werkzeug writes and compiles two functions for each route."""
    key = (rule.rule, repr(rule.defaults), append_unknown)
    if key not in _builders:
        _builders[key] = _compile_builder(rule, append_unknown)
    return _builders[key]


Rule._compile_builder = _builder_of
