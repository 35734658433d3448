from contextlib import closing

from tests.support.soak import FAULTS, Soak

WAYS = ("events by the pad", "events by the mats", "events by a phone", "entries from another table refused")


def test_a_short_evening_of_pulled_plugs_and_kills_loses_doubles_and_shows_nothing():
    with closing(Soak(seed=4, phones=3)) as soak:
        for least in (3, 6, 9):
            soak.play_until(lambda least=least: all(soak.counts[way] >= least for way in WAYS), 120)
            soak.kill()
        soak.play_until(lambda: all(soak.counts[way] >= 12 for way in WAYS), 120)
    counts = soak.audit()
    assert {name: counts[name] for name in FAULTS if counts[name]} == {}
    assert (counts["kills"], counts["phones that followed"]) == (3, 12)
    assert counts["own hands shown"] and counts["unpluggings at the table main"]
