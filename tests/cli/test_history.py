from driving import run_hearth, serve
from hearth.visit import Visit, moment
from privacy.world import learn

LATE_IN_LONDON = moment(1_781_566_200)  # 15 June 2026, 23:30 UTC


def test_dates_are_local_and_a_server_gives_the_same_answer(hearth, folders):
    text = "Simmer the red lentils with carrots."
    learn(hearth, [Visit("https://cook.example/soup", "Lentil soup recipe", text, LATE_IN_LONDON)])

    def printed():
        return run_hearth("history", "lentil soup -bacon", env={"TZ": "JST-9"}).stdout

    alone = printed()
    assert (
        alone.split() == f"2026-06-16 Lentil soup recipe https://cook.example/soup {text}".split()
    )
    with serve(folders):
        assert printed() == alone
