"""Readers and result lists made of the taxonomy's own phrases, around a few ambiguous words."""

from itertools import cycle, islice

from hearth.engines import Query
from hearth.learning.intake import record
from hearth.privacy.marking import MarkChange, change_mark
from hearth.search.request import SearchRequest
from hearth.topics import Taxonomy
from hearth.visit import Visit, moment

TAXONOMY = Taxonomy.load()
WILDLIFE, BIRDS = "Science/Biology/Wildlife", "Science/Biology/Birds"
CARS, GUITAR = "Transport/Cars/Sports cars", "Music/Making music/Guitar"
OTHERS = [
    *("Food/Drinks/Coffee", "Games/Tabletop/Chess", "Sports/Racket and target/Golf"),
    *("Computing/Programming/Python", "Hobbies/Crafts/Knitting and yarn", "Home/Family/Weddings"),
    *("Hobbies/Collecting/Stamps", "Sports/Team sports/Cricket", "Food/Drinks/Wine"),
]
OPEN = [WILDLIFE, BIRDS, CARS, GUITAR, *OTHERS]
WORDS = ["jaguar", "crane", "delta", "falcon", "orion", "phoenix", "atlas", "vega"]
# None is near a topic of OPEN, so a reader's sense is buried unless a test adds it.
STRANGE = [
    "Money/Personal finance/Insurance",
    "Home/Improvement/Plumbing",
    "Travel/Planning/Hotels",
    "History/Ancient world/Ancient Egypt",
    "Shopping/Beauty/Hair",
]


def phrases(topic, count):
    return islice(cycle(TAXONOMY.topics[topic].examples), count)


def pages(topic, count=4, word=""):
    """With a `word`, each has it in its title."""
    site = f"https://{topic.rpartition('/')[2].replace(' ', '-').lower()}.example"
    name = TAXONOMY.topics[topic].name
    return [
        Visit(f"{site}/{word}{number}", f"{name} {word}", phrase, moment(1_700_000_000 + number))
        for number, phrase in enumerate(phrases(topic, count))
    ]


def listing(topics=STRANGE, each=2):
    """An engine's results."""
    found = [phrase for topic in topics for phrase in phrases(topic, each)]
    return [
        {"url": f"https://result{number}.example/", "title": phrase, "content": ""}
        for number, phrase in enumerate(found)
    ]


def first_page_only(results):
    return lambda query, page: results if page == 1 else []


def learn(hearth, visits):
    record(hearth.profile, visits)
    while hearth.learner.step():
        pass


def ten_interests(word="jaguar"):
    """Wildlife, which is where `word` was read, and nine others."""
    return pages(WILDLIFE, word=word) + [page for topic in OTHERS for page in pages(topic)]


def mark(profile, topic, **fields):
    change_mark(profile, MarkChange(topic=topic, **fields))


def set_threshold(profile, threshold):
    profile.config.update({"privacy.threshold": threshold})


async def search(hearth, text, **options):
    """Returns once the requests are in the log, too."""
    outcome = await hearth.searcher.search(SearchRequest(Query(text), **options))
    await hearth.searcher.close()
    return outcome
