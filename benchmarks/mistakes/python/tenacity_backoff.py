import logging
from tenacity import before_sleep_log, retry, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_exponential_jitter

calls = []

@retry(
    retry=retry_if_exception_type(ConnectionError),
    stop=stop_after_attempt(5) | stop_after_delay(2),
    wait=wait_exponential_jitter(initial=0.01, max=0.05, jitter=0.01),
    before_sleep=before_sleep_log(logging.getLogger(__name__), logging.INFO),
    reraise=True,
)
def fetch():
    calls.append(1)
    if len(calls) < 3:
        raise ConnectionError("reset")
    return "ok"

assert fetch() == "ok"
assert fetch.statistics["attempt_number"] == 3
