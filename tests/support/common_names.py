"""Invents a large federation whose names are as unevenly shared as Turkish ones are."""

import random

_GIVEN_NAMES = """
    Mehmet Mustafa Ali Ahmet Zeynep Elif Yusuf Ömer Emir Ayşe Hüseyin Hasan İbrahim Fatma Murat Efe
    Eymen Defne Can Deniz Ege Arda Kerem Mert Emre Burak Çınar Yiğit Berat Ecrin Nehir Özge Özgür
    Alican Alper Aylin Ayaz Melis Meryem Metin Kaan Işıl İpek Şevval Uğur Su Ada Doruk Barış Cem"""
_SURNAMES = """
    Yılmaz Kaya Demir Şahin Çelik Yıldız Yıldırım Öztürk Aydın Özdemir Arslan Doğan Kılıç Aslan
    Çetin Kara Koç Kurt Özkan Şimşek Polat Özcan Korkmaz Çakır Erdoğan Yavuz Can Acar Şen Aktaş
    Güler Yalçın Güneş Bozkurt Bulut Keskin Ünal Turan Gül Özer Işık Kaplan Avcı Sarı Tekin Öz Ak"""
_STEMS = "ak al ay baş boz can dağ demir er gök gün kara kaya koç öz sarı taş tek türk yıl"
_ENDINGS = ["", "", "oğlu", "er", "lı", "soy", "men", "cı"]
_CLUB_COUNT = 2000
_COMMON_SURNAME_SHARE = 0.3
_SECOND_NAME_SHARE = 0.3
_FIRST_ID = 34_500_000


def _common_name(rng, names):
    """The first of the names is about four times as likely as the last."""
    return rng.choices(names, [1 / (place + 15) for place in range(len(names))])[0]


def _rare_name(rng):
    return "".join([*rng.choices(_STEMS.split(), k=2), rng.choice(_ENDINGS)]).capitalize()


def invent_members(count):
    """Returns each member's ID, name and club. One in sixteen is called Mehmet."""
    rng = random.Random(count)
    given_names = _GIVEN_NAMES.split()
    surnames = _SURNAMES.split()
    clubs = [f"{_rare_name(rng)} Satranç Spor Kulübü" for _ in range(_CLUB_COUNT)]
    members = []
    for number in range(count):
        is_common = rng.random() < _COMMON_SURNAME_SHARE
        surname = _common_name(rng, surnames) if is_common else _rare_name(rng)
        name = f"{surname}, {_common_name(rng, given_names)}"
        if rng.random() < _SECOND_NAME_SHARE:
            name += f" {_common_name(rng, given_names)}"
        members.append((str(_FIRST_ID + 7 * number), name, rng.choice(clubs)))
    return members
