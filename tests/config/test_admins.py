import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.models import User

from config import first_admin

PASSWORD = "a-long-lantern-42"
FORM = {"username": "root", "password1": PASSWORD, "password2": PASSWORD}
LOGIN = {"username": "root", "password": PASSWORD}
HERE = {"HTTP_HOST": "localhost:8000"}
ELSEWHERE = {
    "the Wi-Fi": HERE | {"REMOTE_ADDR": "192.168.1.30"},
    "a proxy": HERE | {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
    "a tunnel": {"HTTP_HOST": "play.example.org"},
}

pytestmark = pytest.mark.django_db


def test_the_link_creates_the_admin_once(client):
    link = first_admin.link()
    assert client.get("/first-admin/a-guess/", **HERE).status_code == 404
    assert (
        b"too common"
        in client.post(link, FORM | {"password1": "password", "password2": "password"}, **HERE).content
    )
    assert client.post(link, FORM, follow=True, **HERE).redirect_chain == [("/admin/", 302)]
    assert User.objects.get().is_superuser
    assert first_admin.link() is None
    assert client.post(link, FORM | {"username": "second"}, **HERE).status_code == 404


@pytest.mark.parametrize("route", ELSEWHERE.values(), ids=ELSEWHERE)
def test_the_link_works_only_from_the_machine_itself(client, route):
    assert client.post(first_admin.link(), FORM, **route).status_code == 403
    assert not User.objects.exists()


@pytest.mark.parametrize("phone", ELSEWHERE.values(), ids=ELSEWHERE)
def test_no_form_takes_an_admins_password_over_plain_http_from_another_machine(client, rf, phone):
    User.objects.create_superuser(**LOGIN)
    assert client.get("/admin/login/", **phone).status_code == 403
    assert client.post("/admin/login/", LOGIN, **phone).status_code == 403
    assert authenticate(rf.post("/", **phone), **LOGIN) is None
    assert client.post("/admin/login/", LOGIN, secure=True, **phone).status_code == 302


def test_guessing_a_password_is_stopped_without_locking_its_owner_out_elsewhere(client):
    User.objects.create_superuser(**LOGIN)
    guesser = {"secure": True, "REMOTE_ADDR": "198.51.100.7"}
    for _ in range(5):
        client.post("/admin/login/", LOGIN | {"password": "wrong"}, **guesser)
    assert client.post("/admin/login/", LOGIN, **guesser).status_code == 429
    assert client.post("/admin/login/", LOGIN).status_code == 302


def test_guesses_from_one_ipv6_network_count_together(client):
    User.objects.create_superuser(**LOGIN)
    for n in range(5):
        client.post("/admin/login/", LOGIN | {"password": "wrong"}, secure=True, REMOTE_ADDR=f"2001:db8::{n}")
    assert client.post("/admin/login/", LOGIN, secure=True, REMOTE_ADDR="2001:db8::99").status_code == 429
    assert client.post("/admin/login/", LOGIN, secure=True, REMOTE_ADDR="2001:db8:1::1").status_code == 302
