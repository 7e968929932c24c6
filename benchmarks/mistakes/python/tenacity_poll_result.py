from tenacity import Retrying, retry_if_result, stop_after_attempt, wait_incrementing

sleeps = []
poller = Retrying(
    retry=retry_if_result(lambda status: status == "pending"),
    stop=stop_after_attempt(4),
    wait=wait_incrementing(start=1, increment=2, max=10),
    sleep=sleeps.append,
    retry_error_callback=lambda state: f"gave up: {state.outcome.result()}",
)
statuses = iter(["pending", "pending", "done"])

assert poller(lambda: next(statuses)) == "done"
assert sleeps == [1, 3]
assert poller.copy(stop=stop_after_attempt(2))(lambda: "pending") == "gave up: pending"
