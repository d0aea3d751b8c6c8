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

names_by_script = {"app": "Rating Processor", "command": "rating-processor"}
# One analysis serves both programs, since it takes most of the build's time.
scripts = [f"{script}.py" for script in names_by_script]
analysis = Analysis(scripts, datas=data, hiddenimports=hidden, excludes=unwanted)
modules = PYZ(analysis.pure)
programs = []
for script, name in names_by_script.items():
    other_scripts = names_by_script.keys() - {script}
    # PyInstaller's own start-up scripts are among these.
    entries = [entry for entry in analysis.scripts if entry[0] not in other_scripts]
    programs.append(EXE(modules, entries, exclude_binaries=True, name=name))
COLLECT(*programs, analysis.binaries, analysis.datas, name="rating-processor")
