import pendulum

release = pendulum.datetime(2024, 6, 15, 12)
freeze = release.subtract(weeks=2)
outage = pendulum.duration(days=1, hours=2, minutes=30)
parsed = pendulum.parse("PT90M")

assert freeze.diff_for_humans(release) == "2 weeks before"
assert outage.in_words(locale="en") == "1 day 2 hours 30 minutes"
assert parsed.total_hours() == 1.5
assert release.format("D MMMM YYYY", locale="fr") == "15 juin 2024"
