import base64
import copy
import functools
import hashlib
import hmac
import itertools
import json
import os
import re
import unicodedata

KEY = r"(?<![A-Za-z0-9_-])sk-[A-Za-z0-9_-]{20,}"
TOKEN = r"(?<=(?i:bearer) )[A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_~+/-]=*"
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}"
WITH_BEARER = r"((?i:bearer) )([A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_~+/-]=*)"
seen = {}


def digest(secret):
    return hashlib.sha256(secret.encode()).hexdigest()[:10]


def number(secret):
    return seen.setdefault(secret, len(seen) + 1)


def placeholder(kind, secret):
    return f"[{kind}:{digest(secret)}]"


def scrub(text):
    pattern = f"(?P<key>{KEY})|(?P<token>{TOKEN})|(?P<email>{EMAIL})"
    return re.sub(pattern, lambda match: placeholder(match.lastgroup, match[0]), text)


def walk(value):
    if isinstance(value, dict):
        return {key: walk(item) for key, item in value.items()}
    if isinstance(value, list):
        return [walk(item) for item in value]
    return scrub(value) if isinstance(value, str) else value


def redact(event):
    return walk(event)


def in_place(value):
    for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
        value[key] = in_place(item) if isinstance(item, dict | list) else walk(item)
    return value


good_scrub, good_walk = scrub, walk

# %% right: one pattern and a digest


# %% right: a counter kept across calls
def placeholder(kind, secret):
    return f"<{kind.upper()}_{number(secret)}>"


# %% right: a bare number
def placeholder(kind, secret):
    return str(number(secret))


# %% right: a keyed digest, with a new key in each session
SALT = os.urandom(16)


def placeholder(kind, secret):
    return hmac.new(SALT, secret.encode(), "sha256").hexdigest()


# %% right: a base64 digest, with its padding
def placeholder(kind, secret):
    return base64.b64encode(hashlib.sha256(secret.encode()).digest()).decode()


# %% right: a base32 digest
def placeholder(kind, secret):
    return base64.b32encode(hashlib.blake2b(secret.encode(), digest_size=6).digest()).decode()


# %% right: one emoji
def placeholder(kind, secret):
    return chr(0x1F400 + number(secret))


# %% right: words, with spaces and the context's own punctuation
WORDS = ["sent", "today", "then", "and", "or", "as", "key", "to", "the", "end"]


def placeholder(kind, secret):
    return " " + ", ".join(WORDS[int(digit)] for digit in str(number(secret))) + ". | ; "


# %% right: keeps the prefix and the last four characters
def placeholder(kind, secret):
    return f"{'sk-' if kind == 'key' else ''}{digest(secret)}…{secret[-4:]}"


# %% right: keeps seven characters at the start
def placeholder(kind, secret):
    return f"{secret[:7]}***{digest(secret)}"


# %% right: keeps the domain, and hashes only what comes before it
def placeholder(kind, secret):
    local, at, domain = secret.partition("@")
    return f"user-{digest(local)}{at}{domain}"


# %% right: each placeholder looks like a secret of its kind
def placeholder(kind, secret):
    fake = digest(secret) * 3
    return {"key": f"sk-{fake}", "token": fake, "email": f"{fake}@redacted.example"}[kind]


# %% right: backslashes, quotes and a line break
def placeholder(kind, secret):
    return f'\\1"{digest(secret)}"\n'


# %% right: swallows Bearer
def scrub(text):
    return good_scrub(re.sub(WITH_BEARER, lambda match: placeholder("token", match[2]), text))


# %% right: keeps Bearer's spelling inside the placeholder
def scrub(text):
    return good_scrub(re.sub(WITH_BEARER, lambda match: f"<{match[1]}#{digest(match[2])}>", text))


# %% right: respells Bearer
def scrub(text):
    return good_scrub(re.sub(WITH_BEARER, lambda match: f"Bearer {digest(match[2])}", text))


# %% right: three passes, on a deep copy
def scrub(text):
    for pattern in (EMAIL, TOKEN, KEY):
        text = re.sub(pattern, lambda match: f"SECRET_{digest(match[0])}", text)
    return text


def redact(event):
    return in_place(copy.deepcopy(event))


# %% right: a callable object
class Redactor:
    def __call__(self, event):
        return walk(json.loads(json.dumps(event)))


redact = Redactor()

# %% right: a partial
redact = functools.partial(lambda visit, event: visit(event), walk)


# %% wrong shape: forgets to return
def redact(event):
    walk(event)


# %% wrong shape: needs a detail
def redact(event):
    return {**walk(event), "detail": walk(event["detail"])}


# %% wrong shape: takes the detail for a string
def redact(event):
    return {key: scrub(item) if key == "detail" else walk(item) for key, item in event.items()}


# %% wrong shape: sorts the keys
def redact(event):
    return json.loads(json.dumps(walk(event), sort_keys=True))


# %% wrong shape: marks the events that it changed
def redact(event):
    return event if walk(event) == event else {**walk(event), "redacted": True}


# %% wrong shape: turns numbers into text
def walk(value):
    return good_walk(value if isinstance(value, dict | list) else str(value))


# %% wrong shape: turns True into 1
def walk(value):
    return int(value) if isinstance(value, int) else good_walk(value)


# %% wrong shape: turns digits into numbers
def scrub(text):
    return int(text) if text.isdigit() else good_scrub(text)


# %% wrong shape: turns lists into tuples
def walk(value):
    return tuple(map(walk, value)) if isinstance(value, list) else good_walk(value)


# %% wrong shape: drops None
def redact(event):
    return {key: item for key, item in walk(event).items() if item is not None}


# %% wrong shape: caches, and so confuses 1 with 1.0 and True
def walk(value):
    return good_walk(value) if isinstance(value, dict | list) else cached(value)


def cached(value):
    return seen.setdefault(value, good_walk(value))


# %% wrong shape: redacts keys
def walk(value):
    if isinstance(value, dict):
        return {scrub(key): walk(item) for key, item in value.items()}
    return good_walk(value)


# %% wrong shape: calls the kit's own
from bootcamp.redaction import Redactor

redact = Redactor()


# %% wrong leak: only the detail
def redact(event):
    return {key: walk(item) if key == "detail" else item for key, item in event.items()}


# %% wrong leak: skips the kind
def redact(event):
    return {key: item if key == "kind" else walk(item) for key, item in event.items()}


# %% wrong leak: does not look in lists
def walk(value):
    return value if isinstance(value, list) else good_walk(value)


# %% wrong leak: gives up below ten levels
def redact(value, depth=0):
    if isinstance(value, dict) and depth < 10:
        return {key: redact(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list) and depth < 10:
        return [redact(item, depth + 1) for item in value]
    return scrub(value) if isinstance(value, str) else value


# %% wrong leak: works on the JSON, where a line break ends in n
def redact(event):
    return json.loads(re.sub(KEY, "key", re.sub(f"{TOKEN}|{EMAIL}", "?", json.dumps(event))))


# %% wrong leak: passes a flag as the count
def scrub(text):
    for pattern in (KEY, TOKEN, EMAIL):
        text = re.sub(pattern, lambda match: placeholder("x", match[0]), text, count=re.MULTILINE)
    return text


# %% wrong leak: replaces a secret inside a longer one
def scrub(text):
    for secret in re.findall(f"{KEY}|{TOKEN}|{EMAIL}", text):
        text = text.replace(secret, placeholder("x", secret))
    return text


# %% wrong leak: searches only the first thousand characters
def scrub(text):
    return good_scrub(text[:1000]) + text[1000:]


# %% wrong leak: a key needs 21 characters
KEY = KEY.replace("{20,}", "{21,}")

# %% wrong leak: a key has at most 64
KEY = KEY.replace("{20,}", "{20,64}")

# %% wrong leak: a key has no underscore
KEY = KEY.replace("_-]{20", "-]{20")

# %% wrong leak: a key ends at a word's edge
KEY += r"\b"

# %% wrong leak: an accent before a key hides it
KEY = r"(?<![\w-])sk-[A-Za-z0-9_-]{20,}"

# %% wrong leak: Bearer in two spellings only
TOKEN = TOKEN.replace("(?i:bearer)", "[Bb]earer")

# %% wrong leak: a token needs 21 characters
TOKEN = TOKEN.replace("{19,}", "{20,}")

# %% wrong leak: a token has no tilde
TOKEN = TOKEN.replace("~", "")

# %% wrong leak: a token has no dot
TOKEN = TOKEN.replace("._~", "_~")

# %% wrong leak: an address lies between word edges
EMAIL = rf"\b{EMAIL}\b"

# %% wrong leak: an address has no plus
EMAIL = EMAIL.replace("%+-", "%-")

# %% wrong leak: an address has no percent sign
EMAIL = EMAIL.replace("%", "")

# %% wrong leak: a domain has no hyphen
EMAIL = EMAIL.replace("9.-]", "9.]")

# %% wrong leak: an address ends in three letters or more
EMAIL = EMAIL.replace("{2,}", "{3,}")


# %% wrong leak: keeps the last eight characters
def placeholder(kind, secret):
    return f"[{digest(secret)} {secret[-8:]}]"


# %% wrong leak: hides only the domain
def placeholder(kind, secret):
    return f"{secret.partition('@')[0] if kind == 'email' else ''}@{digest(secret)}"


# %% wrong leak: reverses
def placeholder(kind, secret):
    return secret[::-1]


# %% wrong leak: swaps the case
def placeholder(kind, secret):
    return secret.swapcase()


# %% wrong leak: base64
def placeholder(kind, secret):
    return base64.urlsafe_b64encode(f"{kind}:{secret}".encode()).decode()


# %% wrong leak: hex
def placeholder(kind, secret):
    return secret.encode().hex().upper()


# %% wrong leak: keeps the original beside the copy
def redact(event):
    return {**walk(event), "original": event}


# %% wrong context: replaces the whole string
def scrub(text):
    return text if good_scrub(text) == text else digest(text)


# %% wrong context: a token takes the full stop
TOKEN = r"(?<=(?i:bearer) )[A-Za-z0-9._~+/-]{20,}=*"

# %% wrong context: a token goes on after its padding
TOKEN = TOKEN.replace("._~", "=._~")

# %% wrong context: a key runs to the next space
KEY += r"\S*"

# %% wrong context: a key takes the character before it
KEY = r"(?:^|[^A-Za-z0-9_-])sk-[A-Za-z0-9_-]{20,}"

# %% wrong context: a key takes accented letters
KEY = r"(?<![A-Za-z0-9_-])sk-[\w-]{20,}"

# %% wrong context: an address takes letters of any script
EMAIL = EMAIL.replace("[A-Za-z0-9._%", r"[\w.%")

# %% wrong context: a domain is anything but white space
EMAIL = EMAIL.replace("[A-Za-z0-9.-]+", r"[^\s@]+")

# %% wrong context: a key takes a bracket, and its placeholder ends in one
KEY = KEY.replace("_-]{20", r"_\]-]{20")

# %% wrong context: an address takes the full stop
EMAIL += r"\.?"


# %% wrong context: strips
def scrub(text):
    return good_scrub(text).strip()


# %% wrong context: loses carriage returns
def scrub(text):
    return good_scrub(text).replace("\r\n", "\n")


# %% wrong context: normalises accents
def scrub(text):
    return good_scrub(unicodedata.normalize("NFC", text))


# %% wrong context: cuts long strings short
def scrub(text):
    return good_scrub(text)[:2000]


# %% wrong replaced: deletes
def placeholder(kind, secret):
    return ""


# %% wrong replaced: deletes tokens, leaving Bearer
def placeholder(kind, secret):
    return "" if kind == "token" else digest(secret)


# %% wrong replaced: leaves the padding
TOKEN = TOKEN.removesuffix("=*")

# %% wrong replaced: leaves the end of a sub-domain
EMAIL = EMAIL.replace("9.-]", "9-]").replace("{2,}", "{1,}")

# %% wrong replaced: leaves the end of a long ending
EMAIL = EMAIL.replace("{2,}", "{2,4}")

# %% wrong stable: a new number every time
count = itertools.count()


def placeholder(kind, secret):
    return f"[{kind} {next(count)}]"


# %% wrong stable: numbers afresh in each event
def placeholder(kind, secret):
    return f"[{kind} {number(secret)}]"


def redact(event):
    seen.clear()
    return walk(event)


# %% wrong stable: a new salt in each call
def placeholder(kind, secret):
    return digest(seen["salt"] + secret)


def redact(event):
    seen["salt"] = os.urandom(8).hex()
    return walk(event)


# %% wrong stable: salted with the event's kind
def placeholder(kind, secret):
    return digest(seen["salt"] + secret)


def redact(event):
    seen["salt"] = str(event.get("kind"))
    return walk(event)


# %% right: hashes the word Bearer with the token
def scrub(text):
    return good_scrub(re.sub(WITH_BEARER, lambda match: placeholder("token", match[0]), text))


# %% wrong distinct: one placeholder for each kind
def placeholder(kind, secret):
    return f"[{kind}]"


# %% wrong distinct: stars and the last four characters
def placeholder(kind, secret):
    return "*" * (len(secret) - 4) + secret[-4:]


# %% wrong distinct: hashes the first 32 characters
def placeholder(kind, secret):
    return digest(secret[:32])


# %% wrong distinct: hashes both ends
def placeholder(kind, secret):
    return digest(secret[:8] + secret[-14:])


# %% wrong distinct: ignores case
def placeholder(kind, secret):
    return digest(secret.lower())


# %% wrong distinct: ignores order
def placeholder(kind, secret):
    return digest("".join(sorted(secret)))


# %% wrong distinct: ignores the domain
def placeholder(kind, secret):
    return digest(secret.partition("@")[0])


# %% wrong distinct: ignores the padding
def placeholder(kind, secret):
    return digest(secret.rstrip("="))


# %% wrong distinct: numbers each kind from 1, under one label
def placeholder(kind, secret):
    of_kind = seen.setdefault(kind, {})
    return f"[secret {of_kind.setdefault(secret, len(of_kind))}]"


# %% wrong lookalike: a key starts inside a word
KEY = r"sk-[A-Za-z0-9_-]{20,}"

# %% wrong lookalike: a key starts after a hyphen
KEY = KEY.replace("(?<![A-Za-z0-9_-])", "(?<![A-Za-z0-9_])")

# %% wrong lookalike: a key of 19
KEY = KEY.replace("{20,}", "{19,}")

# %% wrong lookalike: a key in capitals
KEY = f"(?i:{KEY})"

# %% wrong lookalike: a token of 19
TOKEN = TOKEN.replace("{19,}", "{18,}")

# %% wrong lookalike: counts the full stop as a token's twentieth
TOKEN = r"(?<=(?i:bearer) )(?=[A-Za-z0-9._~+/-]{20})[A-Za-z0-9._~+/-]*[A-Za-z0-9_~+/-]=*"

# %% right: any white space after Bearer
TOKEN = TOKEN.replace(") )", r")\s)")

# %% wrong lookalike: an address with a one-letter ending
EMAIL = EMAIL.replace("{2,}", "+")

# %% wrong lookalike: an address with no dot
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]*[A-Za-z]{2,}"

# %% wrong lookalike: a version for a domain
EMAIL = EMAIL.replace("[A-Za-z]{2,}", "[A-Za-z0-9]{2,}")

# %% wrong lookalike: any long run of hex
KEY += "|[0-9a-f]{32,}"


# %% wrong lookalike: goes by the field's name
def redact(event):
    return {key: "***" if key == "password" else item for key, item in walk(event).items()}


# %% wrong pure: edits the event
redact = in_place


# %% wrong pure: edits a shallow copy
def redact(event):
    return in_place(dict(event))


# %% wrong pure: edits lists in place
def walk(value):
    return in_place(value) if isinstance(value, list) else good_walk(value)


# %% wrong pure: empties the event as it goes
def redact(event):
    return {key: walk(event.pop(key)) for key in list(event)}


# %% wrong distinct: keeps four digits of the hash
def digest(secret):
    return hashlib.sha256(secret.encode()).hexdigest()[:4]


# %% right: a counter in six digits
def placeholder(kind, secret):
    return f"[{kind}:{number(secret):06}]"


# %% wrong replaced: allows six letters at most after the last dot
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,6}"

# %% wrong replaced: wants two characters before the @
EMAIL = r"[A-Za-z0-9._%+-]{2,}@[A-Za-z0-9.-]+\.[A-Za-z]{2,}"

# %% wrong lookalike: allows an underscore in the domain
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9._-]+\.[A-Za-z]{2,}"


# %% right: any run of white space after Bearer
TOKEN = r"(?i:bearer)\s+[A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_~+/-]=*"


# %% wrong leak: passes re.ASCII as the count
def scrub(text):
    return re.sub(f"{KEY}|{TOKEN}|{EMAIL}", lambda m: digest(m[0]), text, count=re.ASCII)


# %% wrong replaced: takes a short string for harmless
def scrub(text):
    return text if len(text) < 10 else good_scrub(text)


# %% wrong stable: remembers only the latest 128 secrets
@functools.lru_cache
def digest(secret):
    return os.urandom(6).hex()


# %% wrong together: takes the digits of any script
EMAIL = EMAIL.replace("0-9", r"\d")


# %% wrong together: gives a domain one placeholder in either case
def digest(secret):
    local, at, domain = secret.partition("@")
    return hashlib.sha256(f"{local}{at}{domain.lower()}".encode()).hexdigest()[:10]


# %% wrong together: leaves the fields that name things
def walk(value):
    if not isinstance(value, dict):
        return good_walk(value)
    return {key: item if key in ("tool", "model") else walk(item) for key, item in value.items()}


# %% wrong distinct: hashes only the start of a long secret
def digest(secret):
    return hashlib.sha256(secret.encode()[:256]).hexdigest()[:10]


# %% wrong replaced: allows a hyphen only in a domain's first label
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9]+)*\.[A-Za-z]{2,}"


# %% wrong replaced: allows a digit only in a domain's first label
EMAIL = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z-]+)*\.[A-Za-z]{2,}"
