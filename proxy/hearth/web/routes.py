"""Every route, and who may use it. The guards refuse any handler that is not listed here.

A row names the least role that a device needs. It proves who it is with its bearer token, unless
the row accepts something else too. When in doubt, a new route is `FULL`.

The files under /static are public. While the profile is locked, only unlock.py answers.
"""

from hearth.store.pairings import Role
from hearth.web import pages, results, thumbnails
from hearth.web.api import (
    access,
    bangs,
    circles,
    data,
    demo,
    extension,
    forgetting,
    imports,
    interests,
    learning,
    privacy,
    recommend,
    rules,
    search,
    settings,
    system,
)
from hearth.web.routing import Also, Route

PUBLIC = None  # for anyone, so the reply holds nothing personal
SEARCH = Role.SEARCH  # shows nothing of the history, and teaches Hearth nothing
LEARN = Role.LEARN  # what searching and browsing need; a lost phone may be the caller
FULL = Role.FULL  # lists, exports or erases the profile, or changes settings

ROUTES = (
    # Pages and searching
    Route("GET", "/", pages.start, PUBLIC),
    Route("GET", f"/{{name:{'|'.join(pages.SHELLS)}}}", pages.shell, PUBLIC),
    Route("GET", "/opensearch.xml", pages.opensearch, PUBLIC),
    Route("GET", "/away", pages.away, PUBLIC),
    Route("GET", "/worker.js", pages.service_worker, PUBLIC),
    Route("GET", "/search", results.search, SEARCH, Also.BASIC | Also.PAGE_COOKIE),
    Route("POST", "/search", results.search, SEARCH, Also.BASIC),
    Route("GET", "/config", results.describe, SEARCH, Also.BASIC),
    Route("GET", "/thumbnail", thumbnails.thumbnail, SEARCH, Also.IMAGE_COOKIE),
    Route("GET", "/api/suggest", search.suggest, LEARN),
    Route("GET", "/api/heat", search.heat, LEARN),
    Route("POST", "/api/rerank", search.rerank, LEARN),
    # Devices
    Route("GET", "/healthz", access.health, PUBLIC),
    Route("POST", "/api/pair", access.pair, PUBLIC),
    Route("POST", "/api/hello", access.prove_identity, PUBLIC, Also.DEVICE_ID),
    Route("POST", "/api/session", access.renew_session, SEARCH),
    Route("POST", "/api/session/code", access.share_session, SEARCH),
    Route("DELETE", "/api/session", access.end_session, SEARCH),
    Route("POST", "/api/pairings", access.new_code, FULL),
    Route("GET", "/api/pairings", access.list_devices, FULL),
    Route("PATCH", "/api/pairings/{id}", access.change_device, FULL),
    Route("DELETE", "/api/pairings/{id}", access.revoke, FULL),
    Route("POST", "/api/tokens", access.new_token, FULL),
    # Learning
    Route("GET", "/api/status", learning.status, LEARN),
    Route("POST", "/api/visits", learning.add_visits, LEARN),
    Route("POST", "/api/clicks", learning.add_click, LEARN),
    Route("POST", "/api/searches", learning.add_search, LEARN),
    Route("PUT", "/api/pause", learning.pause, LEARN),
    Route("POST", "/api/classify", learning.classify, LEARN),
    Route("GET", "/api/extension/{browser}.zip", extension.download, LEARN),
    Route("GET", "/api/extension/rules", extension.rules, LEARN),
    Route("POST", "/api/extension/removals", extension.removed_from_history, LEARN),
    # Importing
    Route("GET", "/api/browsers", imports.browsers, FULL),
    Route("PUT", "/api/following/{id}", imports.follow_browser, FULL),
    Route("DELETE", "/api/following/{id}", imports.unfollow_browser, FULL),
    Route("GET", "/api/import", imports.import_progress, FULL),
    Route("POST", "/api/import", imports.start_import, FULL),
    Route("DELETE", "/api/import", imports.stop_import, FULL),
    Route("DELETE", "/api/forgotten", imports.lift_forgetting, FULL),
    Route("POST", "/api/uploads", imports.begin_upload, FULL),
    Route("PUT", "/api/uploads/{id}", imports.add_piece, FULL),
    # Interests
    Route("GET", "/api/interests", interests.interests, FULL),
    Route("GET", "/api/interests/pages", interests.topic_pages, FULL),
    Route("GET", "/api/interests/unfiled", interests.unfiled_pages, FULL),
    Route("GET", "/api/interests/groups", interests.groups, FULL),
    Route("GET", "/api/interests/groups/{id}", interests.group_pages, FULL),
    Route("POST", "/api/interests/move", interests.move, FULL),
    # Rules and bangs
    Route("GET", "/api/sites/{site}", rules.get_site, LEARN),
    Route("PUT", "/api/sites/{site}", rules.put_site, LEARN),
    Route("GET", "/api/opinions", rules.get_opinion, LEARN),
    Route("PUT", "/api/opinions", rules.put_opinion, LEARN),
    Route("GET", "/api/rules", rules.all_rules, FULL),
    Route("POST", "/api/phrases", rules.add_phrase, LEARN),
    Route("DELETE", "/api/phrases", rules.delete_phrase, LEARN),
    Route("POST", "/api/rules/lists", rules.import_list, FULL),
    Route("DELETE", "/api/rules/lists/{id}", rules.delete_list, FULL),
    Route("POST", "/api/rules/subscriptions", rules.subscribe, FULL),
    Route("POST", "/api/rules/subscriptions/refresh", rules.refresh, FULL),
    Route("GET", "/api/bangs", bangs.list_bangs, FULL),
    Route("PUT", "/api/bangs", bangs.put_bang, FULL),
    Route("DELETE", "/api/bangs", bangs.delete_bang, FULL),
    Route("PUT", "/api/bangs/imported", bangs.import_bangs, FULL),
    # Recommendations and circles
    Route("GET", "/api/related", recommend.related, LEARN),
    Route("GET", "/api/similar", recommend.similar, LEARN),
    Route("GET", "/api/discover", recommend.discover, FULL),
    Route("GET", "/api/dismissals", recommend.dismissed, FULL),
    Route("POST", "/api/dismissals", recommend.dismiss, LEARN),
    Route("DELETE", "/api/dismissals", recommend.restore, LEARN),
    Route("POST", "/api/images", recommend.judge_image, LEARN),
    Route("GET", "/api/insights", recommend.insights, FULL),
    Route("PUT", "/api/insights", recommend.set_tuning, FULL),
    Route("GET", "/api/circles", circles.followed, FULL),
    Route("POST", "/api/circles", circles.follow_url, FULL),
    Route("POST", "/api/circles/file", circles.follow_file, FULL),
    Route("GET", "/api/circles/{circle}", circles.opinions, FULL),
    Route("PUT", "/api/circles/{circle}", circles.set_trust, FULL),
    Route("DELETE", "/api/circles/{circle}", circles.unfollow, FULL),
    Route("GET", "/api/share", circles.offers, FULL),
    Route("PUT", "/api/share/withheld", circles.set_withheld, FULL),
    Route("POST", "/api/share/preview", circles.preview, FULL),
    Route("POST", "/api/share", circles.publish, FULL),
    # Privacy
    Route("GET", "/api/topics", privacy.topics, FULL),
    Route("PUT", "/api/topics/{topic:.+}", privacy.mark_topic, FULL),
    Route("GET", "/api/ledger", privacy.engines, FULL),
    Route("GET", "/api/ledger/last", privacy.last_told, FULL),
    Route("GET", "/api/ledger/statement", privacy.statement, FULL),
    Route("GET", "/api/ledger/preview", privacy.preview, FULL),
    Route("POST", "/api/ledger/reset", privacy.reset, FULL),
    Route("DELETE", "/api/ledger/requests", privacy.empty_request_log, FULL),
    # The user's data
    Route("GET", "/api/data", forgetting.overview, FULL),
    Route("POST", "/api/forget", forgetting.forget_target, FULL),
    Route("POST", "/api/forget/preview", forgetting.preview, FULL),
    Route("PUT", "/api/retention", forgetting.set_retention, FULL),
    Route("GET", "/api/export", data.download_export, FULL),
    Route("POST", "/api/backup", data.download_backup, FULL),
    # Settings and set-up
    Route("GET", "/api/settings", settings.read_settings, FULL),
    Route("PATCH", "/api/settings", settings.change_settings, FULL),
    Route("GET", "/api/engines", settings.engine_kinds, FULL),
    Route("POST", "/api/engines", settings.add, FULL),
    Route("POST", "/api/engines/test", settings.try_engine, FULL),
    Route("PUT", "/api/engines/{kind}/key", settings.put_key, FULL),
    Route("DELETE", "/api/engines/{kind}/key", settings.remove_key, FULL),
    Route("GET", "/api/skiplist", settings.skip_list, FULL),
    Route("PUT", "/api/skiplist/{site}", settings.add_skipped, LEARN),
    Route("DELETE", "/api/skiplist/{site}", settings.remove_skipped, FULL),
    Route("GET", "/api/setup", system.setup, FULL),
    Route("POST", "/api/doctor", system.examine, FULL),
    Route("GET", "/api/service", system.service_status, FULL),
    Route("PUT", "/api/service", system.install_service, FULL),
    Route("DELETE", "/api/service", system.uninstall_service, FULL),
    Route("POST", "/api/demo", demo.open_demo, FULL),
    Route("PUT", "/api/demo", demo.switch_reader, FULL),
)
