from docx import Document
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Cm, Pt, RGBColor

doc = Document()
style = doc.styles.add_style("Callout", WD_STYLE_TYPE.PARAGRAPH)
style.base_style = doc.styles["Normal"]
style.font.color.rgb = RGBColor.from_string("003366")
style.paragraph_format.space_after = Pt(12)
doc.add_paragraph("Read this first", style="Callout")
section = doc.add_section(WD_SECTION.NEW_PAGE)
section.orientation = WD_ORIENT.LANDSCAPE
section.page_width, section.page_height = section.page_height, section.page_width
section.left_margin = Cm(2)
section.header.is_linked_to_previous = False
section.header.paragraphs[0].text = "Appendix"
assert doc.paragraphs[0].style.name == "Callout"
assert doc.sections[1].page_width > doc.sections[0].page_width
