"""The two spellings of the notation: ASCII (xbar, sigma, ^2) and Unicode (x̄, σ, ²)."""

import re
import unicodedata

GREEK = {"alpha": "α", "beta": "β", "sigma": "σ", "rho": "ρ", "eps": "ε", "tau": "τ", "mu": "μ"}
ACCENTS = {"bar": "\u0304", "hat": "\u0302"}
# These take one value for each row of the data, and print with the subscript i.
ROW_SPELLINGS = {"x", "y", "yhat", "e", "eps", "u", "v"}

_TO_ASCII = str.maketrans(
    {letter: name for name, letter in GREEK.items()}
    | {accent: name for name, accent in ACCENTS.items()}
    | dict.fromkeys("−–—‐‑‒―˗➖", "-")
    | dict.fromkeys("×·⋅∙•∗✕✖", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | {"\u0305": "bar", "∑": "Σ", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "∂": "d", "≈": "="}
)


def pretty(spelling: str) -> str:
    """xbar → x̄, yhat0 → ŷ₀, rho_lo → ρ_lo, R2 → R²."""
    text = re.sub("|".join(GREEK), lambda match: GREEK[match[0]], spelling)
    text = re.sub("(?<=[xyu])(bar|hat)", lambda match: ACCENTS[match[0]], text)
    text = re.sub("0$", "₀", text).replace("R2", "R²").replace("r_s", "rₛ")
    return unicodedata.normalize("NFC", text) + "ᵢ" * (spelling in ROW_SPELLINGS)


def visible(text: str) -> str:
    """Without control codes, or the invisible characters that come along with pasted text."""
    if text.isprintable():
        return text
    spaced = re.sub(r"\s", " ", text)
    return "".join(char for char in spaced if unicodedata.category(char)[0] != "C")


def plain(text: str) -> str:
    """Respell typed or printed mathematics in ASCII. Only Σ and √ are left for the grammar."""
    if text.isascii():
        return visible(text)
    text = re.sub(r"(?<=\d)\s*([¼-¾⅐-⅞])|([¼-¾⅐-⅞])", _fraction, visible(text))
    text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^\g<0>", text.replace("R²", "R2").replace("rₛ", "r_s"))
    return unicodedata.normalize("NFKD", text).translate(_TO_ASCII)


def _fraction(match: re.Match[str]) -> str:
    """Left to Unicode's own rules, 1½ would become 11/2."""
    return f" {unicodedata.numeric(match[1])}" if match[1] else f"({match[2]})"


def two_readings(numeral: str) -> str:
    """For 1,234, whose comma could mark decimals or thousands, "1.234 or 1234". Else nothing."""
    if not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", numeral):
        return ""
    return f"{numeral.replace(',', '.')} or {numeral.replace(',', '')}"
