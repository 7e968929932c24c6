def draw(picture, width):
    pass


class Picture:
    draw = draw

    def save(self, path: str) -> None:
        pass


class SmallPicture:
    def enlarge(self) -> None:
        pass


def open_thumbnail() -> Picture:
    return SmallPicture()


def open_picture() -> Picture:
    from shop.formats import Gif

    return Gif()
