# For PyInstaller: two programs that share one folder of libraries.
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

data = collect_data_files("processor") + collect_data_files("anyascii")
hidden = collect_submodules("anyascii") + collect_submodules("rich._unicode_data")
# pandas would bring these along if they happen to be installed.
unwanted = ["tkinter", "pytest", "setuptools", "pyarrow", "lxml", "matplotlib", "IPython"]

parts = []
for script, name in (("app.py", "Rating Processor"), ("command.py", "rating-processor")):
    found = Analysis([script], datas=data, hiddenimports=hidden, excludes=unwanted)
    parts += [EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name=name), found.binaries, found.datas]
COLLECT(*parts, name="rating-processor")
