from fpdf import FPDF, TextStyle
from PIL import Image

pdf = FPDF()
pdf.add_page()
pdf.set_font("Helvetica", size=12)
pdf.write_html("<h1>News</h1><p>Some <b>bold</b> text</p><ul><li>One</li><li>Two</li></ul>", tag_styles={"h1": TextStyle(color="#003366", font_size_pt=24, b_margin=2)})
info = pdf.image(Image.new("RGB", (80, 40), "teal"), x=20, y=100, w=60, h=60, keep_aspect_ratio=True)
with pdf.local_context(fill_opacity=0.4, fill_color=(255, 0, 0)):
    pdf.rect(100, 100, 50, 30, style="F", round_corners=True, corner_radius=4)
    pdf.circle(x=120, y=170, radius=15, style="F")
with pdf.rotation(angle=45, x=60, y=220):
    pdf.text(60, 220, "DRAFT")
assert info.rendered_width == 60
assert pdf.output().startswith(b"%PDF")
