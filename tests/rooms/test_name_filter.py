import pytest

from rooms.moderation import name_filter
from rooms.moderation.models import BlockedWord
from tests.rooms.test_joining import reason
from tests.support.waiting import eventually

REAL = (
    "Hassan, Cassandra, Dick, Fanny, Cockburn, Hancock, Scunthorpe, Shitanshu, Yamashita, Nazir, Nazia, "
    "Ana1, Analía, Phuc, Fukuda, Nigel, Kike, Arsenio, Titus, Penistone, Wankel, Van Dyck, Pakiza, "
    "Ana L, Al S, 美咲, Van Dyke, VanDyke, Jan De Cock, Whitler, Fagg"
)


@pytest.mark.parametrize("name", REAL.split(", "))
def test_a_real_name_passes(name):
    assert not name_filter.is_known_offensive(name)


@pytest.mark.parametrize(
    "name",
    [
        "Fuck",
        "xxfuuuckxx",
        "f u c k",
        "S.H.I.T",
        "sh1t",
        "BigShit",
        "ｓｈíｔ",
        "sluts99",
        "Van Dyke Shit",
        "dyke",
    ],
)
def test_an_offensive_name_is_caught_through_the_usual_disguises(name):
    assert name_filter.is_known_offensive(name)


def test_an_admin_can_add_and_remove_words(db, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        BlockedWord.objects.create(word="Дурак")
        BlockedWord.objects.create(word="big turnip")
        BlockedWord.objects.create(word="Fagg")
        BlockedWord.objects.filter(word="nazi").delete()
    assert all(map(name_filter.is_offensive, ["Big Turnip", "bigturnip", "Mr big_turnip", "Fagg"]))
    assert not name_filter.is_offensive("Turnip")
    assert name_filter.is_offensive("ты дурак")
    assert not name_filter.is_offensive("Nazi")


@pytest.mark.parametrize("word", ["1488", "h8", "💩"])
def test_a_word_that_the_filter_cannot_match_is_refused(admin_client, word):
    assert (
        "Spell it in letters" in admin_client.post("/admin/moderation/blockedword/add/", {"word": word}).text
    )


async def test_the_filter_guards_public_rooms_only(server, party):
    public, private = await party(server, "collector", quick=True), await party(server, "collector")
    assert await reason(await public.socket(), "join", name="Shit") == "USERNAME_INVALID"
    assert (await private.player("Shit")).me["name"] == "Shit"


async def test_a_process_that_serves_only_sockets_learns_of_an_edit_made_elsewhere(stage, party, monkeypatch):
    # `bulk_create` sends no signal, and neither does another process.
    await BlockedWord.objects.abulk_create([BlockedWord(word="turnip")])
    monkeypatch.setattr(name_filter._Cache, "fresh_until", 0)
    stage.clock.advance(1000)
    await eventually(lambda: name_filter.is_known_offensive("Turnip"))
    public = await party(stage, "collector", quick=True)
    assert await reason(await public.socket(), "join", name="Turnip") == "USERNAME_INVALID"
