import pendulum

start = pendulum.parse("2024-02-01")
month = pendulum.interval(start, start.end_of("month"))
weekend = (pendulum.SATURDAY, pendulum.SUNDAY)
workdays = [day for day in month.range("days") if day.day_of_week not in weekend]

assert len(workdays) == 21
assert start.next(pendulum.MONDAY).to_date_string() == "2024-02-05"
assert start.last_of("month", pendulum.FRIDAY).day == 23
assert start.add(days=10) in month
