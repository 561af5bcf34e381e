"""Filing a whole site under one topic.

The site's topic replaces the classifier's, but never unseals a page.
"""

import time

from hearth.store import Database, corrections, history, site_topics
from hearth.store.site_topics import SiteTopic
from hearth.topics import DOUBTFUL, Policy


def with_site_topic(policy: Policy, site_topic: str | None, topic: str | None) -> str | None:
    """Where a page goes that the classifier has filed under `topic`."""
    return topic if policy.names_sealed(topic) else site_topic or topic


def set_site_topic(
    db: Database, policy: Policy, site: str, topic: str | None, at: float | None = None
) -> None:
    """File a site, or with None stop doing so. Pages that the user moved stay where they are."""
    with db.change():
        pages = [page for page in corrections.of_site(db, site) if page.chosen is None]
        hosts = {page.site for page in pages}
        before = site_topics.topics_of(db, hosts)
        if topic is None:
            site_topics.remove(db, site)
        else:
            site_topics.write(db, SiteTopic(site, topic, time.time() if at is None else at))
        after = site_topics.topics_of(db, hosts)

        moved, released = [], []
        for page in pages:
            old, new = before.get(page.site), after.get(page.site)
            is_sealed = policy.names_sealed(page.topic)
            if old == new or (is_sealed and page.topic != old):
                continue
            if new and (policy.names_sealed(new) or not is_sealed):
                moved.append(page._replace(topic=new, proposed=None))
            else:  # hidden as doubtful until the classifier has checked it again
                released.append(page._replace(topic=DOUBTFUL, proposed=None))
        corrections.write(db, moved + released)
        history.queue(db, [page.page_id for page in released])
