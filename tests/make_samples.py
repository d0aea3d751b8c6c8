"""Writes `sample_data/`: three months of an invented Turkish federation.  python -m tests.make_samples"""

import random
import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from tests.support import layouts
from tests.support.layouts import Player, save_file
from tests.support.reference import (
    TYPES,
    Event,
    Game,
    ReferenceFederation,
    ReferenceTrackRecord,
    k_for,
    month_index,
)

FOLDER = Path(__file__).parent.parent / "sample_data"
MEN = """Ahmet Ali Alp Arda Barış Berk Burak Can Cem Çağan Doruk Efe Emir Emre Eren Gökhan Hakan İlker İsmail Kaan Kerem
Mehmet Mert Murat Oğuz Onur Ömer Özgür Selim Serkan Sinan Şafak Tolga Ufuk Umut Yiğit"""
WOMEN = "Aslı Ayşe Bilge Ceren Çiğdem Derya Ebru Ece Elif Esra Gül Irmak İpek Melis Nehir Özge Pınar Selin Şule Zeynep"
FAMILIES = """Akgül Aksoy Altın Arıkan Aydın Bakır Başaran Bozkurt Candan Coşkun Çakır Çelik Çınar Dağlı Demir Doğan
Duman Ekinci Erdem Ergün Göktaş Güler Güneş Ilgaz Işık İnan İpekçi Kalkan Karadaş Kaya Keskin Kılıç Koç Korkmaz Kurt
Oral Öncü Özdemir Öztürk Polat Sarı Sezer Soylu Şahin Şen Şimşek Taş Tekin Toprak Tunç Uçar Uysal Ünal Üstün Yavuz
Yıldız Yücel Zengin"""
OPENING = month_index(2025, 12)
rng = random.Random(2026)
players, strength, made = {}, {}, ReferenceFederation({})


def enrol(name, born, ratings, sex="M", plays_like=None, games=None, peak=0):
    """`ratings` are standard, rapid and blitz; 0 is unrated."""
    own = str(99_100_001 + 37 * len(players))
    title = next(
        (t for t, least in (("GM", 2500), ("IM", 2400), ("FM", 2300)) if ratings[0] >= least), ""
    )
    players[own] = Player(own, name, 0, born, sex, title)
    strength[own], made.born[own] = plays_like or ratings[0] or rng.randint(1300, 1700), born
    for kind, rating in zip(TYPES, ratings, strict=True):
        lists = (
            made.lists[kind].setdefault(OPENING, {}),
            made.lists[kind].setdefault(OPENING - 1, {}),
        )
        if rating:
            total = games or rng.choice(
                (rng.randint(9, 29), rng.randint(30, 400), rng.randint(30, 400))
            )
            facts = made.facts[kind][own] = ReferenceTrackRecord(
                total, max(peak, rating + rng.randint(12, 45)), OPENING
            )
            lists[0][own] = (rating, k_for(facts, born, 2025))
            lists[1][own] = (
                max(1400, rating + rng.choice((0, 0, rng.randint(-12, 12)))),
                lists[0][own][1],
            )
    return own


def crowd(count):
    names = [
        (f"{f}, {g}", sex)
        for f in FAMILIES.split()
        for sex, own in (("M", MEN), ("F", WOMEN))
        for g in own.split()
    ]
    for name, sex in rng.sample(names, count):
        born = rng.choice(
            (rng.randint(2007, 2018), rng.randint(1948, 2006), rng.randint(1975, 2006))
        )
        rating = min(
            2560,
            1400 + int(abs(rng.gauss(120, 440)) * min(1, (2025 - born) / 20, 45 / (2025 - born))),
        )
        others = [max(1400, rating + rng.randint(-70, 70)) * (rng.random() < 0.6) for _ in range(2)]
        yield enrol(name, born, (0, 0, 0) if rng.random() < 0.1 else (rating, *others), sex)


def result(white, black):
    chance = 1 / (1 + 10 ** ((strength[black] - strength[white]) / 400))
    luck, drawn = rng.random(), 0.5 * min(chance, 1 - chance)
    return "1/2-1/2" if abs(luck - chance) < drawn / 2 else "1-0" if luck < chance else "0-1"


def seeded(field, kind, start):
    """With the ratings that a pairing program would print, strongest first."""
    on_list = {own: made.on_list(kind, month_index(start.year, start.month), own) for own in field}
    shown = [
        replace(players[own], rating=listed[0] if listed else 0) for own, listed in on_list.items()
    ]
    return sorted(shown, key=lambda player: (-player.rating, player.name))


def swiss(name, kind, start, days, field, rounds, forfeits=0.02):
    seeds = seeded(field, kind, start)
    score, met, games = {p.id: 0 for p in seeds}, set(), []
    for number in range(1, rounds + 1):
        waiting = sorted(score, key=lambda own: -score[own])
        if len(waiting) % 2:
            rests = next(own for own in reversed(waiting) if own not in met)
            waiting.remove(rests)
            met.add(rests)
            score[rests] += 1
            games.append(Game(number, rests, None, "1"))
        while waiting:
            one = waiting.pop(0)
            half = sum(score[own] == score[one] for own in waiting) // 2
            order = waiting[half:] + waiting[:half]
            other = next((own for own in order if frozenset((one, own)) not in met), order[0])
            waiting.remove(other)
            met.add(frozenset((one, other)))
            white, black = (one, other) if (number + len(waiting) // 2) % 2 else (other, one)
            games.append(
                Game(
                    number, white, black, "+/-" if rng.random() < forfeits else result(white, black)
                )
            )
            for own, sign in zip(
                (white, black), layouts.SIGNS_BY_RESULT[games[-1].result], strict=True
            ):
                score[own] += layouts.POINTS_BY_SIGN.get(sign, 0)
    return Event(name, kind, start, games, start + timedelta(days) if days else None), seeds


def all_play_all(name, kind, start, days, field, legs=1):
    ring, games = list(field), []
    for number in range(1, legs * (len(ring) - 1) + 1):
        for board in range(len(ring) // 2):
            white, black = (ring[board], ring[-1 - board])[:: 1 if number % 2 else -1]
            games.append(Game(number, white, black, result(white, black)))
        ring.insert(1, ring.pop())
    return Event(name, kind, start, games, start + timedelta(days) if days else None), seeded(
        field, kind, start
    )


def opening_lists(idle):
    header = [
        "ID",
        "İsim",
        "Tür",
        "Elo",
        "K",
        "Doğum yılı",
        "Cinsiyet",
        "Unvan",
        "Federasyon",
        "Toplam oyun",
        "En yüksek Elo",
        "Pasif",
    ]
    rows, earlier = [], []
    for kind in TYPES:
        for own, p in players.items():
            (rating, k), facts = made.lists[kind][OPENING].get(own, ("", "")), made.facts[kind][own]
            known = [facts.total_games, facts.peak, "evet" * (own in idle)] if rating else []
            if rating or kind == "standard":
                rows.append(
                    [
                        own,
                        p.name,
                        layouts.TURKISH_TYPE_NAMES[kind],
                        rating,
                        k,
                        p.born,
                        "EK"[p.sex == "F"],
                        p.title,
                        "TUR",
                        *known,
                    ]
                )
            if own in made.lists[kind][OPENING - 1]:
                earlier.append([own, p.name, kind, *made.lists[kind][OPENING - 1][own], "2025-11"])
    save_file(
        FOLDER / "list-2025-12.xlsx",
        [["Elo listesi (uydurma örnek)"], ["Dönem", "2025-12"], [], header, *rows],
    )
    save_file(
        FOLDER / "list-2025-11.csv",
        [["id", "name", "type", "rating", "k", "period"], *earlier],
        encoding="utf-8-sig",
    )


def main():
    for path in FOLDER.iterdir():
        if path.suffix != ".md":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    everyone = list(crowd(300))
    star = enrol("Akıncı, Tuna", 1998, (2688, 2655, 2671), games=900)
    veteran = enrol("Soydan, Necati", 1957, (2231, 2190, 0), games=1200, peak=2445)
    slipping = enrol("Bulut, Kemal", 1951, (1404, 0, 0), plays_like=700, games=80)
    busy = enrol("Ateş, Rüzgar", 2012, (1815, 1790, 1840), plays_like=1950)
    by_hand = enrol("Gezgin, Levent", 1984, (1930, 0, 0), games=150)
    defne = enrol("Yalın, Defne", 2014, (0, 0, 0), "F", plays_like=1750)
    prodigy = enrol("Erkmen, Timur", 1993, (0, 0, 0), plays_like=3300)
    beginner = enrol("Minik, Ada", 2018, (0, 0, 0), "F", plays_like=200)
    trying = enrol("Gayret, Poyraz", 2016, (0, 0, 0), plays_like=200)
    made.lists["standard"][OPENING][by_hand] = (1930, 30)
    idle, active = everyone[:15], everyone[15:]
    opening_lists(idle)

    def rated(low, high, count):
        return rng.sample(
            [
                own
                for own in active
                if low <= made.lists["standard"][OPENING].get(own, (0,))[0] <= high
            ],
            count,
        )

    def anyone(count):
        return rng.sample(active, count)

    def club_night(name, start, opponents, results):
        games = [
            Game(n, own, other, r)
            for own, line in results.items()
            for n, (other, r) in enumerate(zip(opponents[own], line, strict=True), 1)
        ]
        return Event(name, "standard", start, games), list(players.values())

    weak, middling = rated(1400, 1500, 5), rated(1600, 1800, 7)
    league, teams = all_play_all(
        "Marmara Kulüpler Ligi", "standard", date(2025, 12, 6), 56, rated(1750, 2150, 10)
    )
    for game in league.games:
        game.day = league.start + timedelta(7 * (game.round - 1))
    december = replace(
        league,
        games=[game for game in league.games if game.day.month == 12],
        end=date(2025, 12, 27),
    )
    league.end = date(2026, 1, 24)
    league.games = [game for game in league.games if game.day <= league.end]

    folder = FOLDER / "2026-01"
    open_ = swiss(
        "Kapadokya Kış Açık",
        "standard",
        date(2025, 12, 13),
        6,
        [*anyone(62), star, veteran, slipping, by_hand, beginner],
        7,
    )
    masters = all_play_all(
        "Boğaziçi Ustalar", "standard", date(2025, 12, 2), 6, [*rated(2150, 2600, 7), prodigy]
    )
    late = swiss("Ege Sonbahar Kupası", "standard", date(2025, 11, 28), 3, anyone(30), 5)
    rapid = swiss(
        "Ankara Hızlı Şampiyonası", "rapid", date(2025, 12, 21), 0, [*anyone(46), star], 7
    )
    quad = all_play_all(
        "Çanakkale Hızlı Dörtlü", "rapid", date(2025, 12, 7), 0, rated(1500, 1900, 4)
    )
    blitz = all_play_all(
        "Moda Yıldırım Gecesi",
        "blitz",
        date(2025, 12, 26),
        0,
        [*rated(1600, 2100, 9), busy],
        legs=2,
    )
    blitz_open = swiss("Yılbaşı Yıldırım Açık", "blitz", date(2025, 12, 28), 0, anyone(36), 9)
    lines = {defne: ["1-0", "0-1", "1/2-1/2"], trying: ["1/2-1/2", *["0-1"] * 4]}
    club = club_night(
        "Kadıköy Kulüp Akşamları", date(2025, 12, 9), {defne: middling[:3], trying: weak}, lines
    )
    save_file(
        folder / "kapadokya.xlsx",
        layouts.chess_results(*open_, final=True, turkish=True, reference=9000001),
    )
    save_file(folder / "kapadokya-baslangic.xlsx", layouts.starting_rank(*open_, 9000001))
    save_file(folder / "bogazici.xlsx", layouts.round_robin(*masters))
    save_file(folder / "ege.trf", layouts.trf(*late))
    save_file(
        folder / "ankara-hizli.csv",
        layouts.chess_results(*rapid, turkish=True),
        separator=";",
        encoding="utf-8-sig",
    )
    save_file(folder / "canakkale.csv", layouts.round_robin(*quad))
    save_file(folder / "moda-yildirim.xlsx", layouts.round_robin(*blitz))
    save_file(folder / "yilbasi-yildirim.xlsx", layouts.chess_results(*blitz_open, final=True))
    save_file(
        folder / "kadikoy.csv",
        layouts.game_list(*club, turkish=True),
        separator=";",
        encoding="utf-8-sig",
    )
    save_file(folder / "marmara-ligi.xlsx", layouts.game_list(december, teams))
    made.rate(
        OPENING + 1,
        [
            december,
            *(event for event, _ in (open_, masters, late, rapid, quad, blitz, blitz_open, club)),
        ],
    )

    folder = FOLDER / "2026-02"
    open_ = swiss(
        "Uludağ Açık", "standard", date(2026, 1, 10), 6, [*anyone(58), prodigy, beginner], 7
    )
    late = swiss(
        "Trakya Yıl Sonu Kupası",
        "standard",
        date(2025, 12, 30),
        3,
        [*anyone(22), prodigy, slipping],
        5,
    )
    rapid = swiss("İzmir Hızlı Açık", "rapid", date(2026, 1, 18), 0, [*anyone(40), prodigy], 7)
    blitz = swiss("Eskişehir Yıldırım", "blitz", date(2026, 1, 24), 0, anyone(28), 9)
    club = club_night(
        "Kadıköy Kulüp Akşamları",
        date(2026, 1, 6),
        {defne: middling[3:]},
        {defne: ["1-0", "1/2-1/2", "0-1", "1-0"]},
    )
    match = club_night(
        "Gençlik Maçı", date(2026, 1, 20), {trying: [busy] * 2}, {trying: ["0-1", "1/2-1/2"]}
    )
    match[0].match = True
    save_file(folder / "uludag.xlsx", layouts.chess_results(*open_, final=True, reference=9000002))
    save_file(folder / "trakya.trf", layouts.trf(*late))
    save_file(folder / "izmir-hizli.xlsx", layouts.pairings(*rapid))
    save_file(
        folder / "eskisehir-yildirim.csv",
        layouts.crosstable(*blitz, "swiss-manager"),
        separator=";",
    )
    save_file(
        folder / "kadikoy.csv",
        layouts.game_list(*club, turkish=True) + layouts.game_list(*match)[1:],
        separator=";",
        encoding="utf-8-sig",
    )
    save_file(folder / "marmara-ligi.xlsx", layouts.game_list(league, teams))
    save_file(
        folder / "kararlar.csv",
        [["Karar", "Turnuva", "Gerekçe"], ["maç", "Gençlik Maçı", "İki oyunluk maç"]],
        separator=";",
        encoding="utf-8-sig",
    )
    january = replace(league, games=league.games[len(december.games) :])
    made.rate(
        OPENING + 2, [january, *(event for event, _ in (open_, late, rapid, blitz, club, match))]
    )

    folder = FOLDER / "2026-03"
    open_ = swiss(
        "Antalya Şubat Açık",
        "standard",
        date(2026, 2, 7),
        8,
        [*anyone(70), defne, slipping, star],
        9,
    )
    rapid = all_play_all(
        "Karadeniz Hızlı Kupası", "rapid", date(2026, 2, 15), 0, rated(1500, 2200, 8)
    )
    blitz = swiss("Bursa Yıldırım Açık", "blitz", date(2026, 2, 21), 0, anyone(32), 9)
    save_file(folder / "antalya.trf", layouts.trf(*open_))
    save_file(folder / "karadeniz-hizli.xlsx", layouts.round_robin(*rapid))
    save_file(folder / "bursa-yildirim.csv", layouts.chess_results(*blitz, final=True))


if __name__ == "__main__":
    main()
