# For PyInstaller: two programs that share one folder of libraries.
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

data = []
for package in ("processor", "anyascii", "chardet"):
    data += collect_data_files(package)
hidden = []
for package in ("anyascii", "chardet", "rich._unicode_data"):
    hidden += collect_submodules(package)
# pandas would bring these along if they happen to be installed.
unwanted = ["tkinter", "pytest", "setuptools", "pyarrow", "lxml", "matplotlib", "IPython"]

parts = []
for script, name in (("app.py", "Rating Processor"), ("command.py", "rating-processor")):
    analysis = Analysis([script], datas=data, hiddenimports=hidden, excludes=unwanted)
    parts += [EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=name), analysis.binaries, analysis.datas]
COLLECT(*parts, name="rating-processor")
