"""The numbers of list items and notes, in the formats that Word names."""

SAMPLE_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
"""HTML and OpenDocument name a style by its first numeral."""

_ROMAN = {
    1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix",
    5: "v", 4: "iv", 1: "i",
}  # fmt: skip
_ALPHABETS = {"Letter": "abcdefghijklmnopqrstuvwxyz", "chicago": "*†‡§"}
_LARGEST_SPELLED = 3999


def numeral(number: int, style: str) -> str:
    """Write `number` in a style such as "upperRoman". A style that is not known gives digits."""
    system = style.removeprefix("lower").removeprefix("upper")
    if style == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if system == "Roman":
        written = _roman(number)
    elif system in _ALPHABETS:
        # After "z" come "aa" and "bb".
        rounds, place = divmod(number - 1, len(_ALPHABETS[system]))
        written = _ALPHABETS[system][place] * (rounds + 1)
    elif system == "ordinal":
        ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        written = f"{number}{ending}"
    else:
        written = f"{number:02}" if system == "decimalZero" else str(number)
    return written.upper() if style.startswith("upper") else written


def _roman(number: int) -> str:
    written = ""
    for worth, letters in _ROMAN.items():
        times, number = divmod(number, worth)
        written += letters * times
    return written
