"""Says in the host's terms what the RTL says in gates."""
import re
from typing import Optional

# bits_pkg's onehot_index, whose argument has at most one bit set, and its body without brackets.
ONEHOT_INDEX = re.compile(r"(__Vfunc_onehot_index__\d+__)Vfuncout = (.*);")
ONEHOT_BODY = ("0U!=0xffffffff00000000ULL&onehot<<5U|0U!=0xffff0000ffff0000ULL&onehot<<4U|"
               "0U!=0xff00ff00ff00ff00ULL&onehot<<3U|0U!=0xf0f0f0f0f0f0f0f0ULL&onehot<<2U|"
               "0U!=0xccccccccccccccccULL&onehot<<1U|0U!=0xaaaaaaaaaaaaaaaaULL&onehot")
ANY_IF = re.compile(r"((?:\} else )?if )(\(.*\)) \{")
TOKEN = re.compile(r"->|[!=<>]=|>>|<<|[][()&|^*/%+<>?-]")
COMPARISONS = {"==", "!=", "<", ">", "<=", ">="}


def operation(text: str) -> Optional[tuple[str, str, str]]:
    """`(a OPERATOR b)` in its three parts. Verilator puts brackets around every operation."""
    depth = 0
    for token in TOKEN.finditer(text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth == 0:
            whole = text.startswith("(") and token.end() == len(text)
            return operation(text[1:-1].strip()) if whole else None
        if depth == 1 and token[0] not in ("(", ")", "]", "->") and text.startswith("("):
            return text[1:token.start()].strip(), token[0], text[token.end():-1].strip()
    return None


def is_one_bit(text: str) -> bool:
    left, operator, right = operation(text) or ("", "", "")
    if operator == "&":
        return is_one_bit(left) or is_one_bit(right)
    return operator in COMPARISONS or text == "1U"


def low_bit(text: str) -> str:
    """A test of it that stops at the first term which is 0."""
    left, operator, right = operation(text) or ("", "", "")
    if operator == "&":
        return f"({low_bit(left)} && {low_bit(right)})"
    return text if is_one_bit(text) else f"(1U & {text})"


def with_idioms(statement: str) -> str:
    call = ONEHOT_INDEX.fullmatch(statement)
    if call and re.sub(rf"{call[1]}|IData|[() ]", "", call[2]) == ONEHOT_BODY:
        return f"{call[1]}Vfuncout = {call[1]}onehot ? __builtin_ctzll({call[1]}onehot) : 0;"
    if (test := ANY_IF.fullmatch(statement)) and is_one_bit(test[2]):
        return f"{test[1]}({low_bit(test[2])}) {{"
    return statement
