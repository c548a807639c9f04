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

_compile, _compiled_rules = Rule.compile, {}


def _compile_once(rule):
    """Werkzeug parses each route, and writes and compiles two functions for it."""
    key = (rule.rule, repr(rule.defaults))
    if key not in _compiled_rules:
        _compile(rule)
        made = ("_trace", "_parts", "_converters", "arguments", "_build", "_build_unknown")
        _compiled_rules[key] = {name: getattr(rule, name) for name in made}
    vars(rule).update(_compiled_rules[key])


Rule.compile = _compile_once
