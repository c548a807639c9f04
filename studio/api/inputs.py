"""Reading a call's body, query and file."""

import re
from decimal import Decimal

import msgspec
from flask import request
from werkzeug.datastructures import FileStorage

from studio.api.wire import Failure, Input, Query

MAX_JSON_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 10

_TOO_DEEP = f"The body is nested more than {MAX_DEPTH} deep."
_ENTRY = re.compile(r"(\w+)\[(.+)\]")


def read_body(kind: type[Input]) -> Input:
    request.max_content_length = MAX_JSON_BYTES
    try:
        return _shallow(msgspec.json.Decoder(kind, float_hook=Decimal).decode(request.get_data(cache=False)))
    except msgspec.ValidationError as error:
        raise _unfit("body", error) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Failure(400, f"The body must be JSON in UTF-8. {str(error)[:200]}.") from None
    except RecursionError:
        raise Failure(400, _TOO_DEEP) from None
    except ArithmeticError:
        raise Failure(400, "The body holds a number with far too large an exponent.") from None


def _shallow(body: Input) -> Input:
    """What the decoder can just take would overflow the stack further in."""
    level = list(msgspec.structs.astuple(body))
    for _ in range(MAX_DEPTH):
        nested = [each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)]
        if not nested:
            return body
        level = [item for items in nested for item in items]
    raise Failure(400, _TOO_DEEP)


def read_queries(kinds: dict[str, type[Query]]) -> dict[str, Query]:
    """Each takes its own parameters, and one that none takes is refused. `name[key]=value` is an entry of a map."""
    plain: dict[str, str] = {}
    maps: dict[str, dict[str, str]] = {}
    for name, values in request.args.lists():
        if len(values) > 1:
            raise Failure(422, f"The query gives {name[:60]} more than once.")
        if entry := _ENTRY.fullmatch(name):
            maps.setdefault(entry[1], {})[entry[2]] = values[0]
        else:
            plain[name] = values[0]
    given = {**maps, **plain}
    known = [name for kind in kinds.values() for name in kind.__struct_fields__]
    for stray in given.keys() - known:
        raise Failure(422, f"“{stray[:60]}” is not a parameter of this call. It has {', '.join(known) or 'none'}.")
    try:
        return {name: msgspec.convert(given, kind, strict=False) for name, kind in kinds.items()}
    except msgspec.ValidationError as error:
        raise _unfit("query", error) from None


def read_file() -> FileStorage:
    files = request.files.getlist("file")
    if len(files) != 1 or not files[0].filename:
        raise Failure(422, "Send one file, with its name, as the multipart/form-data part `file`.", "missing_value")
    # An ignored `preview` would import for real.
    if stray := [*request.form, *(name for name in request.files if name != "file")]:
        raise Failure(422, f"The only part is `file`. Settings such as `{stray[0][:60]}` go in the query.")
    return files[0]


def _unfit(place: str, error: msgspec.ValidationError) -> Failure:
    cause = str(error)[:300]
    code = "missing_value" if cause.startswith("Object missing required field") else "invalid_value"
    return Failure(422, f"The {place} does not fit this call. {cause}.", code)
