import pymupdf

rows = [["Item", "Qty"], ["Apple", "3"], ["Pear", "5"]]
doc = pymupdf.open()
page = doc.new_page()
cells = pymupdf.make_table(pymupdf.Rect(50, 50, 350, 170), cols=2, rows=3)
for row, rects in zip(rows, cells):
    for text, rect in zip(row, rects):
        page.draw_rect(rect, color=(0, 0, 0), width=0.8)
        page.insert_textbox(rect + (4, 8, -4, -4), text, fontsize=11, align=pymupdf.TEXT_ALIGN_LEFT)
table = page.find_tables(strategy="lines").tables[0]

assert (table.row_count, table.col_count) == (3, 2)
assert table.extract() == rows
assert "Apple" in table.to_markdown()
