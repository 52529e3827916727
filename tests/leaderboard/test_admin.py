import io
from random import Random

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import call_command

from leaderboard import changes, links
from leaderboard.models import Match, NameStart, Player, Stat, Tally
from rooms.identity import tokens
from rooms.moderation.models import BlockedWord
from tests.leaderboard.matches import aggregates, board, browser, column, play, player

pytestmark = pytest.mark.django_db
PLAYERS, MATCHES = "/admin/leaderboard/player/", "/admin/leaderboard/match/"


def edit(admin_client, who, **fields):
    return admin_client.post(f"{PLAYERS}{who.pk}/change/", {"name": who.name, **fields})


def test_an_admin_finds_and_renames_a_player(admin_client):
    play({"Rude Name": 2, "Bo": 1})
    found = admin_client.get(PLAYERS, {"q": "nam"}).context["cl"].result_list
    assert list(found) == [player("Rude Name")]
    assert "at most 20" in edit(admin_client, found[0], name="x" * 21).text
    edit(admin_client, found[0], name="Polite")
    assert column("total_score", search="pol") == {"Polite": 2}


def test_a_player_cannot_undo_an_admins_hiding(admin_client):
    play({"Ada": 2, "Bo": 1})
    ada = player("Ada")
    edit(admin_client, ada, banned="on")
    browser("Ada").post(f"/me/{ada.pk}/", {"do": "show"})
    play({"Ada": 2})
    assert column("rank") == {"Bo": 1}
    admin_client.post(PLAYERS, {"action": "show", "_selected_action": [ada.pk]})
    assert column("rank") == {"Ada": 1, "Bo": 2}


def test_an_admin_moves_a_player_by_the_code_that_the_browser_shows(admin_client):
    play({"Ada": 2})
    ada, code = player("Ada"), tokens.digest("new")
    assert code in browser("new").get("/me/").text
    edit(admin_client, ada, move_to=f" {code} ")
    play({"Ada@new": 2})
    assert column("total_score") == {"Ada": 4}
    assert links.player_with(links.secret_of(ada)) is None


def test_the_name_filter_hides_old_and_new_players_until_it_changes(django_capture_on_commit_callbacks):
    play({"Turnip": 4, "Bigturnip@den": 3, "Bo": 1})
    with django_capture_on_commit_callbacks(execute=True):
        word = BlockedWord.objects.create(word="turnip", anywhere=False)
    play({"Mr Turnip": 2, "BigTurnip@den": 1}, "buzzr")
    assert column("rank") == column("rank", game="collector") == {"Bo": 1}
    refusal = browser("Bo").post(f"/me/{player('Bo').pk}/", {"do": "rename", "name": "Turnip"})
    assert "does not allow that name" in refusal.text
    browser("Turnip").post(f"/me/{player('Turnip').pk}/", {"do": "rename", "name": "Swede"})
    assert column("rank") == {"Swede": 1, "Bo": 2}
    with django_capture_on_commit_callbacks(execute=True):
        word.delete()
    assert list(column("rank")) == ["Swede", "BigTurnip", "Mr Turnip", "Bo"]


def test_an_admin_deletes_a_player_and_ranks_follow(admin_client):
    play({"Ada": 2, "Bo": 1})
    admin_client.post(f"{PLAYERS}{player('Ada').pk}/delete/", {"post": "yes"})
    assert column("rank", search="bo") == {"Bo": 1}


def test_stats_follow_a_match_that_is_made_void_and_counted_again(admin_client, client):
    play({"Ada": 2, "Bo": 1})
    without = aggregates()[:2]
    play({"Bo": 50, "Ada": 1, "Cy": 0})
    counted, match = aggregates(), Match.objects.last().pk
    assert list(admin_client.get(MATCHES, {"q": "cy"}).context["cl"].result_list) == [Match.objects.last()]
    assert "Cy" in admin_client.get(f"{MATCHES}{match}/change/").text
    admin_client.post(f"{MATCHES}{match}/change/", {"void": "on"})
    assert aggregates()[:2] == without
    assert client.get(f"/api/matches/{match}/").status_code == 404
    assert client.get(f"/api/players/{player('Cy').pk}/").json()["overall"] is None
    admin_client.post(MATCHES, {"action": "restore", "_selected_action": [match]})
    assert aggregates() == counted


@pytest.mark.parametrize("seed", range(3))
def test_a_rebuild_gives_exactly_what_was_there(seed):
    random = Random(seed)
    people = [f"{name}@{device}" for name in ("Ada", "Bo B", "Cy", "Di") for device in ("a", "b", "c", "bot")]
    for step in range(60):
        scores = {who: random.randrange(-5, 400) for who in random.sample(people, random.randint(1, 6))}
        play(scores, random.choice(["collector", "buzzr", "trainheist"]))
        if someone := Player.objects.order_by("pk")[step % 7 :].first():
            match random.randrange(12):
                case 0 | 1:
                    changes.set_void(random.choice(Match.objects.order_by("pk")), void=random.random() < 0.7)
                case 2 | 3:
                    changes.update([someone.pk], hidden=not someone.hidden)
                case 4:
                    changes.move(someone, tokens.digest(random.choice("abc")))
                case 5:
                    changes.rename(someone, f"New {step}")
                case 6:
                    changes.delete(someone)
    before, top = aggregates(), board(by="rating")
    Stat.objects.filter(game="buzzr").delete()
    Stat.objects.update(total_score=7, rating=1, skill=0)
    Tally.objects.update(players=3)
    NameStart.objects.all().delete()
    call_command("rebuild_stats", stdout=io.StringIO())
    assert (aggregates(), board(by="rating")) == (before, top)


@pytest.mark.parametrize("by_admin", [True, False])
def test_a_deleted_players_name_leaves_the_admins_log(admin_client, by_admin):
    play({"Adaline": 2, "Boris": 1})
    ada = player("Adaline")
    admin_client.post(PLAYERS, {"action": "hide", "_selected_action": [ada.pk, player("Boris").pk]})
    if by_admin:
        admin_client.post(f"{PLAYERS}{ada.pk}/delete/", {"post": "yes"}, follow=True)
    else:
        browser("Adaline").post(f"/me/{ada.pk}/", {"do": "delete"})
    recent_actions = admin_client.get("/admin/").text
    assert ("Adaline" in recent_actions, "Boris" in recent_actions) == (False, True)


def test_staff_who_may_only_look_change_no_player_or_match(client):
    play({"Ada": 2, "Bo": 1})
    user = User.objects.create_user("clerk", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_player", "view_match"]))
    client.force_login(user)
    for page, pk, action in (
        (PLAYERS, player("Ada").pk, "hide"),
        (MATCHES, Match.objects.get().pk, "make_void"),
    ):
        assert client.get(f"{page}{pk}/change/").status_code == 200
        assert client.post(f"{page}{pk}/change/", {"name": "Oops", "void": "on"}).status_code == 403
        client.post(page, {"action": action, "_selected_action": [pk]})
    assert column("rank") == {"Ada": 1, "Bo": 2}
