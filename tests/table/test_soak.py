from contextlib import closing

from tests.support.soak import FAULTS, Soak

WAYS = ("events by the pad", "events by the mats", "events by a phone", "entries from another table refused")


def play_on(soak):
    wanted = {way: soak.counts[way] + 2 for way in WAYS}
    soak.play_until(lambda: all(soak.counts[way] >= least for way, least in wanted.items()), patience_s=120)


def test_a_short_evening_of_pulled_plugs_and_kills_loses_doubles_and_shows_nothing():
    with closing(Soak(seed=4, phones=3)) as soak:
        play_on(soak)
        for _ in range(2):
            soak.kill()
            play_on(soak)
    counts = soak.audit()
    assert {name: counts[name] for name in FAULTS if counts[name]} == {}
    assert (counts["kills"], counts["phones that followed"]) == (2, 12)
    assert counts["own hands shown"]
