from docx import Document
from docx.enum.text import WD_COLOR_INDEX

doc = Document()
doc.core_properties.author = "Legal"
paragraph = doc.add_paragraph("Payment is due in ")
term = paragraph.add_run("30 days")
term.font.highlight_color = WD_COLOR_INDEX.YELLOW
comment = doc.add_comment(runs=term, text="Should this be 45?", author="Ada", initials="AL")
paragraph.insert_paragraph_before("Terms", style="Heading 2")
doc.save("contract.docx")

loaded = Document("contract.docx")
assert [c.author for c in loaded.comments] == ["Ada"]
assert loaded.comments.get(comment.comment_id).text == "Should this be 45?"
assert loaded.paragraphs[0].text == "Terms"
