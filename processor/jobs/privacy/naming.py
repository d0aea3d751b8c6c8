"""Renames an event for the public, or lets a name go out as it is."""

from collections.abc import Iterable

from processor.archive.privacy.public_names import read_public_names, save_public_names
from processor.jobs.federation.federation import Federation
from processor.jobs.privacy.audit import NAME_FOUND
from processor.jobs.privacy.secrets import Secrets
from processor.jobs.public.folder import build_public_files
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.problems import Refusal, refusal
from processor.model.report.privacy import PublicEvent, PublicName
from processor.resources import setting
from processor.text.language import Language
from processor.text.names.folding import folded_words
from processor.text.names.mentions import mentioned_words
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock


def rename_for_public(federation: Federation, name: str, period: Month | None, public: str) -> None:
    """Gives the events of this name another, on one list or on all. A blank takes that back."""
    public = " ".join(public.split())
    longest = setting("privacy", "longest_public_name")
    if len(public) > longest:
        raise refusal("public-name-too-long", limit=longest)
    _replace_entry(federation, PublicName(name, public, period))


def allow_in_public(federation: Federation, name: str, period: Month | None, public: str) -> None:
    """Lets `public` go out for `name`, though it holds words of those who are hidden today."""
    report_path = federation.folder.report_path(max(federation.folder.published_months()))
    secrets = Secrets(federation.fresh_copy(), open_report(report_path, federation.options))
    hidden_players = secrets.privacy_settings(Language(federation.options.lang)).hidden_players
    hidden_names = {hidden_name for names in hidden_players.values() for hidden_name in names}
    # An earlier list may have spelt a name in another way.
    hidden_names.update(_hidden_names_in_question(federation, name))
    words = {word for hidden_name in hidden_names for word in mentioned_words(public, hidden_name)}
    _replace_entry(federation, PublicName(name, public, period, tuple(sorted(words))))


def _hidden_names_in_question(federation: Federation, name: str) -> list[str]:
    try:
        events = build_public_files(federation).events
    except Refusal as failure:
        return [p.details["value"] for p in failure.problems if p.code == NAME_FOUND]
    return [hidden for event in events if event.name == name for hidden in event.hidden_names]


def _replace_entry(federation: Federation, new_entry: PublicName) -> None:
    path = federation.folder.public_names_path
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        entries = [
            entry
            for entry in read_public_names(path)
            if (entry.name, entry.period) != (new_entry.name, new_entry.period)
        ]
        save_public_names(path, [*entries, new_entry] if new_entry.public else entries)


def period_of_entry(event: PublicEvent) -> Month | None:
    """Returns the list that an event's public name is for, or None if it is for every list."""
    return Month.parse(event.period) if event.is_unnamed else None


def name_event(
    federation: Federation, typed_name: str, period: Month | None, public: str | None
) -> None:
    """Renames the event that the officer means. Without `public`, its name is allowed to stand."""
    if not federation.folder.published_months():
        raise refusal("no-such-public-name", name=typed_name, names=[])
    if public == "" and _forget_name(federation, typed_name, period):
        return
    try:
        events = build_public_files(federation).events
    except Refusal as failure:
        texts = [p.details["text"] for p in failure.problems if p.code == NAME_FOUND]
        if typed_name not in texts:
            raise
        if public is None:
            allow_in_public(federation, typed_name, None, typed_name)
        else:
            rename_for_public(federation, typed_name, None, public)
        return
    event = _find_event(events, typed_name, period)
    if public is None:
        public = event.public_name or event.name
        allow_in_public(federation, event.name, period_of_entry(event), public)
    else:
        rename_for_public(federation, event.name, period_of_entry(event), public)


def _forget_name(federation: Federation, name: str, period: Month | None) -> bool:
    """Drops the one entry for this name, whose event may be gone. Says whether there was one."""
    entries = [
        entry
        for entry in read_public_names(federation.folder.public_names_path)
        if entry.name == name and period in (None, entry.period)
    ]
    if len(entries) != 1:
        return False
    rename_for_public(federation, name, entries[0].period, "")
    return True


def _find_event(
    events: Iterable[PublicEvent], typed_name: str, period: Month | None
) -> PublicEvent:
    """Finds an event by its own name or its public one, however its letters were typed."""
    events = [event for event in events if not period or event.period == str(period)]
    words = folded_words(typed_name)
    matches = (
        [event for event in events if event.name == typed_name]
        or [event for event in events if folded_words(event.name) == words]
        or [event for event in events if words and folded_words(event.public_name) == words]
    )
    if not matches:
        names = list(dict.fromkeys(event.name for event in reversed(events)))
        raise refusal("no-such-public-name", name=typed_name, names=names)
    if len({(event.name, period_of_entry(event)) for event in matches}) > 1:
        months = [event.period for event in matches]
        raise refusal("public-name-on-several-lists", name=typed_name, months=months)
    return matches[0]
