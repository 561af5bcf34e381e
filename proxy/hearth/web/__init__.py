"""The web app and the JSON API: parse, call, show."""
