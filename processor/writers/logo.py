"""Makes a logo of any picture: a small, upright PNG with nothing in it but its pixels."""

import io
import warnings
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageCms, ImageOps

from processor.model.locations import Location
from processor.model.problems import Refusal, refusal
from processor.resources import setting

_BYTES_PER_MEGABYTE = 1024 * 1024
_PIXELS_PER_MEGAPIXEL = 1_000_000
_WHITE = 255
# A grey picture of more than 8 bits does not say which number is white. These are the usual ones.
_USUAL_WHITES = (1, _WHITE, 65_535)


def read_logo(path: Path) -> bytes:
    """Returns the logo that a file gives, whatever the ending of its name."""
    location = Location(path.name)
    try:
        with path.open("rb") as file:
            return convert_logo(file, location)
    except OSError:
        raise refusal("logo-unreadable", location) from None


def convert_logo(file: IO[bytes], location: Location) -> bytes:
    """Returns a picture as a PNG file, or refuses it. Of several frames, the first is taken."""
    if file.seek(0, io.SEEK_END) > setting("limits", "logo_megabytes") * _BYTES_PER_MEGABYTE:
        raise _too_large(location)
    file.seek(0)
    try:
        # Pillow warns of large pictures, and of damaged details that we do not keep.
        with warnings.catch_warnings(action="ignore"), Image.open(file) as picture:
            megapixels = picture.width * picture.height / _PIXELS_PER_MEGAPIXEL
            if megapixels > setting("limits", "logo_megapixels"):
                raise _too_large(location)
            logo = _make_logo(picture)
    except Refusal:
        raise
    except (Image.DecompressionBombError, MemoryError):
        raise _too_large(location) from None
    except Exception as error:
        # Each of Pillow's readers has errors of its own for a broken file.
        raise refusal("not-a-picture", location) from error
    output = io.BytesIO()
    logo.save(output, "PNG")
    return output.getvalue()


def _too_large(location: Location) -> Refusal:
    return refusal(
        "logo-too-large",
        location,
        megabytes=setting("limits", "logo_megabytes"),
        megapixels=setting("limits", "logo_megapixels"),
    )


def _make_logo(picture: Image.Image) -> Image.Image:
    width = setting("logo", "width")
    height = setting("logo", "height")
    # A JPEG can be read at a fraction of its size, which is many times quicker.
    longer_side = max(width, height)
    picture.draft(None, (longer_side, longer_side))
    picture.load()
    # Damaged details of the camera do not spoil the picture.
    with suppress(Exception):
        ImageOps.exif_transpose(picture, in_place=True)
    logo = _to_screen_colours(picture)
    logo.thumbnail((width, height), Image.Resampling.LANCZOS)
    # A new picture has none of the old one's details, such as where a phone took it.
    return Image.frombytes("RGBA", logo.size, logo.tobytes())


def _to_screen_colours(picture: Image.Image) -> Image.Image:
    """Returns the picture in sRGB, with its transparency."""
    if picture.mode.startswith(("I", "F")):
        return _from_deep_grey(picture)
    logo = picture.convert("RGBA")
    if profile := picture.info.get("icc_profile"):
        source = picture if picture.mode == "CMYK" else logo.convert("RGB")
        screen = ImageCms.createProfile("sRGB")
        # A profile that is damaged, or does not fit the picture, is passed over.
        with suppress(ImageCms.PyCMSError):
            colours = ImageCms.profileToProfile(
                source, io.BytesIO(profile), screen, outputMode="RGB"
            )
            assert colours is not None
            return Image.merge("RGBA", (*colours.split(), logo.getchannel("A")))
    return logo


def _from_deep_grey(picture: Image.Image) -> Image.Image:
    """Scales the greys to 8 bits. Pillow's own conversion makes white of all that is over 255."""
    values = np.nan_to_num(np.asarray(picture, np.float32))
    lightest = float(values.max())
    white = next((white for white in _USUAL_WHITES if lightest <= white), lightest)
    greys = np.rint(values.clip(0) * (_WHITE / white)).astype(np.uint8)
    logo = Image.fromarray(greys).convert("RGBA")
    if "transparency" in picture.info:
        logo.putalpha(Image.fromarray(values != picture.info["transparency"]))
    return logo
