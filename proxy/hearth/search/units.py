"""The units that a query may convert between, as people type them. Pint knows their sizes.

Pint's own parser would read too much as a unit: to it, "pm" is a length and "c" a speed.
"""

from typing import NamedTuple


class Unit(NamedTuple):
    measures: str
    name: str  # Pint's
    symbol: str  # as it is shown


# Pint's name, and then the symbol and other spellings. Each may also be typed with a plural s.
_SPELLINGS = {
    "length": {
        "nanometer": "nm, nanometre",
        "micrometer": "μm, µm, micron, micrometre",
        "millimeter": "mm, millimetre",
        "centimeter": "cm, centimetre",
        "meter": "m, metre",
        "kilometer": "km, kilometre",
        "inch": 'in, inches, "',
        "foot": "ft, feet, '",
        "yard": "yd",
        "mile": "mi",
        "nautical_mile": "nmi",
        "light_year": "ly",
    },
    "area": {
        "meter ** 2": "m², m2, sqm, sq m, square meter, square metre",
        "kilometer ** 2": "km², km2, sq km, square kilometer, square kilometre",
        "foot ** 2": "ft², ft2, sqft, sq ft, square foot, square feet",
        "mile ** 2": "mi², sq mi, square mile",
        "hectare": "ha",
        "acre": "ac",
    },
    "volume": {
        "milliliter": "ml, millilitre, cc",
        "centiliter": "cl, centilitre",
        "deciliter": "dl, decilitre",
        "liter": "L, litre",
        "meter ** 3": "m³, m3, cubic meter, cubic metre",
        "foot ** 3": "ft³, ft3, cubic foot, cubic feet",
        "teaspoon": "US tsp, tsp",
        "tablespoon": "US tbsp, tbsp",
        "fluid_ounce": "US fl oz, fl oz",
        "cup": "US cup",
        "pint": "US pt, us pint",
        "quart": "US qt, qt",
        "gallon": "US gal, gal, us gallon",
        "imperial_pint": "UK pt, uk pint",
        "imperial_gallon": "UK gal, uk gallon",
    },
    "mass": {
        "microgram": "μg, µg, mcg",
        "milligram": "mg",
        "gram": "g",
        "kilogram": "kg, kilo",
        "tonne": "t, metric ton",
        "ounce": "oz",
        "pound": "lb",
        "stone": "st",
    },
    "temperature": {
        "degree_Celsius": "°C, c, celsius",
        "degree_Fahrenheit": "°F, f, fahrenheit",
        "kelvin": "K",
    },
    "time": {
        "millisecond": "ms",
        "second": "s, sec",
        "minute": "min",
        "hour": "h, hr",
        "day": "days",
        "week": "weeks",
        "month": "months",
        "year": "years, yr",
    },
    "speed": {
        "meter / second": "m/s",
        "kilometer / hour": "km/h, kmh, kph",
        "mile / hour": "mph, miles per hour",
        "knot": "kn",
    },
    "data": {
        "bit": "bits",
        "byte": "bytes",
        **{f"{prefix}byte": f"{prefix[0].upper()}B" for prefix in ("kilo", "mega", "giga", "tera")},
        **{f"{pre}byte": f"{pre[0].upper()}iB" for pre in ("kibi", "mebi", "gibi", "tebi")},
        "megabit": "Mbit",
        "gigabit": "Gbit",
    },
    "energy": {"joule": "J", "kilojoule": "kJ", "kilocalorie": "kcal", "kilowatt_hour": "kWh"},
    "power": {"watt": "W", "kilowatt": "kW", "horsepower": "hp", "metric_horsepower": "PS"},
    "pressure": {
        "pascal": "Pa",
        "hectopascal": "hPa",
        "kilopascal": "kPa",
        "bar": "bar",
        "atmosphere": "atm",
        "psi": "psi",
        "mmHg": "mmHg",
    },
    "angle": {"degree": "deg", "radian": "rad"},
}

_AS_LISTED = {
    spelling.lower(): Unit(measures, name, spellings.partition(",")[0])
    for measures, units in _SPELLINGS.items()
    for name, spellings in units.items()
    for spelling in (name.replace("_", " "), *spellings.split(", "))
}
_PLURALS = {f"{name}s": unit for name, unit in _AS_LISTED.items() if len(name.strip("°")) > 1}
UNITS = _PLURALS | _AS_LISTED
