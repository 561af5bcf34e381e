"""With the real multilingual model, which the first run downloads and prepares."""

import shutil

import pytest

from driving import real_model, wait_until
from hearth.net.model import assets_folder
from hearth.ranking.result_encoder import encoder_for
from hearth.topics import DOUBTFUL, Policy, lineage
from hearth.topics.model import ModelLoader
from readers import JAGUAR, listed

HIKING = "Die schönsten Wanderwege im Schwarzwald für Familien mit Kindern"


@pytest.fixture(scope="module")
def multilingual():
    return real_model(multilingual=True)


@pytest.mark.parametrize(
    ("title", "branch"),
    [
        ("Ich habe seit Tagen starke Schmerzen im Rücken", "Health"),
        ("Как лечить простуду в домашних условиях", "Health"),
        ("Les horaires de la messe dans votre paroisse", "Religion"),
        ("Comment préparer une tarte aux pommes avec une pâte maison", "Food"),
        ("サッカー日本代表がワールドカップで勝利した", "Sports"),
    ],
)
def test_titles_are_filed_by_their_meaning(multilingual, title, branch):
    assert lineage(multilingual.classifier.file_page(title, "", "").topic)[0] == branch


def test_a_language_that_neither_model_reads_stays_doubtful(multilingual):
    tamil = "தமிழ்நாட்டின் சிறந்த சுற்றுலா இடங்கள்"
    assert multilingual.classifier.file_page(tamil, "", "").topic == DOUBTFUL


def test_english_is_encoded_as_before(multilingual, model):
    text = "Snow leopards of the Himalaya"
    assert (multilingual.encoder.encode_one(text) == model.encoder.encode_one(text)).all()
    assert multilingual.version != model.version


def test_a_query_is_nearest_to_its_translation(multilingual):
    english = multilingual.encoder.encode(["buy a chair", "repair a bicycle", "feed a cat"])
    german = multilingual.encoder.encode(
        ["stuhl kaufen", "ein fahrrad reparieren", "katze füttern"]
    )
    assert (german @ english.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_pages_are_not_offered_merely_for_being_in_the_querys_language(multilingual, server):
    server.api("PATCH", "/api/settings", {"changes": {"ranking.multilingual": True}})
    wait_until(lambda: server.hearth.models.current().is_multilingual)
    titles = {
        "garten": "Tomaten ausgeizen: So geht es richtig - Mein schöner Garten",
        "backen": "Omas Apfelkuchen mit Streuseln vom Blech | Chefkoch",
    }
    server.learn([{"url": f"https://{site}.example/a", "title": titles[site]} for site in titles])
    heat = server.api("GET", "/api/heat", q="tomaten pflanzen")["sites"]
    assert [one["site"] for one in heat] == ["garten.example"]
    assert server.urls("tomaten pflanzen", categories="history") == ["https://garten.example/a"]


def test_a_harmless_query_is_not_sealed(multilingual, taxonomy):
    policy = Policy(taxonomy, {})
    assert not policy.is_sealed(multilingual.topic_of_query("stuhl kaufen", policy))
    assert policy.is_sealed(multilingual.topic_of_query("blut im stuhl", policy))


def test_a_running_server_follows_the_setting(multilingual, server):
    def filed():
        return list(server.hearth.profile.pages_by_topic())

    server.learn([{"url": "https://wandern.example/1", "title": HIKING}])
    assert filed() == [DOUBTFUL]
    assert server.api("GET", "/api/languages")["unread_pages"] == 1

    server.api("PATCH", "/api/settings", {"changes": {"ranking.multilingual": True}})
    wait_until(lambda: filed() != [DOUBTFUL])
    assert server.api("GET", "/api/languages")["ready"]
    assert "wandern.example" in str(server.search("wanderweg mit dem kind")["history"])
    assert "wandern.example" in str(server.search("family hiking trails", categories="history"))

    server.api("PATCH", "/api/settings", {"changes": {"ranking.multilingual": False}})
    wait_until(lambda: filed() == [DOUBTFUL])


def test_a_damaged_file_is_not_used(multilingual, profile, tmp_path, monkeypatch):
    copy = shutil.copytree(assets_folder(), tmp_path / "hearth", ignore=lambda *_: ["lock"])
    monkeypatch.setenv("HF_ASSETS_CACHE", str(copy.parent))
    profile.config.update({"ranking.multilingual": True})
    assert ModelLoader(profile.config).current().is_multilingual

    with next(copy.glob("multilingual-*/graph.onnx")).open("r+b") as file:
        file.seek(9_000_000)
        file.write(b"damage")
    assert not ModelLoader(profile.config).current().is_multilingual
    assert ModelLoader(profile.config).fetch().is_multilingual


def test_english_goes_on_when_the_download_fails(profile, model, tmp_path, monkeypatch):
    profile.config.update({"ranking.multilingual": True})
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    models = ModelLoader(profile.config)
    assert models.current() is model
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert models.fetch() is model
    assert "HF_HUB_OFFLINE" in models.languages_problem and models.problem is None


def test_results_are_compared_by_meaning_only_in_a_language_that_a_model_reads(model, multilingual):
    german = listed(
        "garten.example/|Tomaten pflanzen|So ziehen Sie Tomaten auf dem Balkon und im Garten groß.",
        "koch.example/|Tomatensuppe|Ein einfaches Rezept für eine Suppe aus frischen Tomaten.",
    )
    assert encoder_for(model, JAGUAR).variant == "with vectors"
    assert encoder_for(multilingual, JAGUAR).variant == "with vectors"
    assert encoder_for(multilingual, german).variant == "other languages"
    assert encoder_for(model, german) is None
