import io
import logging
import structlog

stream = io.StringIO()
shared = [structlog.stdlib.add_log_level, structlog.stdlib.add_logger_name]
structlog.configure(
    processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
    logger_factory=structlog.stdlib.LoggerFactory(),
    wrapper_class=structlog.stdlib.BoundLogger,
    cache_logger_on_first_use=True,
)
handler = logging.StreamHandler(stream)
handler.setFormatter(structlog.stdlib.ProcessorFormatter(
    foreign_pre_chain=shared,
    processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, structlog.dev.ConsoleRenderer(colors=False, pad_event=20)],
))
logging.basicConfig(handlers=[handler], level=logging.INFO)
structlog.get_logger("app").info("started", port=8000)
logging.getLogger("legacy").warning("disk low")
assert "port=8000" in stream.getvalue() and "disk low" in stream.getvalue()
