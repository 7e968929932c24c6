from fpdf import FPDF, FontFace
from fpdf.enums import XPos, YPos

pdf = FPDF(orientation="P", unit="mm", format="A4")
pdf.add_page()
pdf.set_font("Helvetica", style="B", size=16)
pdf.cell(0, 10, text="Invoice", align="C", new_x=XPos.LMARGIN, new_y=YPos.NEXT)
pdf.set_font("Helvetica", size=11)
with pdf.table(col_widths=(3, 1), text_align=("LEFT", "RIGHT"), headings_style=FontFace(emphasis="BOLD", fill_color=(220, 220, 220)), padding=2) as table:
    for values in [("Item", "Price"), ("Desk", "120.00"), ("Lamp", "30.00")]:
        row = table.row()
        for value in values:
            row.cell(value)
    table.row().cell("Thank you", colspan=2)
assert pdf.page_no() == 1
assert bytes(pdf.output()).startswith(b"%PDF")
