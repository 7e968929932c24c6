import pendulum

meeting = pendulum.datetime(2024, 3, 30, 9, 0, tz="Europe/Paris")
next_day = meeting.add(days=1)
new_york = next_day.in_timezone("America/New_York")
parsed = pendulum.from_format("31/03/2024 07:00", "DD/MM/YYYY HH:mm", tz="UTC")

assert next_day.is_dst() and next_day.offset_hours == 2
assert meeting.diff(next_day).in_hours() == 23
assert new_york.format("ddd HH:mm") == "Sun 03:00"
assert parsed == next_day
assert parsed.to_iso8601_string() == "2024-03-31T07:00:00Z"
