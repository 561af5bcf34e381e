"""Circle files as other people would sign them."""

from hearth.recommend.circles.file import Circle, SharedOpinion, sign
from hearth.visit import moment


def circle_file(ratings, name="Field club", key=1, issued=1_700_000_000):
    """`ratings` gives each site a rating, or a rating and a note."""
    opinions = [
        SharedOpinion(site, None, *(said if isinstance(said, tuple) else [said]))
        for site, said in ratings.items()
    ]
    return sign(Circle(name, moment(issued), opinions), bytes([key]) * 32)
