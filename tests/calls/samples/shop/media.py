class Picture:
    def save(self, path: str) -> None:
        pass


def open_picture() -> Picture:
    from shop.formats import Gif

    return Gif()
