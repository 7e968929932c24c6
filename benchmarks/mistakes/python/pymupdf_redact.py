import pymupdf

doc = pymupdf.open()
page = doc.new_page(width=595, height=842)
page.insert_text((72, 72), "Customer: Jane Doe", fontsize=12, fontname="helv")
page.insert_text((72, 120), "Total: 42 EUR", fontsize=12)
for rect in page.search_for("Jane Doe"):
    page.add_redact_annot(rect, fill=(0, 0, 0))
page.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE)
highlight = page.add_highlight_annot(page.search_for("Total", quads=True))
highlight.set_colors(stroke=(1, 1, 0))
highlight.update()
with pymupdf.open(stream=doc.tobytes(garbage=4, deflate=True), filetype="pdf") as saved:
    text = saved[0].get_text("text", sort=True)
assert "Jane" not in text and "Total" in text
