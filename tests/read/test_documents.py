"""PDF, Word and subtitle files give what people said, and nothing else."""

import io
from concurrent.futures import ThreadPoolExecutor

import docx
import pypdfium2
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from divtopic import InputError, read_corpus
from divtopic.read import documents


def text_in(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (text,) = (corpus := read_corpus(path)).texts(range(len(corpus)))
    return text


def form(annotations, fields=""):
    """A page with no text of its own. PDFium finds the objects without a table of their places."""
    root = f"<</Type/Catalog/Pages 2 0 R{'/AcroForm<</Fields[4 0 R]>>' * bool(fields)}>>"
    page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Annots[{annotations}]>>"
    objects = [root, "<</Type/Pages/Count 1/Kids[3 0 R]>>", page, *fields]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


WIDGET = "/Type/Annot/Subtype/Widget/Rect[9 9 99 29]"
FILLED = form(f"<<{WIDGET}/FT/Tx/T(a)/V(Too few benches)>><<{WIDGET}/FT/Btn/T(b)/V/Off>>")


def test_what_was_typed_into_a_pdf(tmp_path):
    assert text_in(tmp_path / "a.pdf", FILLED) == "Too few benches"
    inherited = form("5 0 R", ["<</FT/Tx/T(a)/V(No shade)/Kids[5 0 R]>>", f"<<{WIDGET}/Parent 4 0 R>>"])
    assert text_in(tmp_path / "b.pdf", inherited) == "No shade"
    typed = form("<</Type/Annot/Subtype/FreeText/Rect[9 9 99 29]/Contents(More bins)>>")
    assert text_in(tmp_path / "c.pdf", typed) == "More bins"


def test_pdfium_is_opened_and_closed_under_the_lock(tmp_path, monkeypatch):
    held = []

    class Watched(pypdfium2.PdfDocument):
        def __enter__(self):
            held.append(documents._PDFIUM.locked())
            return super().__enter__()

        def __exit__(self, *error):
            super().__exit__(*error)
            held.append(documents._PDFIUM.locked())

    monkeypatch.setattr(pypdfium2, "PdfDocument", Watched)
    assert text_in(path := tmp_path / "a.pdf", FILLED) and held == [True, True]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: read_corpus(path).texts([0])[0], range(8))) == {"Too few benches"}


def test_word_text_at_any_depth_and_in_notes(tmp_path):
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    letter = docx.Document()
    deep = f"<w:sdt><w:sdtContent><w:ins><w:smartTag>{run('lamps ')}</w:smartTag></w:ins></w:sdtContent></w:sdt>"
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent></w:pict></w:r>"
    gone = f"<w:moveFrom><w:hyperlink>{run('moved ')}</w:hyperlink></w:moveFrom>"
    gone += "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
    letter.element.body.insert(
        0, parse_xml(f"<w:p {nsdecls('w')}>{run('The ')}{deep}{gone}{box}{run('are out')}</w:p>")
    )
    for kind in "footnote", "endnote":
        xml = f"<w:{kind}s {nsdecls('w')}><w:{kind}><w:p>{run(kind)}</w:p></w:{kind}></w:{kind}s>"
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", xml.encode(), letter.part.package)
        letter.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}s")
    letter.save(file := io.BytesIO())
    paragraphs = text_in(tmp_path / "a.docx", file.getvalue()).split("\n\n")
    assert paragraphs == ["The lamps are out", "In a box", "footnote", "endnote"]


def subtitles(lines, mark):
    cues = (f"{n}\n00:00:0{n}{mark}000 --> 00:00:0{n}{mark}900\n{line}\n\n" for n, line in enumerate(lines, 1))
    return "WEBVTT\n\nNOTE made by a machine\n\n" * (mark == ".") + "".join(cues)


@pytest.mark.parametrize(("name", "mark"), [("a.vtt", "."), ("a.srt", ","), ("a.txt", "."), ("a.txt", ",")])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["Speaker 1: Bins &amp; lamps", "Speaker 1: are broken.", "The Chair: Noted."],
            "Bins & lamps are broken.\n\nNoted.",
        ),
        (
            ["[music]", "{\\an8}<i>One thing: bins</i>", ">> are full", "- and smell"],
            "One thing: bins are full and smell",
        ),
        (["the bins", "the bins\nare full", "are full\nagain"], "the bins are full again"),
    ],
)
def test_subtitles(tmp_path, name, mark, lines, expected):
    content = subtitles(lines, mark)
    assert text_in(tmp_path / name, content) == text_in(tmp_path / name, content.replace("\n", " \r\n")) == expected


def test_damaged_subtitles_are_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.srt \(damaged"):
        text_in(tmp_path / "a.srt", "Just some words")
