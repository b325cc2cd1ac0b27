"""Play at a live table is work worth keeping, though no tap makes its facts."""

from counterpool.app.shell.frame import STEPS_BEFORE_REMINDER
from support.live import Phone, table_of


def test_witnessed_and_received_rolls_lead_to_the_backup_reminder():
    master, ann = table_of("Ann")
    for phone in (master, ann):
        phone.backup()
    for _ in range(STEPS_BEFORE_REMINDER - 1):
        ann.roll()
    assert [phone.go("campaign").notices for phone in (master, ann)] == [[], []]
    ann.go("table").roll()
    assert [phone.go("campaign").notices for phone in (master, ann)] == [["backup"], ["backup"]]


def test_the_roller_and_the_receiver_both_ask_for_lasting_storage(monkeypatch):
    master, ann = (phone.reload() for phone in table_of("Ann"))
    ann.network.wait(5)
    asked, perform = set(), Phone.perform

    def note_asking(phone, effect):
        if effect["do"] == "persist":
            asked.add(phone)
        return perform(phone, effect)

    monkeypatch.setattr(Phone, "perform", note_asking)
    ann.go("table").roll()
    assert asked == {master, ann}
