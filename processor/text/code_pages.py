"""Which code pages a file that is not Unicode may be in. `config/code_pages.toml` lists them."""

from processor.resources import load_config


def offered_code_pages() -> list[str]:
    return list(load_config("code_pages.toml")["federations"])


def likely_code_pages(federation_code: str, language_code: str) -> tuple[str, ...]:
    """Returns the code page of the federation's country, or else those of the language."""
    config = load_config("code_pages.toml")
    for code_page, federation_codes in config["federations"].items():
        if federation_code.upper() in federation_codes.split():
            return (code_page,)
    by_language = config["languages"]
    return tuple(by_language.get(language_code, by_language["en"]).split())
