"""In each sample, the lines that end in `<-` use the name."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.packages.name_uses import NameFinder
from apiproof.project.project import Project
from apiproof.registry.record import Claim
from apiproof.registry.subjects import subjects
from apiproof.source.code import Code, read_code
from apiproof.source.names import parse_name
from apiproof.source.outlines import outline_of

PYTHON = {
    "yaml.safe_load": """
        import yaml, yaml as y
        from yaml import safe_load as read
        yaml.safe_load(text)  # <-
        list(map(y.safe_load, texts))  # <-
        read(text)  # <-
        "yaml.safe_load(text)"  # yaml.safe_load
        def shadowed(yaml):
            return yaml.safe_load(text)
        """,
    "httpx.Client(proxies=)": """
        import httpx
        httpx.Client(timeout=1)
        httpx.Client(
            proxies={},  # <-
        )
        other(proxies={})
        """,
    "httpx.Client.get": """
        import httpx, os
        from typing import Optional
        class Api:
            def one(self):
                return self.http.get("/")  # <-
            def __init__(self, given: "httpx.Client"):
                self.http = httpx.Client()
                self.given = given
                self.cache = {}
            def two(self):
                self.cache.get("a")
                self.given.get("/")  # <-
        def make():
            return httpx.Client()
        def use(client: Optional[httpx.Client], settings: dict, other: httpx.AsyncClient):
            response = client.get("/")  # <-
            response.json().get("a")
            response.headers.get("a")
            client.headers.get("a")
            settings.get("a") or os.environ.get("a")
            other.get("/")
            httpx.get("/")
            make().get("/")  # <-
            with httpx.Client() as session:
                session.get("/")  # <-
            session = {}
            session.get("a")
        """,
    "httpx.Response.json": """
        import httpx, flask
        async def use(client: httpx.AsyncClient, request):
            response = await client.get("/")
            response.json()  # <-
            request.json()
            flask.request.json
            try:
                [page.json() for page in [1]]
            except httpx.HTTPStatusError as error:
                error.response.json()  # <-
        """,
    "pydantic.BaseModel.dict": """
        from pydantic import BaseModel
        from shop.models import Order
        from .shop import models
        class Own(BaseModel):
            def dict(self): ...
        def use(order: Order, own: Own, plain):
            order.dict()  # <-
            models.Order(id=1).dict()  # <-
            own.dict()
            plain.dict()
        """,
    "requests.exceptions.HTTPError": """
        import requests
        requests.HTTPError  # <-
        """,
}
JAVASCRIPT = {
    "zod.ZodError.errors": """
        import type { ZodError } from 'zod'
        import { type ZodError as Failure, z } from 'zod'
        import { User } from './shop/schemas'
        export const show = (error: ZodError) => error.errors.map((one) => one.message) // <-
        function other(error: { errors: string[] }, form: Record<string, Form>) {
          return error.errors.concat(form.errors)
        }
        interface Props { failure?: Failure<string> | null; form: Form }
        function view({ failure, form }: Props) {
          form.errors
          return failure?.errors // <-
        }
        try { run() } catch (e) {
          if (e instanceof z.ZodError) {
            log(`${e.errors}`) // <-
          }
        }
        try { run() } catch (e) {
          log(e.errors, 'error.errors')
          const { errors } = e as ZodError // <-
        }
        const result = User.safeParse(input)
        if (!result.success) send({ errors: result.error.errors }) // <-
        send({ errors: [] })
        class Form {
          constructor(private readonly last: ZodError, private name: Name) {}
          list(): string[] {
            this.name.errors
            return this.last.errors // <-
          }
        }
        """,
    "zod.z.string": """
        import * as zod from 'zod'
        import z, { string as text } from 'zod'
        import { z as next } from 'zod/v4'
        zod.z.string() // <-
        const shape = { name: z.string(), age: z.number() } // <-
        text() // <-
        z.coerce.string()
        next.string()
        const shadowed = (z) => z.string()
        """,
    "js-yaml.load(schema=)": """
        const yaml = require('js-yaml'), { load } = require('js-yaml')
        yaml.load(text)
        load(text, {
          schema, // <-
        })
        const late = async () => (await import('js-yaml')).default.load(text, { schema: 1 }) // <-
        """,
    "axios.AxiosInstance.get": """
        import axios from 'axios'
        const api = axios.create({ timeout: 1 })
        export async function read(cache) {
          const response = await api.get<User>('/') // <-
          response.headers.get('a')
          return cache.get('a') ?? new Map().get('a')
        }
        """,
    "express.Response.send": """
        import express from 'express'
        const app = express()
        app.get('/', async function (request, response) {
          response.status(200).send('a') // <-
          socket.send('a')
        })
        """,
    "lodash.get": """
        import get from 'lodash/get'
        export default () => cond ? get(a, 'b') : {} // <-
        """,
}
OWN_MODULES = {
    "shop/__init__.py": "",
    "shop/models.py": "import pydantic\nclass Base(pydantic.BaseModel): ...\nclass Order(Base):\n    id: int\n",
    "shop/schemas/index.ts": "export * from './user'\n",
    "shop/schemas/user.ts": "import { z } from 'zod'\nexport const User = z.object({})\n",
}


@pytest.mark.parametrize("name", [*PYTHON, *JAVASCRIPT])
def test_the_lines_that_use_a_name(box, name):
    file, sample = ("app.py", PYTHON[name]) if name in PYTHON else ("app.ts", JAVASCRIPT[name])
    text = textwrap.dedent(sample)
    box.add({**OWN_MODULES, file: text})
    path = str(box.root / file)
    numbers = NameFinder(Project.around(str(box.root))).lines_using([parse_name(name)], path, read_code(path))
    lines = text.split("\n")
    assert [lines[number - 1] for number in numbers] == [line for line in lines if line.endswith("<-")]


@pytest.mark.parametrize(
    ("claim", "names", "expected"),
    [
        ("Client takes proxies=", "httpx.Client httpx.Client(proxies=) httpx.URL", "httpx.Client(proxies=)"),
        ("a Client retries", "httpx.Client.get httpx.URL httpx.Client(transport=)", "httpx.Client httpx.Client.get"),
        ("z.string().email() takes a@b", "zod.z.string zod.ZodString.email zod.ZodString.parse", "zod.ZodString.email"),
        ("it waits for ever", "httpx.Client httpx.Client.timeout httpx.URL", "httpx.Client.timeout httpx.URL"),
    ],
)
def test_a_claim_is_not_about_the_names_that_only_set_the_scene(claim, names, expected):
    assert subjects([Claim(claim, "fail", names=tuple(names.split()))]) == list(map(parse_name, expected.split()))


WORDS = "import export from const class extends function return as new a b 'm' ( ) { } [ ] < > , ; : . = => * ? \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=40))
def test_broken_javascript_is_read_to_the_end(words):
    text = " ".join(words)
    uses = outline_of(Code("typescript", (text,))).uses
    assert all(use.line <= text.count("\n") + 1 for use in uses)
