"""Filter expressions, compiled to functions from a row to True, False or None (UNKNOWN)."""

import ast
import operator
import re
from collections import defaultdict

from pymilvus import DataType

from .errors import Refusal, require
from .reference import f32
from .wire import INT_BITS, read_template

ESCAPE = r"""\\(?:['"abfnrtv\\]|[0-7]{3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"""
STRING = rf""""(?:[^"\\\r\n]|{ESCAPE})*"|'(?:[^'\\\r\n]|{ESCAPE})*'"""
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
NAME = r"[A-Za-z_]\w*|\$meta"
TOKEN = re.compile(rf"{STRING}|{NUMBER}|{NAME}|[=!<>]=|&&|\|\||[^ \t\r\n]", re.ASCII)
CONTAINS = re.compile(r"(json|array)_contains(_any|_all)?|(JSON|ARRAY)_CONTAINS(_ANY|_ALL)?")
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ACCEPTS = {
    **dict.fromkeys(INT_BITS, (int,)),
    DataType.FLOAT: (int, float),
    DataType.DOUBLE: (int, float),
    DataType.BOOL: (bool,),
    DataType.VARCHAR: (str,),
    DataType.ARRAY: (list,),
}


def always(row):
    return True


def in_empty_list(row):
    return False


def kind_of(value):
    """JSON has one kind of number, and true is not 1."""
    return float if type(value) is int else type(value)


def tagged(values):
    return {(kind_of(v), repr(v) if isinstance(v, list | dict) else v) for v in values}


def negate(clause):
    return lambda row: None if (result := clause(row)) is None else not result


def join(clauses, decisive):
    """Three-valued `or` when True is decisive, and `and` when False is."""

    def test(row):
        results = [clause(row) for clause in clauses]
        return decisive if decisive in results else None if None in results else not decisive

    return clauses[0] if len(clauses) == 1 else test


def when(read, kinds, test):
    return lambda row: test(value) if kind_of(value := read(row)) in kinds else None


def cast(kind, value):
    if kind != DataType.JSON:
        fits = type(value) in ACCEPTS.get(kind, ())
        require(fits, f"cannot cast value to {DataType(kind).name}, value: {value!r}")
    return f32(value) if kind == DataType.FLOAT else value


def compile_filter(text, templates, fields, profile):
    try:
        parser = Parser(text, templates, fields, profile)
        clause = parser.disjunction() if text else always
        parser.expect("")
    except Refusal as error:
        reason = f"failed to create query plan: cannot parse expression: {text}, error: {error}"
        raise Refusal(reason) from error
    return clause


class Parser:
    def __init__(self, text, templates, fields, profile):
        self.tokens = ["", *reversed(TOKEN.findall(text))]
        self.templates = {name: read_template(value) for name, value in templates.items()}
        self.fields, self.profile, self.placeholders = fields, profile, 0

    def next(self):
        require(self.tokens[-1], "unexpected end")
        return self.tokens.pop()

    def take(self, *words):
        token = self.tokens[-1]
        found = any(token in (word, word.upper()) for word in words)
        if found and token:
            self.tokens.pop()
        return found

    def expect(self, word):
        require(self.take(word), f"unexpected {self.tokens[-1]!r} (or not in the double)")

    def series(self, parse, *separators):
        items = [parse()]
        while self.take(*separators):
            items.append(parse())
        return items

    def only_keys(self, key):
        """Return the list if the whole filter is `key in list`, or else None."""
        keys = self.values() if self.next() == key and self.take("in") else None
        return keys if self.take("") else None

    def disjunction(self):
        clauses = self.series(
            lambda: join(self.series(self.clause, "and", "&&"), False), "or", "||"
        )
        if len(clauses) > 1 and in_empty_list in clauses:
            return always  # A server bug.
        return join(clauses, True)

    def clause(self, negated=False):
        if self.take("not", "!"):
            before = self.placeholders
            if self.profile == "2.6":  # It does not look their values up, so it misses none.
                self.templates = defaultdict(lambda: [""], self.templates)
            clause = negate(self.clause(negated=True))
            unfilled = self.profile == "2.6" and self.placeholders > before  # A server bug.
            return always if unfilled else clause
        if self.take("("):
            clause = self.disjunction()
            self.expect(")")
            return clause
        if CONTAINS.fullmatch(self.tokens[-1]):
            return self.contains(self.next().lower())
        if self.take("exists"):
            read, kind, _ = self.column()
            require(kind == DataType.JSON, "exists is only supported on JSON")
            return lambda row: read(row) not in (None, [], {})
        return self.predicate(negated)

    def predicate(self, negated):
        read, kind, _ = self.column()
        if self.take("is"):
            present = self.take("not")
            self.expect("null")
            return lambda row: (read(row) is not None) == present
        if self.take("like"):
            return when(read, {str}, self.like(kind))
        # The grammar binds `not` tighter than a comparison.
        require(not negated, "not can only be applied to a boolean expression: add parentheses")
        if self.tokens[-1] in COMPARISONS:
            compare, value = COMPARISONS[self.next()], cast(kind, self.value())
            return when(read, {kind_of(value)}, lambda found: compare(found, value))
        inverted = self.take("not")
        self.expect("in")
        wanted = tagged(cast(kind, value) for value in self.values())
        clause = when(read, {k for k, _ in wanted}, lambda found: tagged([found]) <= wanted)
        clause = clause if wanted else in_empty_list
        return negate(clause) if inverted else clause

    def like(self, kind):
        require(self.profile != "2.6" or self.tokens[-1] != "{", "like takes no template")
        pattern = cast(kind, self.value())
        require(isinstance(pattern, str), "like takes a string")
        parts = re.findall(r"\\.|.", pattern, re.DOTALL)
        source = "".join({"%": ".*", "_": "."}.get(part, re.escape(part[-1])) for part in parts)
        return lambda found: bool(re.fullmatch(source, found, re.DOTALL))

    def contains(self, name):
        self.expect("(")
        read, kind, element = self.column()
        require(kind in (DataType.ARRAY, DataType.JSON), f"{name} needs an ARRAY or JSON field")
        self.expect(",")
        values = [self.value()] if name.endswith("contains") else self.values()
        self.expect(")")
        wanted = tagged(cast(element or kind, value) for value in values)
        if name.endswith("all"):
            return when(read, {list}, lambda found: wanted <= tagged(found))
        if not wanted:
            return in_empty_list
        return when(read, {list}, lambda found: not wanted.isdisjoint(tagged(found)))

    def column(self):
        """Return a reader, the type that it reads and, for an ARRAY, the elements' type."""
        name, path = self.next(), []
        require(re.fullmatch(NAME, name), f"unexpected {name!r} (or not in the double)")
        if name not in self.fields and "$meta" in self.fields:
            name, path = "$meta", [name]
        require(name in self.fields, f"field {name} not exist")
        kind, element = self.fields[name].data_type, self.fields[name].element_type
        while self.take("["):
            require(kind in (DataType.ARRAY, DataType.JSON), f"field {name} cannot be indexed")
            path.append(self.literal())
            self.expect("]")
            kind, element = element or kind, None

        def read(row):
            value = row[name]
            for step in path:
                children = dict(enumerate(value)) if isinstance(value, list) else value
                value = children.get(step) if isinstance(children, dict) else None
            return value

        return read, kind, element

    def values(self):
        values = self.value()
        require(isinstance(values, list), f"expected a list, got {values!r}")
        return values

    def value(self):
        if self.take("{"):
            name = self.next()
            self.expect("}")
            missing = f"the value of expression template variable name {{{name}}} is not found"
            require(name in self.templates or isinstance(self.templates, defaultdict), missing)
            self.placeholders += 1
            return self.templates[name]
        if self.take("["):
            values = [] if self.tokens[-1] == "]" else self.series(self.value, ",")
            self.expect("]")
            return values
        return self.literal()

    def literal(self):
        token = self.next()
        if token in ("true", "True", "TRUE", "false", "False", "FALSE"):
            return token[0] in "tT"
        require(re.fullmatch(f"{STRING}|{NUMBER}", token), f"unexpected {token!r}")
        value = ast.literal_eval(token.replace("\0", r"\x00"))
        require(type(value) is not int or -(2**63) <= value < 2**63, f"{token} is out of range")
        return value
