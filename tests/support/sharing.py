"""Lets many tests begin with the same files, without making them again for each."""

import atexit
import shutil
import tempfile
from contextlib import chdir
from functools import cache, wraps


def made_once(write_files):
    """Decorates a function that writes files into the current folder, and returns nothing.

    It runs once for the same arguments, and every call gets a copy of what it wrote. So it must
    depend on nothing else, such as earlier files or a patch.
    """

    @cache
    def original_folder(*arguments, **options):
        folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        with chdir(folder):
            write_files(*arguments, **options)
        return folder

    @wraps(write_files)
    def copy_files(*arguments, **options):
        shutil.copytree(original_folder(*arguments, **options), ".", dirs_exist_ok=True)

    return copy_files
