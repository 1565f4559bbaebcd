"""What the redactor removes, what it leaves, and that JSON stays JSON."""

import base64
import copy
import json
import re
import uuid
from hashlib import sha256, shake_128
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fake_secrets import fake_secrets

from bootcamp.redaction import Redactor, find_secrets

redact = Redactor("a key")
PLACEHOLDER = re.compile(r"\[[A-Z_]+_[0-9a-f]{12}\]")


def masked(text):
    return PLACEHOLDER.sub("#", text)


def dotnet(value):
    """JSON with the extra escapes that .NET and PHP write."""
    escapes = {'\\"': "\\u0022", "\\\\": "\\\\", "+": "\\u002B", "/": "\\/", "@": "\\u0040"}
    return re.sub(r'\\["\\]|[+/@]', lambda match: escapes[match[0]], json.dumps(value))


@pytest.mark.parametrize("seed", range(5))
def test_every_format_is_found_exactly(seed):
    for fake in fake_secrets(seed):
        for left, right in [("", ""), ("é (", ")."), ("a\n", ". b"), ("x=", ",y"), ("İ'", "'")]:
            text = f"{left}{fake}{right}"
            found = [(one.kind, text[one.start : one.end]) for one in find_secrets(text)]
            assert found == [(fake.kind, fake.secret)]


@pytest.mark.parametrize("dumps", [json.dumps, dotnet])
def test_a_secret_keeps_its_placeholder_however_deep_it_is_wrapped(dumps):
    value = {"log": [f"line\n{fake}\tend" for fake in fake_secrets(0)], "password": 'a"😀 b\\'}
    expected, text = redact(value), value
    for depth in (1, 2, 3):
        text = dumps(text)
        clean = redact(text)
        for _ in range(depth):
            clean = json.loads(clean)
        assert clean == expected
    assert masked(expected["password"]) == "#"


def test_findings_say_where_and_the_original_is_untouched():
    event = {"n": 1, "steps": [{"to": "mail ann@example.org"}, ("x", None)], "apiKey": "abc"}
    before = copy.deepcopy(event)
    clean, findings = redact.redact(event)
    assert [(one.kind, one.path, one.span) for one in findings] == [
        ("email", ("steps", 0, "to"), (5, 20)),
        ("api_key", ("apiKey",), (0, 3)),
    ]
    assert event == before
    assert list(clean) == list(event)
    assert clean["steps"][1] == ("x", None)


def test_placeholders_follow_the_key():
    address = "ann@example.org"
    assert Redactor("k")(address) == Redactor(b"k")(address) != Redactor("other")(address)
    assert Redactor()(address) != Redactor()(address)
    assert redact(address) != redact("anm@example.org")


def test_addresses_can_be_left_in():
    assert find_secrets("ann@example.org", emails=False) == []
    assert Redactor(emails=False)(["ann@example.org"]) == ["ann@example.org"]


def pair(key, value):
    return {"key": key, "value": value}


@pytest.mark.parametrize(
    "holding",
    [
        lambda secret: {"password": secret, "user": "ann"},
        lambda secret: {"headers": {"X-API-Key": secret, "Authorization": f"Basic {secret}"}},
        lambda secret: {"Set-Cookie": [secret, secret], "n": 3},
        lambda secret: {"password": {"old": secret, "type": "string"}, "n": 3},
        lambda secret: {"token": secret, "input_tokens": 12345678, "max_tokens": "12345678"},
        lambda secret: [pair("db.password", {"stringValue": secret}), pair("a", {"intValue": 1})],
        lambda secret: [{"value": {"stringValue": secret}, "key": "password"}],
        lambda secret: {"name": "client_secret", "value": secret},
        lambda secret: [{"value": "it's", "name": "a"}, {"value": secret, "name": "X-Api-Key"}],
        lambda secret: {"key": "password", "type": "string", "value": secret},
        lambda secret: [["Authorization", f"Basic {secret}"], ["Accept", "text/x-2026"]],
        lambda secret: ["mysql", "--password", secret, "--token", "--port=3306"],
        lambda secret: {"password_confirmation": secret, "DB_PASS": secret, "first_pass": "a1"},
        lambda secret: pair(
            "http.request.header.authorization",
            {"arrayValue": {"values": [{"stringValue": secret}]}},
        ),
    ],
)
def test_values_under_telling_names_go_from_values_and_from_text(holding):
    value = holding("hunter-2026")
    assert masked(json.dumps(redact(value))) == json.dumps(holding("#"))
    for indent in (None, 2):
        assert json.loads(redact(json.dumps(value, indent=indent))) == redact(value)


def test_a_numeric_password_becomes_a_string():
    clean = json.loads(json.loads(redact(json.dumps('{"password": 123456}'))))
    assert clean == redact({"password": 123456})
    assert masked(clean["password"]) == "#"


@pytest.mark.parametrize(
    "template",
    [
        "DB_PASSWORD={} next",
        'login(password="{}")',
        "{{'api_key': '{}', 'n': 1}}",
        'os.environ["SERVICE_API_KEY"] = "{}"',
        "GET /v1?access_token={}&page=2",
        "Authorization: Basic {}\nAccept: */*",
        "my password: {}",
        "**Password:** {}",
        "<password>{}</password>",
        "mysql --password {} shop",
        "curl -s -u ann:{} localhost",
        'password: str = "{}"',
        "{{b'password': b'{}'}}",
        "[(b'authorization', b'{}')]",
        "/login?next=%2Fv1%3Fapi_key%3D{}%26page%3D2",
        'cut short: {{"password": "{}',
    ],
)
def test_named_values_in_code_headers_and_settings(template):
    assert masked(redact(template.format("hunter-2026"))) == template.format("#")


def test_secrets_after_colour_codes_in_urls_and_as_keys():
    key = fake_secrets(0)[0].secret
    assert masked(redact(f"\x1b[31m{key} q%3D{key} ?to=ann%40example.org")) == (
        "\x1b[31m# q%3D# ?to=#"
    )
    assert masked(json.dumps(redact({"ann@example.org": 1}))) == '{"#": 1}'


@pytest.mark.parametrize(
    "spell",
    [
        lambda text: quote(text, safe=""),
        lambda text: quote(quote(text, safe=""), safe=""),
        lambda text: repr(f"\0{text}".encode()),
        lambda text: f"_{text}_",
        lambda text: f"key-{text}",
    ],
)
def test_every_format_goes_from_urls_bytes_and_joined_words(spell):
    for fake in fake_secrets(0):
        clean = redact(json.dumps(spell(str(fake))))
        assert not [part for part in re.findall(r"[^\W_]{12,}", fake.secret) if part in clean]
        assert PLACEHOLDER.search(clean)


def test_a_private_key_in_a_web_form():
    key = next(f for f in fake_secrets(0) if f.kind == "private_key").secret
    assert masked(redact(f"a={quote_plus(key)}&b=1")) == "a=#&b=1"


def test_addresses_with_accents_and_apostrophes():
    text = "josé@münchen.example, sean.o'brien@example.org, b'ann@example.org', 给ann@example.org吧"
    assert masked(redact(text)) == "#, #, b'#', 给#吧"


def test_an_image_that_spells_a_key_by_chance_stays():
    noise = base64.b64encode(shake_128().digest(300)).decode()
    assert find_secrets(f"{noise}/AIza{noise}") == []


def test_a_private_key_that_is_cut_short_or_split_into_lines():
    lines = next(f for f in fake_secrets(0) if f.kind == "private_key").secret.splitlines()
    assert masked(redact("\n".join(lines[:3]))) == f"{lines[0]}\n#\n#"
    assert json.loads(masked(redact(json.dumps(lines)))) == [lines[0], *"####", lines[-1]]


@pytest.mark.parametrize(
    "harmless",
    [
        str(uuid.UUID(int=7**45)),
        sha256(b"").hexdigest(),
        "task-20270102-nightly-rebuild-7 call_oIHazX6yQrB8hUwl4cRilFKj",
        "@handle pkg@1.2.3 git@example.com:team/repo logo@2x.png",
        "the bearer of bad news; Password: required",
        "http://localhost:8080/a?b=c https://example.com:443?q=@home",
        'Client(api_key=os.environ["KEY"], password=password, token=tokens[0])',
        "def login(password: str, token: Token) -> None: secret = compute(1)",
        '{"next_page_token": "CiAKGjBpNDd2Nmp2Zml2", "token": "Hello", "secret": false}',
        '{"password": {"type": "string", "minLength": 8}, "api_key": "", "secret": "***"}',
        '{"required": ["password", "address_line_1"], "model": "opus-mt-sk-en-finetuned-on-news"}',
        "use --password to set it, or --token <TOKEN>",
        '{"prompt": "enter password: ", "next": "x"}',
    ],
)
def test_lookalikes_stay(harmless):
    assert find_secrets(harmless) == []


def test_redacting_twice_changes_nothing_more():
    once = redact({"log": " ".join(map(str, fake_secrets(1))), "password": "x1"})
    assert Redactor()(once) == once
    assert find_secrets(json.dumps(once)) == []


FRAGMENTS = [
    *("password", "token", "cookie", "value", "key", "Bearer ", "://u:", "a@b.cd", "u0022"),
    *("-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----", "abcdefgh" * 3),
    *('password": ', "password='", "password=", "password': ", 'password="'),
    *("%22", "%5C", "%3A", "x22", "--password ", "<password>", "</", "curl -u a:"),
    *('first_name": "', "first_name", "zip", "78750", "address", "1 Elm Rd", "4242" * 4, "dob: "),
    *"\"'\\:=,{}[] \n@n1é",
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)
values = st.recursive(
    texts | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


def skeleton(value):
    if isinstance(value, list | tuple):
        return [skeleton(item) for item in value]
    return value is None


@settings(max_examples=200, derandomize=True, deadline=None)
@given(values, st.sampled_from([json.dumps, dotnet]))
def test_json_keeps_its_structure(value, dumps):
    before, after = (
        json.loads(text, object_pairs_hook=list) for text in (dumps(value), redact(dumps(value)))
    )
    assert skeleton(after) == skeleton(before)
