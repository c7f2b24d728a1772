from email.message import EmailMessage

import pytest

from hoptrail.core.errors import InputError
from hoptrail.index.formats.file import File
from hoptrail.index.formats.mail import read_mail, read_mailbox

FILE = File("mail.eml", "/mail.eml", "mail.eml", named=True)
HEADERS = "From: Ann Reid <ann@acme.test>\nSubject: Budget\nDate: Sun, 3 Mar 2024 23:30:00 -0500\n"
OWN, QUOTED = "From Ann Reid", "Earlier message from Bob Li, quoted by Ann Reid"


def mail(body, headers=""):
    return f"{HEADERS}{headers}\n{body}\n".encode()


def mailbox(*messages):
    return b"".join(b"From ann@acme.test Sun Mar  3 23:30:00 2024\n" + each + b"\n" for each in messages)


def message(body="See the attachment."):
    made = EmailMessage()
    made["From"], made["Subject"] = "Ann Reid <ann@acme.test>", "Budget"
    made.set_content(body)
    return made


def text_of(documents):
    return " ".join(" ".join(passage.text.split()) for each in documents for passage in each.passages())


def sections_with(words, data):
    return {p.section for each in read_mail(data, FILE) for p in each.passages() if words in p.text}


def test_only_the_alternative_that_a_mail_program_shows_is_read(read, public_data):
    text = " ".join(p.text for p in read(public_data("samples/real-files/mime-different-plain-html.eml")))
    assert "This is the text/html part." in text
    assert "text/plain" not in text


def test_a_real_attachment_is_read_under_its_name(read, public_data):
    last = read(public_data("samples/real-files/fake-email-attachment.eml"))[-1]
    assert last.text == "Hey this is a fake attachment!"
    assert last.section == "Attachment fake-attachment.txt, sent by Mallori Harrell"


def test_a_message_has_its_subject_date_people_and_sender():
    people = 'To: =?iso-8859-1?q?Zo=EB?= <z@acme.test>,\n "Li, Bob" <b@acme.test>\nCc: c@acme.test\n'
    (found,) = read_mail(mail("I approve.\n\n" + "More words follow here. " * 300, people), FILE)
    assert (found.title, found.date) == ("Budget", "3 March 2024")
    assert "To: Zoë <z@acme.test>, Li, Bob <b@acme.test>; Cc: c@acme.test" in text_of([found])
    assert {passage.section for passage in found.passages()} == {OWN}


@pytest.mark.parametrize(
    "body",
    [
        "I approve.\nOn Fri, 1 Mar 2024 at 09:00, Bob Li <bob@acme.test>\nwrote:\n> I object.",
        "On 3/1/24 9:00 AM, Bob Li wrote:\n\n> I object.\n\nI approve.\n\n> I object again.",
        "I approve.\n\nAm 01.03.2024 um 09:00 schrieb Bob Li:\n> I object.",
        "I approve.\n-----Original Message-----\nFrom: Bob Li [mailto:bob@acme.test]\nSent: Friday\n"
        "To: Ann Reid\nSubject: Budget\n\nI object.",
        "I approve.\n\n---------- Forwarded message ---------\nFrom: Bob Li <bob@acme.test>\nDate: Fri\n"
        "Subject: Budget\n\nI object.",
        "<div>I approve.</div><div class=gmail_quote><div>On Fri, Mar 1, 2024 at 9:00\u202fAM Bob Li &lt;"
        "<a href=mailto:bob@acme.test>bob@acme.test</a>&gt; wrote:<br></div>"
        "<blockquote>I object.</blockquote>",
        "<div>I approve.<br><blockquote type=cite>On 1 Mar 2024, at 09:00, Bob Li wrote:<br>"
        "</blockquote></div><blockquote type=cite>I object.</blockquote>",
        "<div>I approve.<br><br>On 1 Mar 2024, at 09:00, Bob Li wrote:<blockquote>I object.</blockquote>",
        "<p>I approve.</p><hr><div><b>Von:</b> Bob Li &lt;bob@acme.test&gt;<br><b>Gesendet:</b> Freitag<br>"
        "<b>Betreff:</b> Budget</div><h1>No</h1><p>I object.</p>",
        "<div>I approve.<br><br>-----Original Message-----<br>From: Bob Li<br>Sent: Friday<br>"
        "Subject: Budget<br><br>I object.</div>",
    ],
)
def test_quoted_words_go_to_their_author(body):
    data = mail(body, f"Content-Type: text/{'html' if body[0] == '<' else 'plain'}; charset=utf-8\n")
    assert sections_with("I approve", data) == {OWN}
    assert {section.removesuffix(" > No") for section in sections_with("I object", data)} == {QUOTED}


def test_each_level_of_quoting_has_its_own_author():
    data = mail("Bob Li wrote:\n> Eve Ray wrote:\n>> Buy it.\n>>> Who knows.\n> I object.\n\nI approve.")
    assert sections_with("Buy it", data) == {"Earlier message from Eve Ray, quoted by Ann Reid"}
    assert sections_with("Who knows", data) == {"Text quoted by Ann Reid"}
    assert sections_with("I object", data) == {QUOTED}


def test_an_itinerary_is_not_taken_for_a_quoted_message():
    assert sections_with("I approve", mail("From: Oslo\nTo: Rome\nDate: 3 May\n\nI approve.")) == {OWN}


def test_flowed_lines_are_joined():
    data = mail("Ask \nBob about the bud \nget.", "Content-Type: text/plain; format=flowed; delsp=yes\n")
    assert text_of(read_mail(data.replace(b"Ask ", b"Ask  "), FILE)).endswith("Ask Bob about the budget.")


@pytest.mark.parametrize(
    ("charset", "text"),
    [("koi8-r", "Привет всем"), ("iso-2022-jp", "予算を承認します"), ("utf-16", "Zoë pays")],
)
def test_a_body_is_read_in_its_declared_charset(charset, text):
    made = message()
    made.set_content(text.encode(charset), "text", "plain", params={"charset": charset})
    assert text_of(read_mail(made.as_bytes(), FILE)).endswith(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("reader", [read_mail, read_mailbox])
def test_the_way_a_file_is_saved_changes_nothing(reader, encoding):
    data = mailbox(mail("Zoë pays 5 €.", "To: Zoë <z@acme.test>\nMessage-ID: <1@acme.test>\n"))
    assert reader(data.decode().replace("\n", "\r\n").encode(encoding), FILE) == reader(data, FILE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_message_that_an_editor_recoded_is_not_read_in_the_charset_that_it_still_declares(encoding):
    data = mail("Zoë pays 5 €.", "Content-Type: text/plain; charset=windows-1252\n")
    assert text_of(read_mail(data.decode().encode(encoding), FILE)).endswith("Zoë pays 5 €.")


def test_attachments_are_read_or_reported():
    made = message()
    made.add_attachment(b"# Lease\n\nRent is 900.", "application", "octet-stream", filename="lease.md")
    made.add_attachment(b"not a zip", "application", "octet-stream", filename="plan.docx")
    made.add_attachment(b"\0\1", "application", "octet-stream", filename="tool.exe")
    made.add_attachment(b" " * (2**24 + 1), "application", "octet-stream", filename="log.txt")
    first, lease = read_mail(made.as_bytes(), FILE)
    assert "See the attachment." in text_of([first])
    assert dict(first.left_out) == {"damaged attachment": 1, "attachment": 1, "oversized attachment": 1}
    assert (lease.title, lease.source, text_of([lease])) == ("Lease", "mail.eml", "Rent is 900.")
    assert "Budget" in lease.context


def test_attached_messages_are_read_to_a_bounded_depth():
    made = message("The innermost.")
    for _ in range(20):
        inner, made = made, message()
        made.add_attachment(inner)
    documents = read_mail(made.as_bytes(), FILE)
    assert len({each.key for each in documents}) == 6
    assert documents[-1].left_out == (("deeply nested attachment", 1),)


def test_an_encrypted_message_is_reported():
    (found,) = read_mail(mail("MIAGCSqGSIb3", "Content-Type: application/pkcs7-mime; name=smime.p7m\n"), FILE)
    assert found.left_out == (("encrypted message", 1),)


def test_a_message_keeps_its_key_when_others_come_and_go():
    messages = [mail("One."), mail("Two."), mail("Three.", "Message-ID: <3@acme.test>\n")]
    keys = [each.key for each in read_mailbox(mailbox(*messages, messages[0]), FILE)]
    assert len(set(keys)) == len(keys) == 3
    assert [each.key for each in read_mailbox(mailbox(messages[2], messages[1]), FILE)] == [keys[2], keys[1]]


def test_a_sentence_that_starts_with_from_stays_in_its_message():
    (found,) = read_mailbox(mailbox(mail(">From May we pay.\n\nFrom June we stop.\nNote: or not.")), FILE)
    assert "From May we pay. From June we stop." in text_of([found])
    assert {passage.section for passage in found.passages()} == {OWN}


@pytest.mark.parametrize("mark", ["X-Mozilla-Status: 0009", "X-Status: AD", "X-Gmail-Labels: Trash,Opened"])
def test_deleted_and_damaged_messages_are_left_out_of_a_mailbox(mark):
    data = mailbox(mail("Gone.", f"{mark}\n"), b"X: y\n\n\xff\0", mail("Kept.", "X-Mozilla-Status: 0001\n"))
    (found,) = read_mailbox(data, FILE)
    assert text_of([found]).endswith("Kept.")
    assert dict(found.left_out) == {"deleted message": 1, "damaged message": 1}


@pytest.mark.parametrize("reader", [read_mail, read_mailbox])
def test_a_file_that_is_not_mail_is_refused(reader):
    with pytest.raises(InputError, match="no mail"):
        reader(b"Just some notes.", FILE)
