import pytest

from circle_files import circle_file
from hearth.engines import Query, Result
from hearth.recommend.circles.file import Circle, SharedOpinion, sign
from hearth.recommend.circles.following import follow, set_trust
from hearth.recommend.remarks import Remark, circle_ratings, remarks_on
from hearth.search.request import SearchRequest
from hearth.visit import moment

RESULTS = [Result(f"https://site{n}.example/routes", f"Hiking routes, part {n}") for n in range(10)]


@pytest.fixture
def hits(hearth):
    request = SearchRequest(Query("walking maps"))
    return lambda: hearth.personaliser.rerank(request, RESULTS, hearth.visibility())


def test_a_circle_moves_results_by_trust(profile, hits):
    def rank(site):
        return next(hit.rank for hit in hits() if hit.site == site)

    follow(profile.db, circle_file({"site7.example": (5, "Good contours"), "site2.example": 1}), 1)
    trusted = rank("site7.example")
    assert rank("site2.example") > 3
    assert hits()[trusted - 1].circles == [Remark("Field club", None, 5, "Good contours")]
    set_trust(profile.db, "field club", 0.3)
    assert trusted < rank("site7.example") < 8
    set_trust(profile.db, "field club", 0)
    assert [(hit.result, hit.circles) for hit in hits()] == [(result, []) for result in RESULTS]


def test_the_most_specific_opinion_counts(profile):
    opinions = [
        SharedOpinion("maps.example", None, 5),
        SharedOpinion("maps.example", "https://maps.example/old", 1),
        SharedOpinion("github.io", None, 5),
    ]
    follow(profile.db, sign(Circle("Club", moment(1e9), opinions), bytes(32)), 0.5)
    urls = ["http://www.maps.example/old", "https://uk.maps.example/", "https://ada.github.io/"]
    assert circle_ratings(profile.db, [Result(url, "") for url in urls]) == [-0.5, 0.5, 0]


def test_sealed_notes_and_names_stay_hidden(profile, hits):
    said = {"site1.example": (5, "Got me through my divorce"), "site2.example": 4}
    follow(profile.db, circle_file(said, "Cancer survivors"))
    remarks = [remark for hit in hits() for remark in hit.circles]
    assert remarks == [Remark("a circle that you follow", None, 4, "")]


def test_results_that_nobody_rated_need_no_model(profile):
    follow(profile.db, circle_file({"elsewhere.example": 5}))
    assert remarks_on(profile.db, RESULTS, visibility=None) == [[]] * len(RESULTS)
