"""Classes with each way that a real package has of giving an instance a member."""

from shop.media import Picture, open_picture, open_thumbnail
from shop.tricks import Aliased, Bag, Explains, Model, Settings, Stubbed
from shop.web import Client, Request, Response, connect
