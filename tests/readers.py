"""A person who reads and searches, on a real profile with the real encoder."""

from datetime import UTC, datetime, timedelta

from driving import visibility
from hearth.engines import Result
from hearth.learning.intake import record
from hearth.learning.learner import Learner
from hearth.ranking.ranker import Ranker
from hearth.ranking.result_encoder import encoder_for
from hearth.ranking.top_sites import hottest_sites
from hearth.store import filings, opinions
from hearth.store.opinions import Opinion
from hearth.text.urls import page_key
from hearth.topics.model import ModelLoader
from hearth.visit import Visit

WILDLIFE, SPORTS_CARS = "Science/Biology/Wildlife", "Transport/Cars/Sports cars"
JAGUAR = [
    Result(f"https://{site}.example/", title, text)
    for site, title, text in [
        ("dealer", "Jaguar cars for sale", "Used luxury saloons and sports cars at your dealer."),
        ("motoring", "Jaguar F-Type review", "Road test of the V8 sports car: engine, gearbox."),
        ("jaguar", "Jaguar", "Configure your new luxury car and book a test drive."),
        ("team", "Jaguar football tickets", "Tickets for every Jacksonville football game."),
        ("scores", "Jaguar football scores", "The Jacksonville quarterback won the game."),
        ("garage", "Jaguar servicing", "Car repairs, engine parts and servicing by specialists."),
        ("retro", "Atari Jaguar", "The 64-bit video game console and its cartridges."),
        ("zoo", "Jaguar facts", "This big cat is a spotted predator that hunts in the rainforest."),
        ("arcade", "Best Jaguar console games", "Atari video game cartridges worth collecting."),
        ("wild", "Saving the jaguar", "The wild cat is losing its rainforest habitat and prey."),
    ]
]
ENGINE_ORDER = [result.url.split("/")[2].removesuffix(".example") for result in JAGUAR]
CAT_RESULTS = {"zoo", "wild"}
CATS = [
    ("Snow leopard facts", "This big cat is a spotted predator that hunts wild sheep."),
    ("How tigers hunt", "The largest wild cat stalks its prey in forest habitat."),
    ("Ocelots", "A spotted wild cat and predator of the rainforest, losing its habitat."),
]
CARS = [
    ("Porsche 911 review", "Road test of the sports car: engine, gearbox and steering."),
    ("Aston Martin road test", "A luxury V8 sports car with a fine engine."),
]
BREAD = [("Sourdough starter", "Feed it flour and water daily."), ("Rye loaf", "Knead and bake.")]


class Person:
    """Reads, chooses and searches through one long-lived ranker."""

    def __init__(self, profile):
        self.profile, self.models = profile, ModelLoader(profile.config)
        self.ranker = Ranker(profile, self.models)
        self._clock = datetime.now(UTC) - timedelta(days=9)

    def visits(self, url, title, text="", topic=None, **fields):
        self._clock += timedelta(minutes=1)
        record(self.profile, [Visit(url, title, text, self._clock, **fields)])
        if topic:
            filings.move(self.profile.db, page_key(url), topic)

    def waits(self, **span):
        self._clock += timedelta(**span)

    def reads(self, pages, topic=None, site="read"):
        for title, text in pages:
            self.visits(f"https://{site}.example/{title.replace(' ', '-')}", title, text, topic)
        self.learns()

    @property
    def now(self):
        """For a search in the same sitting as the last visit."""
        return self._clock.timestamp() + 30

    def chooses(self, site, query="jaguar"):
        result = JAGUAR[ENGINE_ORDER.index(site)]
        self.visits(result.url, result.title, topic=SPORTS_CARS, query=query)
        self.learns()

    def learns(self):
        Learner(self.profile, self.models, self.ranker).drain()

    def rates(self, site, rating):
        opinions.write(self.profile.db, Opinion("", f"{site}.example", None, rating, "", 0))

    def begins(self, query="jaguar", query_is_sealed=False, **lens):
        return self.ranker.begin(
            query, visibility=visibility(self.profile, query_is_sealed), **lens
        )

    def top_sites(self, query, asked=False):
        return hottest_sites(self.begins(query, asked).context)

    def adds(self, scoring, results, hinted=False):
        scoring.add(results, encoder_for(self.models.current(), results), hinted=hinted)

    def searches(self, results=JAGUAR, multipliers=None, **options):
        scoring = self.begins(**options)
        self.adds(scoring, results)
        return scoring.finish(multipliers)


def sites(ranked):
    return [r.result.url.split("/")[2].removesuffix(".example") for r in ranked]


def listed(*rows):
    """Results from rows of "address|title|snippet"."""
    return [Result(*f"https://{row}".split("|")) for row in rows]


def engine_ranks(ranked):
    return [one.engine_rank for one in ranked]
