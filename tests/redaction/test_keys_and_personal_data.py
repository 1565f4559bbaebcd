"""Keys of any vendor, checked numbers, telling fields, and values that recur."""

import json
import re
import string
import sysconfig
import uuid
from pathlib import Path
from random import Random

import pytest
from support.fake_secrets import ALNUM, BASE64, URL_SAFE, fake_secrets

from bootcamp.errors import InputError
from bootcamp.redaction import Redactor, find_secrets
from bootcamp.redaction.fingerprints import fingerprint

HEX = string.hexdigits[:16]
redact = Redactor("a key")


def masked(value):
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"\[[A-Z_]+_[0-9a-f]{12}\]", "#", text)


def drawing(seed):
    draw = Random(seed)
    return lambda count, alphabet=ALNUM: "".join(draw.choices(alphabet, k=count))


@pytest.mark.parametrize("seed", range(3))
def test_keys_go_from_prose_by_their_look(seed):
    some = drawing(seed)
    for key in [
        *(f"tvly-dev-{some(32)}", f"gsk_{some(52)}", f"xai-{some(80)}", f"dapi{some(32, HEX)}"),
        *(f"glpat-{some(20, URL_SAFE)}", f"SG.{some(22)}.{some(43)}", f"key-{some(32, HEX)}"),
        *(f"{some(10, string.digits)}:AA{some(33)}", f"newvendor_{some(36)}", some(40)),
    ]:
        assert masked(redact(f"I tried {key} and got a 401.")) == "I tried # and got a 401."


@pytest.mark.parametrize(
    "template",
    ["GET /v1?key={}&q=1", "OPENAI_KEY={}", "my API key for the shop is {}.", "{} is my new key"],
)
def test_even_a_hash_or_a_uuid_goes_where_it_is_called_a_key(template):
    some = drawing(0)
    for key in (some(32, HEX), str(uuid.UUID(some(32, HEX))), some(39, BASE64) + "x"):
        assert masked(redact(template.format(key))) == template.format("#")


@pytest.mark.parametrize(
    "marked",
    [
        "Password: «opensesame»",
        "my password is «opensesame», thanks",
        "pay with «4242 4242 4242 4242» 12/27 or «378282246310005».",
        "to «DE89 3704 0044 0532 0130 00» BIC follows",
        "ring «+44 20 7946 0958», «(415) 555-0132» or «020 7946 0958»",
        "he is «536-90-4399», she is «AB 12 34 56 C» and «12345678Z»",
        "My name is «Ann Lee», born on «5 April 1990». Card ending in «7447».",
        "Change my address to «7 Elm Road» and refund order 1041",
        "Customer(first_name='«Ann»', zip='«78750»')",
    ],
)
def test_what_goes_from_a_sentence(marked):
    text, expected = re.sub("[«»]", "", marked), re.sub("«.*?»", "#", marked)
    assert masked(redact(text)) == expected
    assert masked(redact({"said": text})) == masked(redact(json.dumps({"said": text})))


def test_a_fields_value_goes_wherever_it_recurs_and_figures_stay():
    def trace(first, last, street, city, born, said_born, four, foreign):
        user = {"first_name": first, "last_name": last, "dob": born, "last_four": four}
        user |= {"address": {"street": street, "city": city}, "middle_name": foreign}
        return [
            {"content": f"I'm {first}, {first.lower()}_{last.lower()}_36, of {street}, {city}."},
            {"result": json.dumps(user), "input_tokens": 7447, "n": {"intValue": "7447"}},
            {"content": f"{last}: {said_born}, Visa {four}, $7447, a brown bag. 我是{foreign}。"},
        ]

    value = trace(
        "Émile", "Brown", "9 Elm Rd", "Leeds", "1990-04-05", "April 5, 1990", "7447", "明"
    )
    value[1]["result"] = value[1]["result"].replace("\\u660e", "\\u660e\\u534e")
    value[2]["content"] = value[2]["content"].replace("明", "明华")
    expected = trace(*"########")
    assert masked(redact(value)) == masked(expected)
    assert json.loads(masked(redact(json.dumps(value)))) == expected


def test_a_customer_with_a_roles_name_leaves_the_roles_alone():
    chat = [{"role": "user", "content": json.dumps({"full_name": "Test User"}) + " Hi Test User"}]
    assert masked(redact(chat)) == masked([{"role": "user", "content": '{"full_name": "#"} Hi #'}])


def test_ids_and_lookalikes_stay():
    some = drawing(1)
    value = {
        "id": some(28),
        "span_id": "4242424242424242",
        "log": f"call_{some(24)} at commit {some(40, HEX)}, order 4242424242424241, 2024-05-21",
        "image": some(900, BASE64),
        "cookie": "chocolate chip",
        "uses": "model@v1.2.final; the password is incorrect",
        "tool": {"name": "Smart Watch", "city": "Tokyo", "server.address": "127.0.0.1"},
        "first_name": {"type": "string", "description": "Such as John"},
    }
    assert redact(value) == value
    assert find_secrets(json.dumps(value)) == []


def test_credentials_only_means_no_personal_data_and_no_guess():
    text = json.dumps({"first_name": "Ann", "note": f"4242424242424242 {drawing(0)(40)}"})
    assert [one.kind for one in find_secrets(text)] == ["name", "card", "possible_key"]
    assert find_secrets(text, emails=False) == []


def test_own_patterns_keep_json_whole():
    own = Redactor(patterns=[r"EMP-.*", r"\d{7}"])
    text = json.dumps({"a": "see EMP-12", "b": 7654321, "c": 0.12345678})
    assert json.loads(masked(own(text))) == {"a": "see #", "b": "#", "c": 0.12345678}
    with pytest.raises(InputError, match="not a regular expression"):
        Redactor(patterns=["("])


def test_ordinary_code_raises_under_one_alarm_in_a_thousand_lines():
    library = Path(sysconfig.get_path("stdlib"))
    code = [path.read_text("utf-8") for path in sorted(library.glob("[f-n]*.py"))]
    found = (one for text in code for one in redact.redact(text).findings)
    alarms = sum(one.kind != "email" for one in found)  # the authors' addresses are real
    assert alarms < sum(text.count("\n") for text in code) / 1000


def test_fingerprints_are_those_that_stored_cassettes_hold():
    request = [*map(str, fake_secrets(0)), {"first_name": "Ann", "cookie": "chocolate chip"}]
    assert fingerprint(request)[:2] == ("4bd0cfc3032989e0a916ff8c", "03")


def test_a_password_recurs_but_a_variable_does_not():
    said = ["Password: opensesame", "I typed opensesame", 'SECRET = "credential"', "a credential"]
    assert masked(redact(said)) == masked(
        ["Password: #", "I typed #", 'SECRET = "#"', "a credential"]
    )


@pytest.mark.parametrize(
    "marked",
    [
        "mysql -u root -p«sesame22» shop",
        "Passwort: «sesam0ffne»",
        "openai_key: «abc123»",
        "to «nl91abna0417164300», for «BOXW310820HNERXN09»",
        "<user><firstName>«Ann»</firstName><dob>«1990-04-05»</dob><tier>Gold</tier></user>",
        'id,name,email,address\n1,«Ann Lee»,«a@b.org»,"«7 Elm Road, Leeds»"\n2,«Bo Chen»,,\nDone.',
        "Found:\n| Last name | DOB | Seat |\n|---|---|---|\n| «Lee» | «1990-04-05» | 4A |",
        'FLAVOR_NAME = "Vanilla"',
        "name,price\nDesk Lamp,12\n",
    ],
)
def test_what_goes_from_commands_markup_and_tables(marked):
    text, expected = re.sub("[«»]", "", marked), re.sub("«.*?»", "#", marked)
    assert masked(redact(text)) == expected
    assert json.loads(masked(redact({"said": text}))) == {"said": expected}
    assert json.loads(masked(redact(json.dumps({"said": text})))) == {"said": expected}


@pytest.mark.parametrize(
    "template",
    [
        "https://discord.com/api/webhooks/1234/{}",
        "https://bucket.example/a.pdf?X-Amz-Signature={}",
        "https://mainnet.infura.io/v3/{}",
    ],
)
def test_an_address_that_is_a_credential_loses_its_secret_part(template):
    assert masked(redact(template.format(drawing(0)(32, HEX)))) == template.format("#")


def test_an_unknown_prefix_marks_a_key_unless_a_hash_follows():
    some = drawing(0)
    key, kept = f"acme_{some(48, ALNUM.lower())}", f"rs_{some(48, HEX)}"
    assert masked(redact(f"try {key} or {kept}")) == f"try # or {kept}"


def test_a_short_key_goes_under_a_services_name_and_a_maps_key_stays():
    keys = {"openai_key": "abc123", "stripeKey": "hunter", "acme_key": "Fe7qFqne", "otp": "6525"}
    others = {"sort_key": "a1b2c3d4e5", "jira_key": "PROJ-142", "metric_key": "recall10"}
    expected = dict.fromkeys(keys, "#") | others
    assert json.loads(masked(redact(keys | others))) == expected
    assert json.loads(masked(redact(json.dumps(keys | others)))) == expected
