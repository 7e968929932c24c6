import io
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

doc = Document()
doc.add_heading("Sales", level=1).alignment = WD_ALIGN_PARAGRAPH.CENTER
run = doc.add_paragraph("Revenue was ").add_run("strong")
run.bold = True
run.font.size = Pt(13)
table = doc.add_table(rows=1, cols=2, style="Table Grid")
table.cell(0, 0).merge(table.cell(0, 1)).text = "Totals"
cells = table.add_row().cells
cells[0].text, cells[1].text = "North", "120"
buffer = io.BytesIO()
doc.save(buffer)
loaded = Document(buffer)
assert loaded.paragraphs[1].text == "Revenue was strong"
assert loaded.tables[0].cell(1, 1).text == "120"
assert len(list(loaded.iter_inner_content())) == 3
