"""Who may add to a match, and what a read waits for."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tablekeeper.games.values import Refusal
from tests.support.history import HTTP, opened_store, short_header, whole_match
from tests.support.server import PATIENCE_S

HEADER = short_header("xactika")
EVENTS = whole_match(HEADER)


def test_a_match_that_grows_while_it_is_being_resumed_goes_on_from_its_new_end():
    with opened_store() as server, opened_store() as command:
        loaded = server.append(server.create(HEADER), EVENTS[:2], HTTP)
        server.create(HEADER)
        command.append(loaded, EVENTS[2:5], HTTP, table=None)
        resumed = server.make_current(loaded)
        assert server.append(resumed, EVENTS[5:6], HTTP).match.seq == 6


@pytest.mark.parametrize("writer", [None, "window"])
def test_only_its_table_adds_to_a_match_that_is_on_one(writer):
    with opened_store() as store:
        stored = store.create(HEADER)
        with pytest.raises(Refusal, match="stale"):
            store.append(stored, EVENTS[:1], HTTP, table=writer)
        assert store.result(stored.id)["seq"] == 0


def test_an_entry_for_an_outdated_copy_is_stale_and_no_fault_of_the_disk():
    with opened_store() as store:
        stored = store.create(HEADER)
        store.append(stored, EVENTS[:1], HTTP)
        with pytest.raises(Refusal, match="stale"):
            store.append(stored, EVENTS[:1], HTTP)


def test_each_table_has_its_own_match():
    with opened_store() as store:
        first = store.create(HEADER)
        second = store.create(HEADER, "window")
        with pytest.raises(Refusal, match="on_another_table"):
            store.make_current(first, "window")
        assert (store.current_id(), store.current_id("window")) == (first.id, second.id)


def test_the_stored_result_is_the_replays_at_every_step():
    with opened_store() as store:
        stored = store.create(HEADER)
        for event in EVENTS:
            stored = store.append(stored, [event], HTTP)
            assert store.result(stored.id) == stored.match.result(seq=stored.match.seq)


def test_a_read_does_not_wait_for_a_write():
    with opened_store() as store, ThreadPoolExecutor(1) as elsewhere:
        stored = store.create(HEADER)
        with store.database.transaction() as connection:
            connection.execute("DELETE FROM tables")
            assert elsewhere.submit(store.current_id).result(PATIENCE_S) == stored.id
