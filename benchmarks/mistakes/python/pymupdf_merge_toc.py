import pymupdf

book = pymupdf.open()
for title in ["Intro", "Usage"]:
    with pymupdf.open() as part:
        part.new_page().insert_htmlbox(pymupdf.Rect(50, 50, 400, 200), f"<h1>{title}</h1>", css="h1 {color: navy;}")
        book.insert_pdf(part)
book.set_toc([[1, "Intro", 1], [1, "Usage", 2]])
book.set_metadata({"title": "Manual", "author": "Docs"})
pixmap = book.load_page(1).get_pixmap(dpi=72, colorspace=pymupdf.csGRAY, alpha=False)

assert book.page_count == 2
assert book.get_toc(simple=True)[1] == [1, "Usage", 2]
assert pixmap.width == 595 and pixmap.tobytes("png").startswith(b"\x89PNG")
