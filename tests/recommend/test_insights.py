from hearth.learning.intake import record
from hearth.ranking.adaptation import TUNING, Adaptation
from hearth.recommend.insights import insights
from hearth.store import impressions
from hearth.store.impressions import Click, Impression, ShownResult
from hearth.text.urls import page_key
from hearth.visit import Visit, moment

MONDAY = 1_704_067_200  # 1 January 2024
URL = "https://a.example/"


def test_mean_ranks_by_week(profile):
    for day, rank, engine_rank in [(0, 1, 9), (6, 3, 11), (7, 2, 4), (8, None, None), (9, 1, None)]:
        at = moment(MONDAY + 86_400 * day)
        record(profile, [Visit(URL, visited_at=at, rank=rank, engine_rank=engine_rank)])
    found = insights(profile.db, Adaptation(profile.db))
    weeks = [(str(week.start), week.choices, week.hearth, week.engine) for week in found.weeks]
    assert weeks == [("2024-01-01", 2, 2, 10), ("2024-01-08", 1, 2, 4)]
    assert (found.choices, found.hearth, found.engine) == (3, 2, 8)
    assert (found.verdict, found.interval, found.strength) == ("unclear", None, 1)


def test_passing_over_what_hearth_lifted_is_reported_and_can_be_ignored(profile):
    db, adaptation = profile.db, Adaptation(profile.db)
    record(profile, [Visit(URL, query="herons")])
    lifted = [ShownResult(rank, rank + 5, [-2.0, 4.0]) for rank in range(1, 5)]
    passed_over = Impression(["engine", "reading"], [*lifted, ShownResult(5, 1, [0, 0])], chosen=4)
    assert adaptation.multipliers()["reading"] == 1
    for number in range(30):
        impressions.add_click(
            db, page_key(URL), Click(URL, "herons", number, str(number), passed_over)
        )
    found = insights(db, adaptation)
    assert (found.verdict, found.clicks) == ("engine", 30)
    assert "fewer searches out of 100" in found.evidence
    assert adaptation.multipliers()["reading"] == 0
    TUNING.set(db, False)
    assert (adaptation.multipliers(), insights(db, adaptation).strength) == ({}, 1)
    assert insights(db, adaptation).verdict == "engine"
