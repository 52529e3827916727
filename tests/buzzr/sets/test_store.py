from django.db import connection
from django.test.utils import CaptureQueriesContext

from buzzr.sets import batches, store
from tests.buzzr.sets.making import numbered, quiz


def test_a_large_set_loads_whole_with_no_cursor_for_a_pooler_to_lose(db):
    content = quiz(*numbered(2 * batches.SIZE + 1))
    stored = store.save(content)
    with CaptureQueriesContext(connection) as queries:
        assert store.load(stored) == content
    assert [query["sql"].split()[0] for query in queries] == ["SELECT", "SELECT"]
