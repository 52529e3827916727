"""No page, admin list, editor save or export makes more queries when there is more to show."""

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bench.pages_seed import seed
from rooms.identity.devices import COOKIE

MOST_QUERIES = 30


def queries_at(scale):
    browser, counts = Client(), {}
    device, session, requests = seed(scale)
    browser.cookies.load({COOKIE: device, settings.SESSION_COOKIE_NAME: session})
    for name, (path, fields) in requests.items():
        with CaptureQueriesContext(connection) as queries:
            response = browser.post(path, fields, follow=True) if fields else browser.get(path)
        assert response.status_code == 200, name
        counts[name] = len(queries)
    return counts


def test_the_number_of_queries_does_not_grow_with_the_data(db):
    usual, larger = queries_at(1), queries_at(10)
    assert {name: (usual[name], count) for name, count in larger.items() if count > usual[name]} == {}
    assert {name: count for name, count in usual.items() if count > MOST_QUERIES} == {}
