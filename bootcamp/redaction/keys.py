"""Keys of any vendor, found by how they look and by the words around them.

Each long run of letters and digits is a candidate. It is a key if it has a vendor's prefix, or if
a word such as "key" introduces it. Failing both, one that looks random is a `possible_key`, unless
it is marked as an id or a hash, or is base64 data.
"""

import binascii
import re
import string
from collections.abc import Iterator
from functools import lru_cache

from bootcamp.redaction.findings import Sighting, Text, is_stand_in

GUESS = "possible_key"

_VENDOR_PREFIXES = """
    tvly- gsk_ xai- pplx- r8_ nvapi- fw_ csk- tgp_v1_ lsv2_ ls__ pcsk_ jina_ esecret_ e2b_
    glpat- gldt- glrt- glptt- glsa_ glc_ npm_ pypi- dckr_pat_ rubygems_ dop_v1_ doo_v1_ dapi sbp_
    sb_secret_ shpat_ shpss_ shpca_ shppa_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- lin_api_ ntn_
    figd_ PMAK- NRAK- ATATT ATBB sntrys_ sntryu_ pscale_ xkeysib- GOCSPX- phx_ pul- tskey- nfp_
    rnd_ apify_api_ wandb_v1_ pylf_ vck_ fm2_ HRKU- pat-na1- pat-eu1- AGE-SECRET-KEY-
    bkua_ squ_ sqp_ sqa_ xaat- xapt- llx- rpa_ CCIPAT_ CFPAT-
    """.split()
_VENDOR_SHAPES = re.compile(
    rf"(?:{'|'.join(_VENDOR_PREFIXES)})[\w+/-]{{19,}}(?:\.[\w-]{{2,}}(?=[\w.-]*\d))*=*"
    r"|(?:fc-|pa-|SK)[A-Za-z0-9]{32}[\w-]*"  # Firecrawl, Voyage, Twilio
    r"|pat[A-Za-z0-9]{14}\.[0-9a-f]{64}"  # Airtable
    r"|[0-9a-f]{32}(?:-us\d\d?|\.[A-Za-z0-9]{16})\b"  # Mailchimp, Zhipu
    r"|c[sk]_[0-9a-f]{40}\b|pk_(?:[0-9a-f]{34}|\d+_[A-Z0-9]{32})\b"  # WooCommerce, Klaviyo, ClickUp
    r"|[12](?:/\d{10,20}){1,2}:[0-9a-f]{32}|[0-9a-f-]{36}:fx\b"  # Asana, DeepL
    r"|re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}|LTAI[A-Za-z0-9]{20}|AKID[A-Za-z0-9]{32}"  # Resend, clouds
    r"|1//0[\w-]{40,}|EAA[A-Za-z0-9]{90,}(?![+/=\w])",  # Google's refresh tokens, Meta
    re.ASCII,
)
_AZURE_SECRET = re.compile(r"[\w.~-]{3}\dQ~[\w.~-]{31,34}", re.ASCII)
_ID_PREFIXES = frozenset(
    """
    call toolu srvtoolu mcptoolu tooluse chatcmpl cmpl msg msgbatch resp req run step thread asst
    file batch vs ft ftjob org proj conv sess session trace span gen evt event item user usr acct
    cus pi pm ch in sub price prod txn card order ord job task doc id pk sha256 sha384 sha512
    """.split()
)
_KEY_WORDS = frozenset("key apikey api token tok secret sk pat ak auth live".split())

_SHORTEST, _SHORTEST_GUESS, _LONGEST_GUESS, _LONGEST = 16, 24, 200, 2000
_CHARACTERS = string.ascii_letters + string.digits + "_-+/"
_AS_RUNS = bytes(ord("a" if chr(n) in _CHARACTERS else " ") for n in range(256))
_RUN = re.compile(b"a" * _SHORTEST + b"+")  # fixed text is found far faster than a class
_STEP = re.compile(rf"[\w-]{{{_SHORTEST},}}")
_PIECES = re.compile(r"[A-Za-z0-9]+")
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{2,}")
_PRONOUNCED = re.compile(r"(?i)(?!.*[^aeiouy]{5})(?=.*[aeiouy]).{3}")
_DIGIT_BY_LETTER = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_BASE64_LINE = re.compile(r"[A-Za-z0-9+/]{56}\W{0,12}\n\W{0,20}[A-Za-z0-9+/]{16}")

# Some keys come in parts, as in `SG.<22>.<43>` and `<bot number>:<35>`.
_PART = r"(?=[\w-]*?(?:\d|[a-z][A-Z]|[A-Z]{2}))[\w-]"
_PARTS_AFTER = re.compile(rf"(?:[.:|]{_PART}{{6,}}+|~[\w.~-]*\w){{0,4}}(?:==?(?!\w))?", re.ASCII)
_PARTS_BEFORE = re.compile(
    rf"(?<![\w-])(?:(?:SG|hv[sb]|ya29|dp\.\w\w|sl|AQ|{_PART}{{6,40}}+)\.|\d{{6,}}[:|]|[\w.-]+~)+$"
)

# These read the text before a candidate, in lower case and with `"value":` taken out of pairs.
_PAIR = re.compile(r"""\\*",\s*(?:\W+type\W+\w+\W+)?\\*"value\\*":\s*(?:\{\s*\\*"\w+\\*":)?""")
_KEY_WORD = r"(?:key|token|secret|credential|passw(?:or)?d|(?<![a-z])(?:o?auth|pat|sig))s?"
_ANY_KEY_WORD = re.compile("key|token|secret|pass|auth")
_OTHER_USE = re.compile(
    r"(?:idempotency|cache|sort|partition|primary|foreign|public|pub|object|s3|row|hash|dedupe?|"
    r"page|next|continuation|cursor|sync|publishable)[ _-]?$"
)
_KEY_BEFORE = re.compile(
    rf"""{_KEY_WORD}(?:[_-]?\d)?(?:(?P<named>[\\"'*\]]*\s*[:=][\s\\"'`*]*)"""
    r"""|(?:,?\ [\w'’()-]{1,15}){0,6}(?<!\ in|\ on|\ at|\ of|\ by)[,:.]?\s+[\\"'`*(]*)$"""
)
_KEY_AFTER = re.compile(rf"""[\\"'`*]* (?:is|as) (?:[\w'’]+ ){{1,3}}{_KEY_WORD}\b""")
_ID_BEFORE = re.compile(
    r"(?:ids?|hash|sha\d*|md5|digest|checksum|commit|etag|signature|fingerprint|cursor|nonce|ref|"
    r"integrity|encrypted\w*|base64|b64\w*|data|bytes(?:_?value)?|request|order|trace|version|"
    r"(?:page|next|continuation|sync|idempotency|cache|public)[ _-]?(?:token|key))"
    r"(?: is| was|\W+(?:for example|e\.g|such as))?[\W_]*(?:(?<=[\[\"'\s])[\w-]{16,}\W+)*$"
)
# An address can itself be the credential: a signed link, a webhook or a node's endpoint.
_SECRET_ADDRESS = re.compile(
    r"(?:[?&](?:(?:x-amz-|x-goog-)?signature|appid)=|(?:infura\.io|alchemy\.com)/v\d/"
    r"|(?:hooks?|[/.](?:api_?)?key)(?:\.[a-z.]{1,30})?/(?:[\w@-]{1,80}/){0,3})$"
)
_AFTER_A_PREFIX = r"[a-z]{2,8}_(?:[a-z]{2,6}_)?(?![0-9a-fA-F]+$)[A-Za-z0-9]{32,100}"
_MYSQL_PASSWORD = r"""mysql(?:dump|admin)? [^\n"]{0,120}?(?<= )-p'?([^\s"'\\$<]{4,})"""
_LOOK_BACK = 100


def find_keys(text: Text) -> Iterator[Sighting]:
    """The keys in a text, and the strings that may be keys."""
    plain = text.plain
    if "Q~" in plain:
        yield from (Sighting("api_key", *match.span()) for match in _AZURE_SECRET.finditer(plain))
    if "mysql" in plain:
        yield from (Sighting("password", *m.span(1)) for m in re.finditer(_MYSQL_PASSWORD, plain))
    for run in _RUN.finditer(text.ascii.translate(_AS_RUNS)):
        if run.end() - run.start() > _LONGEST:
            continue
        if (shape := _VENDOR_SHAPES.match(plain, run.start())) and _is_varied(shape[0]):
            yield Sighting("api_key", *shape.span())
        elif _is_opaque(plain[run.start() : run.end()]):
            yield from _in_run(text, *run.span())


def _in_run(text: Text, start: int, end: int) -> Iterator[Sighting]:
    """A run with slashes is one key, or base64 data, or a path of which any step may be a key."""
    plain, run = text.plain, text.plain[start:end]
    if run.startswith(("sha256-", "sha384-", "sha512-")):
        return
    is_path = any(map(_is_word, run.split("/"))) or plain.endswith((".", ":"), 0, start)
    kind = None if "/" in run and is_path else _kind(text, start, end)
    found = [(kind, start, end)]
    is_base64 = not is_path and "_" not in run and "-" not in run and _is_random(run)
    if not (kind or is_base64 or _STEP.fullmatch(run)):
        steps = (step.span() for step in _STEP.finditer(plain, start, end))
        found = [(_kind(text, *span), *span) for span in steps]
    for kind, start, end in found:
        if kind:
            before = _PARTS_BEFORE.search(plain, max(0, start - 90), start)
            after = _PARTS_AFTER.match(plain, end)
            yield Sighting(kind, before.start() if before else start, after.end() if after else end)


def _kind(text: Text, start: int, end: int) -> str | None:
    token = text.plain[start:end]
    if not _is_opaque(token) or is_stand_in(text.plain[max(0, start - 1) : end + 1]):
        return None
    shape = _VENDOR_SHAPES.match(text.plain, start)  # it may go on past a dot
    if (shape and shape.end() >= end) or _VENDOR_SHAPES.fullmatch(token):
        return "api_key"
    before = text.lowered[max(0, start - _LOOK_BACK) : start]
    before = _PAIR.sub('":', before) if "value" in before else before
    if before.endswith(("/", "=")) and _SECRET_ADDRESS.search(before):
        return GUESS
    *prefixes, body = re.split("[_-]", token.lower(), maxsplit=2)
    has_id_prefix = bool(prefixes) and prefixes[0] in _ID_PREFIXES
    is_given_to_a_key = has_id_prefix and _ANY_KEY_WORD.search(before, len(before) - 20)
    if (has_id_prefix and not is_given_to_a_key) or _ID_BEFORE.search(before[-70:]):
        return None
    is_random = _is_random(token)
    if (word := _KEY_BEFORE.search(before)) and not _OTHER_USE.search(before, 0, word.start()):
        is_plain_key = before.endswith(('"key', "'key"), 0, word.start() + 3)  # as in a map's item
        if word["named"] and not is_plain_key:
            return "api_key"
        is_a_count = word[0].startswith("tokens")
        if not (has_id_prefix or is_a_count) and not (is_plain_key and _UUID.search(token)):
            return "api_key" if is_random and not is_plain_key else GUESS
    if has_id_prefix:
        return None
    if _KEY_AFTER.match(text.lowered, end):
        return GUESS
    says_key = _KEY_WORDS.intersection(prefixes) or (prefixes and re.fullmatch(".?.k", prefixes[0]))
    if says_key and len(body) >= _SHORTEST and "/" not in token:
        return None if _UUID.search(token) and prefixes[0] not in ("sk", "key", "secret") else GUESS
    if re.fullmatch(_AFTER_A_PREFIX, token):  # no hash has these letters, and few ids this length
        return GUESS
    return GUESS if is_random and _stands_alone(text.plain, start, end) else None


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a random string has a key's length, and is no part of an address or of base64."""
    token = text[start:end]
    if not _SHORTEST_GUESS <= len(token) <= _LONGEST_GUESS or text.endswith("/", 0, start):
        return False
    if _BASE64_LINE.search(text, max(0, start - 100), end + 50) or text.startswith("=", end):
        return False
    if "/" in token or "+" in token:
        return len(token) == 40  # the length of a secret key of AWS
    try:
        return not binascii.a2b_base64(token[: len(token) // 4 * 4]).isascii()
    except binascii.Error:
        return True


def _is_varied(token: str) -> bool:
    """Whether a vendor's prefix is followed by a key, and not by the rest of a name."""
    has_both_cases = not (token[6:].islower() or token[6:].isupper())
    is_mixed = len(_DIGIT_BY_LETTER.findall(token[6:])) > 1 or _share_in_words(token[6:]) < 0.5
    return _is_opaque(token) or (has_both_cases and is_mixed)


def _is_word(piece: str) -> bool:
    return len(piece) > 4 and piece.isalpha() and piece.islower()


@lru_cache(maxsize=4096)
def _is_opaque(token: str) -> bool:
    """Whether a machine made this up: a key, an id or a hash, and not words joined together."""
    longest = max(_PIECES.findall(token), key=len, default="")
    if len(longest) >= 12 and len(set(longest)) > 5 and not longest.isdecimal():
        mixes = len(_DIGIT_BY_LETTER.findall(longest))
        if mixes >= 5 or (_share_in_words(longest) < 0.6 and (mixes or not longest.isupper())):
            return True
    return _is_random(token) or _UUID.search(token) is not None


def _is_random(token: str) -> bool:
    """Whether it mixes capitals and small letters as chance does, and spells few words."""
    if token.islower() or token.isupper():
        return False
    pieces = [p for p in _PIECES.findall(token) if not (p.islower() or p.isupper() or p.isdigit())]
    mixed = "".join(pieces)
    capitals, small = sum(map(str.isupper, mixed)), sum(map(str.islower, mixed))
    is_varied = len(set(mixed)) >= 12 and min(capitals, small) >= len(mixed) / 8
    return is_varied and _share_in_words(mixed) < 0.55 and "bcdef" not in token.lower()


def _share_in_words(piece: str) -> float:
    return sum(map(len, filter(_PRONOUNCED.match, _SYLLABLES.findall(piece)))) / len(piece)
