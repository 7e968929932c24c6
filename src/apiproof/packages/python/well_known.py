"""Import names of well-known distributions, for packages that are not installed."""

from __future__ import annotations

from apiproof.packages.package import canonical

# import=Distribution. Further distributions that give the same import follow, after commas.
_RENAMED = """
Bio=biopython Crypto=pycryptodome,pycrypto Cryptodome=pycryptodomex IPython=ipython
Levenshtein=Levenshtein,python-Levenshtein MySQLdb=mysqlclient OpenGL=PyOpenGL OpenSSL=pyOpenSSL PIL=Pillow
Xlib=python-xlib _cffi_backend=cffi _pytest=pytest _yaml=PyYAML absl=absl-py airflow=apache-airflow
allauth=django-allauth ansible=ansible,ansible-core apiclient=google-api-python-client argon2=argon2-cffi attr=attrs
attrs=attrs aws_cdk=aws-cdk-lib barcode=python-barcode bs4=beautifulsoup4 bson=pymongo cairo=pycairo can=python-can
cassandra=cassandra-driver community=python-louvain consul=python-consul corsheaders=django-cors-headers
crispy_forms=django-crispy-forms crontab=python-crontab
cv2=opencv-python,opencv-python-headless,opencv-contrib-python,opencv-contrib-python-headless dateutil=python-dateutil
debug_toolbar=django-debug-toolbar decouple=python-decouple discord=discord.py django_filters=django-filter
dns=dnspython docx=python-docx dotenv=python-dotenv elftools=pyelftools engineio=python-engineio environ=django-environ
factory=factory-boy faiss=faiss-cpu,faiss-gpu ffmpeg=ffmpeg-python fitz=PyMuPDF frontmatter=python-frontmatter
gi=PyGObject git=GitPython github=PyGithub gitlab=python-gitlab gnupg=python-gnupg
googleapiclient=google-api-python-client graphql=graphql-core gridfs=pymongo grpc=grpcio
grpc_health=grpcio-health-checking grpc_status=grpcio-status grpc_tools=grpcio-tools haystack=haystack-ai
hydra=hydra-core imblearn=imbalanced-learn jenkins=python-jenkins jose=python-jose jwt=PyJWT kafka=kafka-python
keycloak=python-keycloak ldap=python-ldap magic=python-magic markdown_it=markdown-it-py memcache=python-memcached
mpl_toolkits=matplotlib multipart=python-multipart nacl=PyNaCl nats=nats-py newspaper=newspaper3k nmap=python-nmap
odf=odfpy opensearchpy=opensearch-py osgeo=GDAL paho=paho-mqtt phoenix=arize-phoenix pkg_resources=setuptools
pptx=python-pptx psycopg2=psycopg2,psycopg2-binary pylab=matplotlib pythoncom=pywin32
pythonjsonlogger=python-json-logger pywintypes=pywin32 pywt=PyWavelets pyximport=Cython rapidjson=python-rapidjson
rest_framework=djangorestframework rest_framework_simplejwt=djangorestframework-simplejwt rpds=rpds-py saml2=pysaml2
serial=pyserial shapefile=pyshp skimage=scikit-image sklearn=scikit-learn skopt=scikit-optimize slugify=python-slugify
snappy=python-snappy socketio=python-socketio socks=PySocks speech_recognition=SpeechRecognition
storages=django-storages strawberry=strawberry-graphql talib=TA-Lib telebot=pyTelegramBotAPI
telegram=python-telegram-bot ulid=python-ulid umap=umap-learn usb=pyusb vcr=vcrpy weaviate=weaviate-client
webview=pywebview websocket=websocket-client whisper=openai-whisper win32api=pywin32 win32com=pywin32 win32con=pywin32
win32event=pywin32 win32file=pywin32 win32gui=pywin32 win32process=pywin32 winrm=pywinrm wx=wxPython xdist=pytest-xdist
yaml=PyYAML z3=z3-solver zmq=pyzmq azure.core=azure-core azure.cosmos=azure-cosmos azure.eventhub=azure-eventhub
azure.functions=azure-functions azure.identity=azure-identity azure.servicebus=azure-servicebus
databricks.sdk=databricks-sdk databricks.sql=databricks-sql-connector google.api=googleapis-common-protos
google.api_core=google-api-core google.auth=google-auth google.cloud.client=google-cloud-core
google.cloud.exceptions=google-cloud-core google.cloud.secretmanager=google-cloud-secret-manager
google.oauth2=google-auth google.protobuf=protobuf google.rpc=googleapis-common-protos
google.type=googleapis-common-protos mysql.connector=mysql-connector-python opentelemetry=opentelemetry-api
opentelemetry.exporter.otlp=opentelemetry-exporter-otlp opentelemetry.sdk=opentelemetry-sdk
opentelemetry.semconv=opentelemetry-semantic-conventions snowflake.connector=snowflake-connector-python
snowflake.snowpark=snowflake-snowpark-python vertexai=google-cloud-aiplatform
"""
# A package under one of these is this many words long, and its distribution is those words: azure-storage-blob.
_NAMESPACES = {
    "azure": 3,
    "backports": 2,
    "google": 2,
    "google.cloud": 3,
    "jaraco": 2,
    "opentelemetry.exporter": 3,
    "opentelemetry.instrumentation": 3,
    "repoze": 2,
    "ruamel": 2,
    "sphinxcontrib": 2,
    "zope": 2,
}
# Imported under their own names. A project's folder or wrapper is often named after one: alembic/, redis.py.
_NOT_RENAMED = """
aiofiles aiohttp aiokafka aiosqlite alembic altair anthropic anyio apscheduler arq arrow asgiref asyncpg authlib azure
bcrypt black bokeh boto3 botocore bottle cachetools celery certifi cffi channels chardet chromadb click
clickhouse_connect cloudflare cloudinary cohere colorama confluent_kafka coverage cryptography cython dagster dash dask
datadog datasets ddtrace diffusers django docker docutils dramatiq duckdb elasticsearch eventlet faker falcon fastapi
fastmcp firebase_admin flask folium freezegun fsspec geopandas gevent google gradio graphene graphviz groq gunicorn h5py
httpcore httpx huggingface_hub hvac hypothesis invoke isort jax jinja2 jira jsonschema keras keyring kombu kubernetes
langchain langchain_core langfuse langgraph ldap3 lightgbm lightning litellm litestar llama_index locust loguru lxml
mako markdown markupsafe marshmallow matplotlib mcp minio mistralai mkdocs mlflow mock modal mongoengine moto motor
msgpack mypy neo4j networkx nltk nox numba numpy ollama onnx onnxruntime openai openpyxl optuna orjson packaging pandas
paramiko passlib peewee pendulum pika pinecone pip plaid playwright plotly pluggy polars posthog prefect
prometheus_client psutil psycopg pulumi pyarrow pydantic pydantic_settings pygame pygments pymongo pymysql pyodbc
pyramid pyspark pytest pytz qdrant_client qrcode quart ray razorpay redis regex replicate reportlab requests resend
responses rich rq ruff sanic scipy scrapy seaborn selenium sendgrid sentry_sdk setuptools shapely shopify simplejson six
slack_sdk spacy sphinx sqlalchemy sqlmodel starlette statsd statsmodels streamlit stripe structlog supabase sympy
tabulate temporalio tenacity tensorflow textual tiktoken tokenizers toml tomli tomlkit torch torchvision tornado tox
tqdm transformers trio tweepy twilio twisted typer typing_extensions ujson urllib3 uvicorn uvloop wandb watchdog web3
websockets werkzeug wheel xarray xgboost yfinance
"""
_DISTRIBUTIONS = dict(entry.split("=") for entry in _RENAMED.split())
_SEARCHABLE = _RENAMED.lower().replace("_", "-").replace(".", "-").replace("\n", " ")
_MOST_WORDS = 3  # in any import name above
_HYPHENATED_NAMESPACES = ("azure", "google", "opentelemetry")  # the others keep their dots: zope.event


def look_up(module: str) -> tuple[str, list[str]] | None:
    """The package's import name and its possible distributions, the likeliest first."""
    words = module.split(".")
    for length in range(min(len(words), _MOST_WORDS), 0, -1):
        name = ".".join(words[:length])
        if name in _DISTRIBUTIONS:
            return name, _DISTRIBUTIONS[name].split(",")
        if name in _NAMESPACES:
            member = ".".join(words[: _NAMESPACES[name]])
            return member, _distributions_in_namespace(member)
    top = words[0]
    if top.lower() in _NOT_RENAMED.split():
        return top, [top]
    return None


def other_names(name: str) -> list[str]:
    """Every import and distribution name that the table ties to this one."""
    wanted = canonical(name)
    if not _is_in_table(wanted):
        return []
    names = []
    for entry, searchable_entry in zip(_RENAMED.split(), _SEARCHABLE.split(), strict=True):
        if wanted not in searchable_entry:
            continue
        row = entry.replace("=", ",").split(",")
        if wanted in map(canonical, row):
            names += row
    return names


def _distributions_in_namespace(package: str) -> list[str]:
    unversioned, _, api_version = package.rpartition("_v")
    if api_version[:1].isdigit():  # google.cloud.pubsub_v1
        return _DISTRIBUTIONS.get(unversioned, canonical(unversioned)).split(",")
    if package.partition(".")[0] in _HYPHENATED_NAMESPACES:
        return [canonical(package)]
    return [package]


def _is_in_table(name: str) -> bool:
    """A search of the text, which is much quicker than making every name in the table canonical."""
    spellings = (f" {name}=", f"={name} ", f"={name},", f",{name},", f",{name} ")
    return any(spelling in _SEARCHABLE for spelling in spellings)
