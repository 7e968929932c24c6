from pathlib import Path
from fpdf import FPDF

class Report(FPDF):
    def footer(self):
        self.set_y(-15)
        self.set_font("Helvetica", "I", 8)
        self.cell(0, 10, f"Page {self.page_no()}/{{nb}}", align="C")

pdf = Report()
pdf.set_title("Annual report")
pdf.set_auto_page_break(auto=True, margin=20)
for name in ["Summary", "Details"]:
    pdf.add_page()
    pdf.start_section(name, level=0)
    pdf.set_font("Times", size=12)
    pdf.multi_cell(pdf.epw, 6, f"**{name}** " + "Steady growth. " * 30, markdown=True)
lines = pdf.multi_cell(40, 6, "word " * 30, dry_run=True, output="LINES")
pdf.output("report.pdf")
assert len(lines) > 1 and pdf.pages_count == 2
assert Path("report.pdf").stat().st_size > 500
