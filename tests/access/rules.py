"""Who may open each URL. One that is not named here fails the walk."""

# From the widest to the narrowest. Each also lets in everyone below it.
ANYONE = "anyone"
LOGGED_IN = "any login"
VIEWER = "anyone, or for a private league its members"
STAFF = "any host of the league"
VENUE = "a host of the record's venue"
# The one exception: no host gets in, but the manager of any region does.
REGIONAL = "a manager of any region"
REGION = "a manager of the record's region"
MANAGER = "a manager of the league"
OWNER = "the install's owner"
# Outside that order, and for no login at all. Either kind of key is also a VIEWER, but only of the API.
WRITE_KEY = "a key of the league that may write, at the game's venue"
NOBODY = "nobody"
# Apart from the others. A player meets only this, ANYONE and VIEWER, and no staff login meets this.
PLAYER = "a signed-in player"


def model(name, listing, add, record, delete, history=None):
    """The pages that Django makes for a model. `record` is the rule for opening one."""
    history = history or (REGION if record in (VENUE, REGION) else MANAGER)
    pages = {"changelist": listing, "add": add, "change": record, "delete": delete, "history": history}
    return {f"admin:{name}_{page}": rule for page, rule in pages.items()}


def each(rule, prefix, names):
    return {f"{prefix}{name}": rule for name in names.split()}


RULES = {
    **each(ANYONE, "admin:", "login logout"),
    **each(LOGGED_IN, "admin:", "password_change password_change_done"),
    **each(STAFF, "admin:", "index app_list autocomplete jsi18n switch"),
    **each(MANAGER, "admin:", "view_on_site desk_duplicates"),
    # What answers for an address that no other takes.
    **dict.fromkeys(("admin/(?P<url>.*)$", "api/v1/"), NOBODY),
    "accounts:home": LOGGED_IN,
    # The walk holds no token, and so tries a wrong one.
    "accounts:link": NOBODY,
    "site:tv-link": NOBODY,
    "site:dispute-answer": NOBODY,
    **each(NOBODY, "", "accounts:reset accounts:unsubscribe replies:reply replies:calendar"),
    "accounts:forgotten": ANYONE,
    "accounts:email": LOGGED_IN,
    # The league and its people.
    **model("league_apikey", MANAGER, MANAGER, MANAGER, NOBODY),
    "admin:league_apikey_revoke": MANAGER,
    **model("league_auditentry", REGIONAL, NOBODY, MANAGER, NOBODY),
    **model("league_email", MANAGER, NOBODY, MANAGER, NOBODY),
    **each(MANAGER, "admin:league_email_", "test retry"),
    **model("league_invitation", REGIONAL, REGIONAL, MANAGER, MANAGER),
    **model("league_job", STAFF, NOBODY, MANAGER, NOBODY),
    **model("league_league", MANAGER, OWNER, MANAGER, NOBODY),
    **model("league_player", STAFF, STAFF, STAFF, MANAGER),
    **model("league_region", MANAGER, MANAGER, MANAGER, MANAGER),
    **model("league_season", MANAGER, MANAGER, MANAGER, MANAGER),
    **model("league_staff", REGIONAL, OWNER, REGION, REGION, MANAGER),
    **model("league_suspension", STAFF, STAFF, STAFF, MANAGER),
    **model("league_user", OWNER, OWNER, OWNER, NOBODY, OWNER),
    **model("league_venue", STAFF, REGIONAL, VENUE, REGION),
    **each(MANAGER, "admin:league_", "job_retry league_tv_links"),
    **each(REGION, "admin:league_", "staff_password_link venue_merge suspension_lift suspension_review"),
    **each(MANAGER, "admin:league_player_", "duplicates merge unmerge anonymise"),
    **each(OWNER, "admin:", "auth_user_password_change league_league_leave"),
    # Results.
    **model("tournaments_adjustment", REGIONAL, REGIONAL, MANAGER, MANAGER),
    **model("tournaments_award", STAFF, STAFF, VENUE, VENUE),
    **model("tournaments_changerequest", STAFF, NOBODY, VENUE, NOBODY),
    "admin:tournaments_changerequest_ask": STAFF,
    "admin:tournaments_changerequest_approve_results": REGIONAL,
    **model("tournaments_dispute", REGIONAL, NOBODY, REGION, NOBODY),
    **model("tournaments_event", STAFF, STAFF, VENUE, NOBODY),
    **model("tournaments_game", STAFF, STAFF, VENUE, NOBODY),
    **model("tournaments_schedule", STAFF, REGIONAL, VENUE, REGION),
    **each(STAFF, "admin:tournaments_", "event_attendance game_players game_wearers"),
    **each(VENUE, "admin:tournaments_", "event_cancel event_venue_attendance event_report game_result game_status"),
    **model("tournaments_import", STAFF, NOBODY, MANAGER, NOBODY),
    **each(STAFF, "admin:tournaments_import_", "import process_import template"),
    **each(MANAGER, "admin:tournaments_import_", "file undo discard"),
    **each(STAFF, "night:", "home card"),
    **each(ANYONE, "night:", "offline service-worker"),
    # The walk holds no token, and so tries a wrong one.
    "night:tv-link": NOBODY,
    **each(VENUE, "night:", "game check-in players player clock seats hand end log tv"),
    # The rota, statements and host pay.
    "admin:tournaments_event_rota": STAFF,
    **model("league_host", REGIONAL, MANAGER, REGION, MANAGER, MANAGER),
    "admin:league_host_invite": REGION,
    **model("tournaments_venuerate", REGIONAL, REGIONAL, REGION, REGION),
    **model("tournaments_hostrate", MANAGER, MANAGER, MANAGER, MANAGER),
    **each(REGIONAL, "admin:tournaments_statement_", "changelist hosts unpaid print"),
    **each(REGION, "admin:", "tournaments_statement_change league_venue_owner_link"),
    # The walk holds no token, and so tries a wrong one.
    **each(NOBODY, "owner:", "home statement"),
    # Rules, finals and exports.
    **model("points_promotion", MANAGER, MANAGER, MANAGER, MANAGER),
    **each(MANAGER, "admin:points_ruleset_", "changelist edit load review rescore download"),
    "admin:points_ruleset_new_league": OWNER,
    "admin:points_finalperiod_changelist": STAFF,
    **each(VENUE, "admin:points_finalperiod_", "door door_file"),
    **each(MANAGER, "admin:points_finalperiod_", "review change period list_file close reopen credit schedule"),
    **each(MANAGER, "admin:points_", "finalperiod_override finalperiod_undo export_changelist"),
    **each(MANAGER, "admin:points_finalperiod_", "invitations mail_merge"),
    # News.
    **model("tournaments_post", REGIONAL, REGIONAL, REGION, REGION),
    **each(VIEWER, "site:", "news post news-feed"),
    # Prize pools.
    **model("tournaments_poolentry", MANAGER, MANAGER, MANAGER, MANAGER),
    **each(MANAGER, "admin:points_payment_", "changelist period receipts"),
    **each(VIEWER, "", "site:pool api:list_pools api:list_payouts"),
    # A player's own place. The walk holds no token, and so tries a wrong one.
    **each(PLAYER, "site:", "me my-settings my-email my-data my-anonymising sign-out"),
    **each(NOBODY, "site:", "sign-in-link sign-up poster"),
    "site:sign-in": ANYONE,
    "site:night": VIEWER,
    "admin:league_player_sign_in": STAFF,
    **each(MANAGER, "admin:league_player_", "sign_out decline_anonymising"),
    **model("tournaments_poster", STAFF, STAFF, VENUE, REGION),
    **each(MANAGER, "admin:tournaments_signup_", "changelist decide"),
    # The players' site and the API.
    **each(ANYONE, "site:", "front robots login logout"),
    **each(VIEWER, "site:", "chances home rankings rankings-file search player card rivals versus results game final"),
    **each(VIEWER, "site:", "champions venues venue venue-calendar calendar scoring tv embed preview theme icon logo"),
    "site:dispute": VIEWER,
    **each(ANYONE, "api:", "openapi-json start api-root list_leagues"),
    **each(VIEWER, "api:", "get_league list_venues list_standings list_qualifiers list_players get_player"),
    **each(VIEWER, "api:", "list_ledger list_games get_game"),
    "api:post_game": WRITE_KEY,
}
