import io
import json
import logging
import structlog

output = io.StringIO()
structlog.configure(
    processors=[
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.EventRenamer("message"),
        structlog.processors.JSONRenderer(sort_keys=True),
    ],
    wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    logger_factory=structlog.WriteLoggerFactory(file=output),
)
log = structlog.get_logger().bind(service="billing")
with structlog.contextvars.bound_contextvars(request_id="r1"):
    log.debug("hidden")
    log.info("charged", amount=12)
record = json.loads(output.getvalue())
assert record["message"] == "charged" and record["request_id"] == "r1"
