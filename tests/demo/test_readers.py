from xml.etree import ElementTree

from hearth.config import Config
from hearth.demo.readers import open_demo
from hearth.demo.samples import sample_picture, sample_web
from hearth.engines import Query
from hearth.recommend.insights import insights
from hearth.search.request import SearchRequest


async def test_every_reader_has_every_kind_of_recommendation(model):
    async with open_demo(Config()) as demo:
        for who in demo.cast.readers:
            hearth = demo.hearths[who.id]
            advisor, favourite = hearth.advisor, who.ratings[0].site
            visibility = demo.hearths[who.id].visibility()
            assert any(advisor.related_queries(q, visibility) for q in demo.cast.queries)
            assert advisor.similar_sites(favourite, visibility)
            familiar, surprising = (advisor.discover(s, visibility) for s in (0, 1))
            assert familiar[0] != surprising[0]
            assert {"Liked", "Linked"} <= {find.why[0].split()[0] for find in familiar}
            assert len(insights(hearth.profile.db, hearth.personaliser.adaptation).weeks) >= 4
            ((query, liked),) = who.liked_images.items()
            hits = (await hearth.searcher.search(SearchRequest(Query(query, "images")))).hits
            assert hits[0].result.image == liked
            assert hits[1].why[0].startswith("Like images that you liked")


def test_each_sample_image_is_drawn_and_no_other():
    drawn = [sample_picture(result.thumbnail) for result in sample_web() if result.image]
    assert {ElementTree.fromstring(svg).tag for svg in drawn} == {"{http://www.w3.org/2000/svg}svg"}
    assert sample_picture("https://wildcats.example/jaguar") is None
