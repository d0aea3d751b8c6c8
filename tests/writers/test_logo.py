"""Any picture serves as a logo, and nothing but its pixels goes out."""

import io
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from processor.model.locations import Location
from processor.model.problems import Refusal
from processor.writers.logo import convert_logo
from tests.support.publishing import change_setting
from tests.support.running import run_cli, write_file
from tests.web.site_client import Site

RED = (255, 0, 0, 255)
BLUE = (0, 0, 255, 255)
CAMERA = "Invented Phone 9"


def saved(picture, picture_format, **options):
    file = io.BytesIO()
    picture.save(file, picture_format, **options)
    return file.getvalue()


def plain(colour="red", mode="RGB"):
    return Image.new("RGB", (64, 64), colour).convert(mode)


def convert(content):
    return Image.open(io.BytesIO(convert_logo(io.BytesIO(content), Location("logo"))))


def is_near(pixel, colour):
    return all(abs(found - wanted) <= 4 for found, wanted in zip(pixel, colour, strict=True))


def phone_picture():
    """Returns two frames that lie on their side, red to the left, with the camera and the place."""
    picture = Image.new("RGB", (2000, 1500), "blue")
    picture.paste("red", (0, 0, 1000, 1500))
    details = Image.Exif()
    details[ExifTags.Base.Orientation] = 6
    details[ExifTags.Base.Model] = CAMERA
    details[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (41.0, 2.0, 3.0)}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    options = {"exif": details, "icc_profile": profile, "comment": CAMERA}
    return saved(picture, "MPO", save_all=True, append_images=[plain()], **options)


def chunk_names(png):
    names = set()
    position = 8
    while position < len(png):
        length, name = struct.unpack_from(">I4s", png, position)
        names.add(name)
        position += length + 12
    return names


def check_is_bare_and_upright(png):
    assert chunk_names(png) == {b"IHDR", b"IDAT", b"IEND"}
    logo = Image.open(io.BytesIO(png))
    assert logo.size == (180, 240)
    assert is_near(logo.getpixel((90, 10)), RED)
    assert is_near(logo.getpixel((90, 230)), BLUE)


@pytest.mark.parametrize(
    ("picture_format", "mode"),
    [
        ("JPEG", "CMYK"),
        ("TIFF", "CMYK"),
        ("TIFF", "RGB"),
        ("PNG", "P"),
        ("GIF", "P"),
        ("WEBP", "RGBA"),
        ("ICO", "RGBA"),
        ("BMP", "RGB"),
    ],
)
def test_each_kind_of_picture_keeps_its_colour(picture_format, mode):
    logo = convert(saved(plain(mode=mode), picture_format))
    assert logo.format == "PNG"
    assert is_near(logo.getpixel((5, 5)), RED)


@pytest.mark.parametrize("picture_format", ["GIF", "PNG", "WEBP", "TIFF"])
def test_an_animation_gives_its_first_frame(picture_format):
    logo = convert(saved(plain(), picture_format, save_all=True, append_images=[plain("blue")]))
    assert logo.n_frames == 1
    assert is_near(logo.getpixel((5, 5)), RED)


@pytest.mark.parametrize(
    ("picture_format", "grey"),
    [("PNG", np.uint16(16448)), ("TIFF", np.uint16(16448)), ("TIFF", np.float32(0.25))],
)
def test_deep_greys_do_not_turn_white(picture_format, grey):
    logo = convert(saved(Image.fromarray(np.full((8, 8), grey)), picture_format))
    assert logo.getpixel((5, 5)) == (64, 64, 64, 255)


def test_transparency_is_kept():
    picture = plain(mode="P")
    logo = convert(saved(picture, "GIF", transparency=picture.getpixel((0, 0))))
    assert logo.getpixel((5, 5))[3] == 0


def test_a_damaged_colour_profile_is_passed_over():
    assert convert(saved(plain(), "PNG", icc_profile=b"damaged")).getpixel((5, 5)) == RED


def png_that_claims(side):
    png = bytearray(saved(plain(), "PNG"))
    struct.pack_into(">II", png, 16, side, side)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    return bytes(png)


@pytest.mark.parametrize(
    ("make_content", "code"),
    [
        (lambda: b"", "not-a-picture"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not-a-picture"),
        (lambda: phone_picture()[:3000], "not-a-picture"),
        (lambda: png_that_claims(11_000), "logo-too-large"),
        (lambda: png_that_claims(60_000), "logo-too-large"),
        (lambda: bytes(51 * 1024 * 1024), "logo-too-large"),
    ],
)
def test_what_cannot_serve_is_refused(make_content, code):
    with pytest.raises(Refusal) as failure:
        convert(make_content())
    assert [problem.code for problem in failure.value.problems] == [code]


@pytest.fixture
def _club():
    write_file("list.csv", "id,name,standard,k\n1,Ak Ece,1800,20")
    run_cli("init", "club", "--list", "2025-12=list.csv")
    Path("club/2026-01").mkdir(exist_ok=True)


def check_public_logos():
    (site_logo,) = Path("club/public/site").glob("logo.*")
    check_is_bare_and_upright(site_logo.read_bytes())
    with zipfile.ZipFile("club/public/ratings-2026-01.xlsx") as workbook:
        check_is_bare_and_upright(workbook.read("xl/media/image1.png"))


@pytest.mark.usefixtures("_club")
@pytest.mark.parametrize("name", ["IMG_0001.JPG", "logo.csv"])
def test_a_phones_picture_may_be_named_in_the_settings(name):
    Path("club", name).write_bytes(phone_picture())
    change_setting("logo", name)
    result = run_cli("publish", "club")
    assert result.exit_code == 0
    assert name not in result.output
    check_public_logos()


@pytest.mark.usefixtures("_club")
def test_a_phones_picture_may_be_chosen_in_the_app():
    Site("club").post("settings", name="Moda", logo=(io.BytesIO(phone_picture()), "photo.webp"))
    check_is_bare_and_upright(Path("club/logo.png").read_bytes())
    assert run_cli("publish", "club").exit_code == 0
    check_public_logos()


@pytest.mark.usefixtures("_club")
def test_a_missing_logo_is_named():
    change_setting("logo", "gone.png")
    result = run_cli("publish", "club")
    assert result.exit_code == 1
    assert "gone.png" in result.output
    assert "logo-unreadable" in result.output
