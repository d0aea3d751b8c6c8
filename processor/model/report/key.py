"""The key of a report workbook: a hidden sheet that gives the words it shows for each code.

A code is a key of the language files, such as `sheet.games` or `status.counted`. These names are
part of the stored format, and belong to no language.
"""

KEY_SHEET = "codes"
KEY_HEADERS = ("report_code", "shown_as")
LANGUAGE_ENTRY = "language"  # This entry's words are the code of the workbook's language.

# An entry is a code and its words. A reason for K may have other words in each rating type.
KeyEntry = tuple[str, str]
