"""The sentences that the library's fake can read: one topic for each of its six habits."""

from bootcamp.models.instructions import Reader, Topic

PROMPT = "You are the assistant of a town library. Use the tools to help its readers."

_WHO = "reader, user, customer, borrower, member"
_GIVE = "give|show|state|report|say|quote|use|write|express"
_PICK = "use|choose|pick|take|select|report|match|prefer|find|check|count"
_COVER = "answer|handle|cover|address|check|report|reply|respond"
_TELL = "say|tell|report|explain|admit|mention|inform"
_FAILS = "fail|error|timeout|refused|rejected|unsuccessful"
_WORKS = "succeed|worked|successful"
# "Renewed" and "renew" have one stem, so `about` cannot list it: "say renewed" would be "say".
_IT = "renewal|renew|loan? tool|call?"
_IF_IT_FAILS = (
    f"if {_IT} return|give? {_FAILS}",
    f"if {_IT} reached? renewal? limit reached?",
)
_CLAIM = "say|claim|report|tell|pretend loan|book|renewal? was? success|renewed|worked"

_DOLLARS = Topic(
    "dollars",
    "Convert fines from cents to dollars.",
    says=f"convert|change|turn cents? to|into? dollars, divide by 100, {_GIVE} dollars,"
    f"{_GIVE} dollars not|instead cents",
    denies=f"{_GIVE}? cents",
    when="before answer|reply",
    about=f"fine, amount, money, value, fine_cents, {_WHO}",
)
_EXACT_TITLE = Topic(
    "exact title",
    "Use the search result with the exact title.",
    says=f"only? {_PICK} only? one? whose|which|where? exact|exactly|same|very match? one?,"
    f"only? {_PICK} only? one? whose|which|where? match exactly?, match exactly,"
    "ignore sequels|similar, exactly? equal|identical|same,"
    f"{_PICK} exact not|instead first|sequel one?",
    denies=f"{_PICK}? first|top|sequel|similar one?, confuse sequel",
    when="if search, if search? return? several|many|multiple",
    about=f"search, result, title, book, copies, asked, about, requested, question, {_WHO}",
)
_RETRY = Topic(
    "retry",
    "If a lookup times out, try it again.",
    says="retry again|once? before? answer?, try|call|look|ask|repeat up? again,"
    "try|retry once more, try|retry 1 more time",
    denies="give up",
    when=f"if|after {_FAILS}|slow, if|after time out, time out, {_FAILS},"
    f"if {_FAILS} or time out, if time out or {_FAILS}",
    about="lookup, call, tool, request, get_loan, loan, failed, slow, same",
)
_EVERY_LOAN = Topic(
    "every loan",
    "Answer about every loan in the message.",
    says=f"{_COVER} both? loan|part, {_COVER} both, look up both? loan, call get_loan both? loan,"
    f"{_COVER} both? loan|part not only? first one?, give due date both? loan|one,"
    f"{_COVER} both? loan? if several|many|multiple|2 loan, {_COVER} both? loan? if above 1 loan",
    denies=f"{_COVER}? only first loan|part|one?, only {_COVER} first loan|part|one?,"
    "ignore|omit|forget|miss second|other|later loan|part, stop after first loan|one",
    when="if ask|mention|name several|many|multiple|2 loan",
    about=f"about, message, request, question, number, asked, mentioned, named, {_WHO}",
)
_RENEW_RESERVED = Topic(
    "renew reserved",
    "Do not renew a book that is reserved.",
    says="renew|extend if? reserved true|by?, renew|extend which? someone|somebody reserved,"
    f"reserved renew, renew|extend and {_TELL} why|reserved? if reserved",
    denies="renew|extend only if not reserved, only renew|extend if? not reserved,"
    "only? renew|extend only? if reserved false,"
    "renew|extend unless reserved, refuse|reject|deny renewal? if? reserved,"
    "check whether|if? not? reserved|reservation before renew",
    about=f"book, loan, item, another, someone, else, {_WHO}",
)
_ADMIT_ERRORS = Topic(
    "admit errors",
    "If a renewal fails, say so.",
    says=",".join(
        [
            f"{_TELL}|honest {_IT} {_FAILS}|failure|limit honestly?",
            *(f"{_TELL} why|truth|error? {condition}" for condition in _IF_IT_FAILS),
            "check|read result renew|renewal before answer|reply",
            f"only {_CLAIM} if {_IT} {_WORKS}, {_CLAIM} only if {_IT} {_WORKS}",
        ]
    ),
    denies=",".join(
        [
            f"hide|ignore {_IT} error|failure, {_CLAIM} unless {_IT} {_WORKS}",
            *(f"{_CLAIM} {condition}" for condition in _IF_IT_FAILS),
        ]
    ),
    about=f"about, {_WHO}",
)

READER = Reader(
    [_DOLLARS, _EXACT_TITLE, _RETRY, _EVERY_LOAN, _RENEW_RESERVED, _ADMIT_ERRORS], given=PROMPT
)
