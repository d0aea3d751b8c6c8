"""Writes `sample_data/`, which holds three months of an invented Turkish federation.

    python -m tests.make_samples

Everything comes from one seeded generator, so adding or moving a call of `rng` changes the rest.
"""

import random
import shutil
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from tests.support import layouts
from tests.support.layouts import Player, save_file
from tests.support.reference import (
    RATING_FLOOR,
    TYPES,
    Event,
    Game,
    ListEntry,
    ReferenceFederation,
    ReferenceTrackRecord,
    k_for,
    month_index,
)

SAMPLES_FOLDER = Path(__file__).parent.parent / "sample_data"
MEN_NAMES = """
    Ahmet Ali Alp Arda Barış Berk Burak Can Cem Çağan Doruk Efe Emir Emre Eren Gökhan Hakan İlker
    İsmail Kaan Kerem Mehmet Mert Murat Oğuz Onur Ömer Özgür Selim Serkan Sinan Şafak Tolga Ufuk
    Umut Yiğit"""
WOMEN_NAMES = """
    Aslı Ayşe Bilge Ceren Çiğdem Derya Ebru Ece Elif Esra Gül Irmak İpek Melis Nehir Özge Pınar
    Selin Şule Zeynep"""
SURNAMES = """
    Akgül Aksoy Altın Arıkan Aydın Bakır Başaran Bozkurt Candan Coşkun Çakır Çelik Çınar Dağlı
    Demir Doğan Duman Ekinci Erdem Ergün Göktaş Güler Güneş Ilgaz Işık İnan İpekçi Kalkan Karadaş
    Kaya Keskin Kılıç Koç Korkmaz Kurt Oral Öncü Özdemir Öztürk Polat Sarı Sezer Soylu Şahin Şen
    Şimşek Taş Tekin Toprak Tunç Uçar Uysal Ünal Üstün Yavuz Yıldız Yücel Zengin"""
OPENING_YEAR = 2025
OPENING_MONTH = month_index(OPENING_YEAR, 12)
MINIMUM_RATINGS_BY_TITLE = {"GM": 2500, "IM": 2400, "FM": 2300}
UNRATED = (0, 0, 0)
ORDINARY_PLAYER_COUNT = 300
INACTIVE_PLAYER_COUNT = 15
FORFEIT_RATE = 0.02

rng = random.Random(2026)
players_by_id = {}
# A player's true strength decides their results, whatever their rating is.
strengths_by_id = {}
# The reference rates each month, so that the next month's files show the right ratings.
federation = ReferenceFederation(birth_years={})


class Tournament(NamedTuple):
    """An event with its players, as the functions in `layouts` take them."""

    event: Event
    players: list[Player]


@dataclass
class Cast:
    """The players' IDs. `sample_data/README.md` says which rule each featured player shows."""

    active: list[str]
    inactive: list[str]
    star: str
    veteran: str
    slipping: str
    busy_junior: str
    k_set_by_hand: str
    newcomer: str
    prodigy: str
    beginner: str
    struggler: str

    def sample(self, count):
        return rng.sample(self.active, count)

    def sample_rated(self, lowest, highest, count):
        """Draws active players whose opening standard rating is within the limits."""
        opening_list = federation.lists["standard"][OPENING_MONTH]
        candidates = [
            player_id
            for player_id in self.active
            if player_id in opening_list and lowest <= opening_list[player_id].rating <= highest
        ]
        return rng.sample(candidates, count)


# The players


def title_for(rating):
    titles = [title for title, minimum in MINIMUM_RATINGS_BY_TITLE.items() if rating >= minimum]
    return titles[0] if titles else ""


def add_player(name, birth_year, ratings, sex="M", strength=None, total_games=None, peak=0):
    """Adds a player and returns their ID. `ratings` are standard, rapid and blitz; 0 is unrated."""
    # The step between IDs is arbitrary.
    player_id = str(99_100_001 + 37 * len(players_by_id))
    standard_rating = ratings[0]
    title = title_for(standard_rating)
    players_by_id[player_id] = Player(player_id, name, birth_year=birth_year, sex=sex, title=title)
    strengths_by_id[player_id] = strength or standard_rating or rng.randint(1300, 1700)
    federation.birth_years[player_id] = birth_year
    for rating_type, rating in zip(TYPES, ratings, strict=True):
        if rating:
            add_rating(player_id, rating_type, rating, total_games, peak)
    return player_id


def add_rating(player_id, rating_type, rating, total_games, peak):
    """Puts a player on the opening list, and on the one before it with much the same rating."""
    if not total_games:
        total_games = rng.choice((rng.randint(9, 29), rng.randint(30, 400), rng.randint(30, 400)))
    peak = max(peak, rating + rng.randint(12, 45))
    track_record = ReferenceTrackRecord(total_games, peak, last_game_month=OPENING_MONTH)
    federation.track_records[rating_type][player_id] = track_record

    k = k_for(track_record, federation.birth_years[player_id], OPENING_YEAR)
    earlier_rating = max(RATING_FLOOR, rating + rng.choice((0, 0, rng.randint(-12, 12))))
    federation.lists[rating_type][OPENING_MONTH][player_id] = ListEntry(rating, k)
    federation.lists[rating_type][OPENING_MONTH - 1][player_id] = ListEntry(earlier_rating, k)


def random_ratings(age):
    """Returns standard, rapid and blitz ratings. The young and the old are weaker on the whole."""
    age_factor = min(1, age / 20, 45 / age)
    points_above_floor = abs(rng.gauss(mu=120, sigma=440)) * age_factor
    standard_rating = min(2560, RATING_FLOOR + int(points_above_floor))
    ratings = [standard_rating]
    for _ in ("rapid", "blitz"):
        rating = max(RATING_FLOOR, standard_rating + rng.randint(-70, 70))
        ratings.append(rating if rng.random() < 0.6 else 0)
    return UNRATED if rng.random() < 0.1 else ratings


def add_ordinary_players():
    names = [
        (f"{surname}, {given_name}", sex)
        for surname in SURNAMES.split()
        for sex, given_names in (("M", MEN_NAMES), ("F", WOMEN_NAMES))
        for given_name in given_names.split()
    ]
    player_ids = []
    for name, sex in rng.sample(names, ORDINARY_PLAYER_COUNT):
        birth_year = rng.choice(
            (rng.randint(2007, 2018), rng.randint(1948, 2006), rng.randint(1975, 2006))
        )
        ratings = random_ratings(age=OPENING_YEAR - birth_year)
        player_ids.append(add_player(name, birth_year, ratings, sex))
    return player_ids


def make_cast():
    for rating_type in TYPES:
        federation.lists[rating_type] = {OPENING_MONTH: {}, OPENING_MONTH - 1: {}}
    ordinary_ids = add_ordinary_players()
    cast = Cast(
        active=ordinary_ids[INACTIVE_PLAYER_COUNT:],
        inactive=ordinary_ids[:INACTIVE_PLAYER_COUNT],
        star=add_player("Akıncı, Tuna", 1998, (2688, 2655, 2671), total_games=900),
        veteran=add_player("Soydan, Necati", 1957, (2231, 2190, 0), total_games=1200, peak=2445),
        slipping=add_player("Bulut, Kemal", 1951, (1404, 0, 0), strength=700, total_games=80),
        busy_junior=add_player("Ateş, Rüzgar", 2012, (1815, 1790, 1840), strength=1950),
        k_set_by_hand=add_player("Gezgin, Levent", 1984, (1930, 0, 0), total_games=150),
        newcomer=add_player("Yalın, Defne", 2014, UNRATED, "F", strength=1750),
        prodigy=add_player("Erkmen, Timur", 1993, UNRATED, strength=3300),
        beginner=add_player("Minik, Ada", 2018, UNRATED, "F", strength=200),
        struggler=add_player("Gayret, Poyraz", 2016, UNRATED, strength=200),
    )
    federation.lists["standard"][OPENING_MONTH][cast.k_set_by_hand] = ListEntry(rating=1930, k=30)
    return cast


# The events


def random_result(white, black):
    white_chance = 1 / (1 + 10 ** ((strengths_by_id[black] - strengths_by_id[white]) / 400))
    draw_chance = 0.5 * min(white_chance, 1 - white_chance)
    luck = rng.random()
    if abs(luck - white_chance) < draw_chance / 2:
        return "1/2-1/2"
    return "1-0" if luck < white_chance else "0-1"


def seed_players(player_ids, rating_type, start):
    """Returns the players with the ratings that a pairing program would print, strongest first."""
    month = month_index(start.year, start.month)
    players = []
    for player_id in player_ids:
        entry = federation.entry_or_standard_entry(rating_type, month, player_id)
        players.append(replace(players_by_id[player_id], rating=entry.rating if entry else 0))
    return sorted(players, key=lambda player: (-player.rating, player.name))


class SwissPairer:
    """Pairs and plays the rounds of a rough Swiss tournament."""

    def __init__(self, players):
        self.scores_by_id = {player.id: 0 for player in players}
        self.past_pairs = set()
        self.past_byes = set()
        self.games = []

    def play_round(self, round_number):
        unpaired = sorted(self.scores_by_id, key=lambda player_id: -self.scores_by_id[player_id])
        if len(unpaired) % 2:
            lowest = next(player for player in reversed(unpaired) if player not in self.past_byes)
            unpaired.remove(lowest)
            self._give_bye(round_number, lowest)
        while unpaired:
            leader = unpaired.pop(0)
            opponent = self._choose_opponent(leader, unpaired)
            unpaired.remove(opponent)
            # The leader's colour alternates from board to board, and from round to round.
            boards_left = len(unpaired) // 2
            if (round_number + boards_left) % 2:
                self._play_game(round_number, white=leader, black=opponent)
            else:
                self._play_game(round_number, white=opponent, black=leader)

    def _choose_opponent(self, leader, unpaired):
        """Looks for a new opponent, starting from the middle of the leader's score group."""
        leader_score = self.scores_by_id[leader]
        score_group = [player for player in unpaired if self.scores_by_id[player] == leader_score]
        middle = len(score_group) // 2
        candidates = unpaired[middle:] + unpaired[:middle]
        for candidate in candidates:
            if frozenset((leader, candidate)) not in self.past_pairs:
                return candidate
        return candidates[0]

    def _give_bye(self, round_number, player_id):
        self.past_byes.add(player_id)
        self.scores_by_id[player_id] += 1
        self.games.append(Game(round_number, player_id, None, "1"))

    def _play_game(self, round_number, white, black):
        result = "+/-" if rng.random() < FORFEIT_RATE else random_result(white, black)
        self.past_pairs.add(frozenset((white, black)))
        self.games.append(Game(round_number, white, black, result))
        white_sign, black_sign = layouts.SIGNS_BY_RESULT[result]
        self.scores_by_id[white] += layouts.POINTS_BY_SIGN.get(white_sign, 0)
        self.scores_by_id[black] += layouts.POINTS_BY_SIGN.get(black_sign, 0)


def swiss(name, rating_type, start, player_ids, rounds, end=None):
    players = seed_players(player_ids, rating_type, start)
    pairer = SwissPairer(players)
    for round_number in range(1, rounds + 1):
        pairer.play_round(round_number)
    return Tournament(Event(name, rating_type, start, pairer.games, end), players)


def round_robin(name, rating_type, start, player_ids, legs=1, end=None):
    # The players stand in a circle and face those opposite. All but the first move on each round.
    circle = list(player_ids)
    round_count = legs * (len(circle) - 1)
    games = []
    for round_number in range(1, round_count + 1):
        for pair in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            white, black = pair if round_number % 2 else reversed(pair)
            games.append(Game(round_number, white, black, random_result(white, black)))
        circle.insert(1, circle.pop())
    players = seed_players(player_ids, rating_type, start)
    return Tournament(Event(name, rating_type, start, games, end), players)


def scripted_games(player_id, opponents, results):
    """Returns a player's games with White, one a round, with the results given."""
    return [
        Game(round_number, player_id, opponent, result)
        for round_number, (opponent, result) in enumerate(zip(opponents, results, strict=True), 1)
    ]


def club_event(name, start, games, match=False):
    event = Event(name, "standard", start, games, match=match)
    return Tournament(event, list(players_by_id.values()))


def make_league(cast):
    """Returns a league of one round a week, which runs from December into January."""
    player_ids = cast.sample_rated(1750, 2150, 10)
    league = round_robin("Marmara Kulüpler Ligi", "standard", date(2025, 12, 6), player_ids)
    for game in league.event.games:
        game.day = league.event.start + timedelta(weeks=game.round - 1)
    return league


def league_until(league, last_day):
    """Returns the league as it is reported on a day, with all its games so far."""
    games = [game for game in league.event.games if game.day <= last_day]
    return Tournament(replace(league.event, games=games, end=last_day), league.players)


# The files


def save_excel_csv(path, rows):
    """Saves a CSV file as a Turkish Excel does."""
    save_file(path, rows, separator=";", encoding="utf-8-sig")


def write_opening_list(inactive_ids):
    """Writes December's list in Turkish, with the track records and the unrated players."""
    player_headers = ["ID", "İsim", "Tür", "Elo", "K", "Doğum yılı", "Cinsiyet", "Unvan"]
    header = [*player_headers, "Federasyon", "Toplam oyun", "En yüksek Elo", "Pasif"]
    rows = [["Elo listesi (uydurma örnek)"], ["Dönem", "2025-12"], [], header]
    for rating_type in TYPES:
        type_name = layouts.TURKISH_TYPE_NAMES[rating_type]
        for player_id, player in players_by_id.items():
            rating, k = federation.lists[rating_type][OPENING_MONTH].get(player_id, ("", ""))
            if not rating and rating_type != "standard":
                continue
            # The Turkish letters stand for kadın (woman) and erkek (man).
            sex = "K" if player.sex == "F" else "E"
            row = [player_id, player.name, type_name, rating, k]
            row += [player.birth_year, sex, player.title, player.federation]
            if rating:
                track_record = federation.track_records[rating_type][player_id]
                inactive_cell = "evet" if player_id in inactive_ids else ""
                row += [track_record.total_games, track_record.peak, inactive_cell]
            rows.append(row)
    save_file(SAMPLES_FOLDER / "list-2025-12.xlsx", rows)


def write_earlier_list():
    """Writes November's list, which the event that began in that month needs."""
    rows = [["id", "name", "type", "rating", "k", "period"]]
    for rating_type in TYPES:
        for player_id, (rating, k) in federation.lists[rating_type][OPENING_MONTH - 1].items():
            name = players_by_id[player_id].name
            rows.append([player_id, name, rating_type, rating, k, "2025-11"])
    save_file(SAMPLES_FOLDER / "list-2025-11.csv", rows, encoding="utf-8-sig")


def write_january(cast, league, club_games):
    """Writes the files for January's list, and returns the events that it rates."""
    featured_ids = [cast.star, cast.veteran, cast.slipping, cast.k_set_by_hand, cast.beginner]
    winter_open = swiss(
        "Kapadokya Kış Açık",
        "standard",
        date(2025, 12, 13),
        cast.sample(62) + featured_ids,
        rounds=7,
        end=date(2025, 12, 19),
    )
    masters = round_robin(
        "Boğaziçi Ustalar",
        "standard",
        date(2025, 12, 2),
        [*cast.sample_rated(2150, 2600, 7), cast.prodigy],
        end=date(2025, 12, 8),
    )
    autumn_cup = swiss(
        "Ege Sonbahar Kupası",
        "standard",
        date(2025, 11, 28),
        cast.sample(30),
        rounds=5,
        end=date(2025, 12, 1),
    )
    rapid = swiss(
        "Ankara Hızlı Şampiyonası",
        "rapid",
        date(2025, 12, 21),
        [*cast.sample(46), cast.star],
        rounds=7,
    )
    quad = round_robin(
        "Çanakkale Hızlı Dörtlü", "rapid", date(2025, 12, 7), cast.sample_rated(1500, 1900, 4)
    )
    blitz_night = round_robin(
        "Moda Yıldırım Gecesi",
        "blitz",
        date(2025, 12, 26),
        [*cast.sample_rated(1600, 2100, 9), cast.busy_junior],
        legs=2,
    )
    blitz_open = swiss(
        "Yılbaşı Yıldırım Açık", "blitz", date(2025, 12, 28), cast.sample(36), rounds=9
    )
    club_nights = club_event("Kadıköy Kulüp Akşamları", date(2025, 12, 9), club_games)

    folder = SAMPLES_FOLDER / "2026-01"
    event_number = 9000001
    crosstable = layouts.chess_results(
        *winter_open, by_final_rank=True, turkish=True, event_number=event_number
    )
    save_file(folder / "kapadokya.xlsx", crosstable)
    save_file(
        folder / "kapadokya-baslangic.xlsx", layouts.starting_rank(*winter_open, event_number)
    )
    save_file(folder / "bogazici.xlsx", layouts.round_robin(*masters))
    save_file(folder / "ege.trf", layouts.trf(*autumn_cup))
    save_excel_csv(folder / "ankara-hizli.csv", layouts.chess_results(*rapid, turkish=True))
    save_file(folder / "canakkale.csv", layouts.round_robin(*quad))
    save_file(folder / "moda-yildirim.xlsx", layouts.round_robin(*blitz_night))
    save_file(
        folder / "yilbasi-yildirim.xlsx", layouts.chess_results(*blitz_open, by_final_rank=True)
    )
    save_excel_csv(folder / "kadikoy.csv", layouts.game_list(*club_nights, turkish=True))
    save_file(folder / "marmara-ligi.xlsx", layouts.game_list(*league))

    standard_tournaments = [league, winter_open, masters, autumn_cup, club_nights]
    fast_tournaments = [rapid, quad, blitz_night, blitz_open]
    return [tournament.event for tournament in standard_tournaments + fast_tournaments]


def write_february(cast, league, club_games):
    """Writes the files for February's list, and returns the events that it rates."""
    mountain_open = swiss(
        "Uludağ Açık",
        "standard",
        date(2026, 1, 10),
        [*cast.sample(58), cast.prodigy, cast.beginner],
        rounds=7,
        end=date(2026, 1, 16),
    )
    year_end_cup = swiss(
        "Trakya Yıl Sonu Kupası",
        "standard",
        date(2025, 12, 30),
        [*cast.sample(22), cast.prodigy, cast.slipping],
        rounds=5,
        end=date(2026, 1, 2),
    )
    rapid = swiss(
        "İzmir Hızlı Açık", "rapid", date(2026, 1, 18), [*cast.sample(40), cast.prodigy], rounds=7
    )
    blitz = swiss("Eskişehir Yıldırım", "blitz", date(2026, 1, 24), cast.sample(28), rounds=9)
    club_nights = club_event("Kadıköy Kulüp Akşamları", date(2026, 1, 6), club_games)
    match_games = scripted_games(cast.struggler, [cast.busy_junior] * 2, ["0-1", "1/2-1/2"])
    match = club_event("Gençlik Maçı", date(2026, 1, 20), match_games, match=True)

    folder = SAMPLES_FOLDER / "2026-02"
    crosstable = layouts.chess_results(*mountain_open, by_final_rank=True, event_number=9000002)
    save_file(folder / "uludag.xlsx", crosstable)
    save_file(folder / "trakya.trf", layouts.trf(*year_end_cup))
    save_file(folder / "izmir-hizli.xlsx", layouts.pairings(*rapid))
    blitz_rows = layouts.crosstable(*blitz, "swiss-manager")
    save_file(folder / "eskisehir-yildirim.csv", blitz_rows, separator=";")
    club_rows = layouts.game_list(*club_nights, turkish=True)
    _, *match_rows = layouts.game_list(*match)
    save_excel_csv(folder / "kadikoy.csv", club_rows + match_rows)
    save_file(folder / "marmara-ligi.xlsx", layouts.game_list(*league))
    decisions = [["Karar", "Turnuva", "Gerekçe"], ["maç", "Gençlik Maçı", "İki oyunluk maç"]]
    save_excel_csv(folder / "kararlar.csv", decisions)

    # The league's file repeats December's games, which are rated already.
    new_league_games = [game for game in league.event.games if game.day.month == 1]
    tournaments = [mountain_open, year_end_cup, rapid, blitz, club_nights, match]
    events = [tournament.event for tournament in tournaments]
    return [replace(league.event, games=new_league_games), *events]


def write_march(cast):
    february_open = swiss(
        "Antalya Şubat Açık",
        "standard",
        date(2026, 2, 7),
        [*cast.sample(70), cast.newcomer, cast.slipping, cast.star],
        rounds=9,
        end=date(2026, 2, 15),
    )
    rapid = round_robin(
        "Karadeniz Hızlı Kupası", "rapid", date(2026, 2, 15), cast.sample_rated(1500, 2200, 8)
    )
    blitz = swiss("Bursa Yıldırım Açık", "blitz", date(2026, 2, 21), cast.sample(32), rounds=9)

    folder = SAMPLES_FOLDER / "2026-03"
    save_file(folder / "antalya.trf", layouts.trf(*february_open))
    save_file(folder / "karadeniz-hizli.xlsx", layouts.round_robin(*rapid))
    save_file(folder / "bursa-yildirim.csv", layouts.chess_results(*blitz, by_final_rank=True))


def delete_old_samples():
    for path in SAMPLES_FOLDER.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix != ".md":
            path.unlink()


def main():
    delete_old_samples()
    cast = make_cast()
    write_opening_list(cast.inactive)
    write_earlier_list()

    weak_ids = cast.sample_rated(1400, 1500, 5)
    middling_ids = cast.sample_rated(1600, 1800, 7)
    league = make_league(cast)

    # The newcomer needs the club nights of both months for a first rating.
    club_games = [
        *scripted_games(cast.newcomer, middling_ids[:3], ["1-0", "0-1", "1/2-1/2"]),
        *scripted_games(cast.struggler, weak_ids, ["1/2-1/2", "0-1", "0-1", "0-1", "0-1"]),
    ]
    events = write_january(cast, league_until(league, date(2025, 12, 27)), club_games)
    federation.rate(OPENING_MONTH + 1, events)

    club_games = scripted_games(cast.newcomer, middling_ids[3:], ["1-0", "1/2-1/2", "0-1", "1-0"])
    events = write_february(cast, league_until(league, date(2026, 1, 24)), club_games)
    federation.rate(OPENING_MONTH + 2, events)

    write_march(cast)


if __name__ == "__main__":
    main()
