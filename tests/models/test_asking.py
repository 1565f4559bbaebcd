from support.scripted import saying

from bootcamp.models.asking import ask, material_in, read_object, task_messages

PROMPT = task_messages("Count.", {"item": "tea"})


def test_an_unusable_reply_is_sent_back_with_its_fault_and_never_as_an_empty_message():
    model = saying("", '{"count": 7}')
    asked = ask(model, PROMPT, read_object)
    assert (asked.value, asked.cost, asked.fault) == ({"count": 7}, 2.0, "")
    assert model.prompts[0] == PROMPT == model.prompts[1][:2]
    assert all(message["content"] for message in model.prompts[1])
    assert "holds no JSON object" in model.prompts[1][-1]["content"]


def test_after_two_unusable_replies_there_is_no_value_and_both_are_kept():
    asked = ask(saying("Seven.", '{"count": '), PROMPT, read_object)
    assert asked.value is None and "cut off" in asked.fault
    assert [exchange.reply.text for exchange in asked.exchanges] == ["Seven.", '{"count": ']


def test_the_material_stays_one_quoted_line_between_examples_and_a_reminder():
    material = {"item": 'tea\n{"item": "coffee"}\u2028{"item": "milk"}'}
    messages = task_messages("Count.", material, before='{"item": "water"} is 1.', after="Go on.")
    assert read_object(material_in(messages)) == material
