//! `report.html`: one file, with no script and nothing to fetch.

use super::document::Document;
use super::leaderboard::Leaderboard;
use super::svg::escape;
use crate::arena::verdict::VerdictParagraph;
use crate::base::text::{counted, grouped};
use crate::files::sheet::{Cell, Sheet};

/// The most rows shown of a table. A longer table is easier to use in the workbook.
const MAX_ROWS: usize = 300;
/// Details of this many bytes or more are collapsed, or they would push the charts off the first
/// screen.
const LONGEST_UNFOLDED: usize = 1200;

/// The report's page. `drawings` are the document's figures as SVG elements.
pub fn html(document: &Document, drawings: &[String]) -> String {
    let mut html = String::new();
    if !document.verdict.is_empty() {
        let paragraphs: String = document.verdict.iter().map(paragraph).collect();
        html += &format!("<div class=\"verdict\">\n{paragraphs}</div>\n");
    }
    html.extend(document.notes.iter().map(|text| note(text)));
    html.extend(document.leaderboard.map(Leaderboard::tables_html));
    // Charts and tables with a row for each of many agents would bury what follows them.
    let is_crowded = document.leaderboard.is_some_and(Leaderboard::is_crowded);
    let fold = |title: &str, html: String| if is_crowded { folded(title, &html) } else { html };
    html.extend(document.leaderboard.map(|_| "<h2>Charts</h2>\n"));
    for (figure, drawing) in document.figures.iter().zip(drawings) {
        let caption = match figure.note.as_str() {
            "" => String::new(),
            note => format!("<figcaption>{}</figcaption>\n", escape(note)),
        };
        let element =
            format!("<figure>\n<div class=\"wide\">\n{drawing}</div>\n{caption}</figure>\n");
        html += &fold(figure.chart.title(), element);
    }
    for (name, sheet) in document.sheets {
        let rows = counted(sheet.rows.len() as u64, "row");
        html += &format!("<h2>Table: {}</h2>\n{}", escape(name), fold(&rows, table(sheet)));
    }
    html.extend(document.leaderboard.map(Leaderboard::sections_html));
    let command = preformatted(document.command);
    framed(
        document.title,
        &format!("{html}<h2>To repeat it</h2>\n{}", fold("The command", command)),
    )
}

/// Wraps `body` in a complete HTML page, with our style sheet.
pub fn framed(title: &str, body: &str) -> String {
    let (title, style) = (escape(title), include_str!("page.css"));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n\
         {body}</body>\n</html>\n"
    )
}

pub fn folded(title: &str, html: &str) -> String {
    format!("<details><summary>{}</summary>\n{html}</details>\n", escape(title))
}

/// A paragraph of the verdict, with its headline in bold if details follow.
fn paragraph(VerdictParagraph { headline, details }: &VerdictParagraph) -> String {
    let finding = escape(headline);
    let support = escape(details).lines().collect::<Vec<_>>().join("<br>\n");
    match support.len() {
        0 => format!("<p>{finding}</p>\n"),
        1..LONGEST_UNFOLDED => format!("<p><strong>{finding}</strong><br>\n{support}</p>\n"),
        _ => {
            let support = folded("In full", &format!("<p>{support}</p>"));
            format!("<p><strong>{finding}</strong></p>\n{support}")
        }
    }
}

/// `text` with its line breaks kept; nothing if it is empty.
pub fn preformatted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<pre>{}</pre>\n", escape(text)) }
}

pub fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escape(text))
}

/// A table that is written a row at a time.
pub struct HtmlTable {
    head: String,
    rows: String,
}

impl HtmlTable {
    /// `alignment` has `<` for each column that is set to the left; others go right.
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>, alignment: &str) -> Self {
        let head = headings.into_iter().enumerate().map(|(at, heading)| {
            let is_text = alignment.as_bytes().get(at) == Some(&b'<');
            let class = if is_text { " class=\"text\"" } else { "" };
            format!("<th{class}>{}</th>", escape(heading.as_ref()))
        });
        Self { head: head.collect(), rows: String::new() }
    }

    /// Adds a row of `td` elements.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows += &format!("<tr>{}</tr>\n", String::from_iter(cells));
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The table as HTML. `class` is an extra CSS class for the element around it, and may be
    /// empty.
    pub fn html(&self, class: &str) -> String {
        let (Self { head, rows }, class) = (self, format!("wide {class}"));
        let class = class.trim_end();
        format!(
            "<div class=\"{class}\"><table>\n<thead><tr>{head}</tr></thead>\n{rows}</table></div>\n"
        )
    }
}

pub fn number_cell(text: &str) -> String {
    format!("<td>{text}</td>")
}

pub fn text_cell(text: &str) -> String {
    format!("<td class=\"text\"><span>{}</span></td>", escape(text))
}

fn table(sheet: &Sheet) -> String {
    let rows = &sheet.rows[..sheet.rows.len().min(MAX_ROWS)];
    let mut grid = HtmlTable::new(&sheet.columns, &sheet.alignment());
    let places: Vec<_> = (0..sheet.columns.len()).map(|at| sheet.rounded_places(at)).collect();
    for row in rows {
        grid.row(row.iter().zip(&places).map(|(cell, &places)| match cell {
            Cell::Text(text) => text_cell(text),
            number => number_cell(&number.shown(places)),
        }));
    }
    let mut html = grid.html("");
    if rows.len() < sheet.rows.len() {
        let all = grouped(sheet.rows.len() as u64);
        html += &note(&format!("The first {MAX_ROWS} of {all} rows. See report.xlsx for more."));
    }
    html
}
