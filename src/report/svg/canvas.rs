//! Shapes and text on a white picture that grows downwards.

use super::text::{LINE, SIZE, escape, widest, wrap};
use crate::base::text::decimal;
use crate::report::chart::Plot;
use crate::report::palette::{Marker, Style, ink_on};

pub const WIDTH: f64 = 760.0;
pub const MARGIN: f64 = 16.0;
pub const INK: u32 = 0x222222;
pub const GRID: u32 = 0xE3E3E3;
pub const AXIS: u32 = 0x888888;

/// Pixels from the left and from the top.
pub type CanvasPoint = (f64, f64);

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// The space that a chart is drawn in, and its title.
#[derive(Clone, Copy)]
pub struct ChartArea<'a> {
    /// The wanted width. A chart that does not fit takes more.
    pub width: f64,
    /// Pixels to add to the chart's default height; may be negative.
    pub stretch: f64,
    /// The title; may be empty.
    pub title: &'a str,
}

pub struct Canvas {
    pub width: f64,
    /// The y coordinate below which nothing has been drawn yet.
    pub bottom: f64,
    body: String,
}

impl Canvas {
    pub fn new(width: f64, title: &str) -> Self {
        let mut canvas = Self { width, bottom: MARGIN, body: String::new() };
        // The title is larger and bold, so about 1.45 times as wide as ordinary text.
        for line in wrap(title, (width - 2.0 * MARGIN) / 1.45) {
            let (y, line) = (canvas.bottom + 14.0, escape(&line));
            canvas.add(format!(
                r#"<text x="{MARGIN}" y="{y}" font-size="15" font-weight="bold">{line}</text>"#
            ));
            canvas.bottom += 20.0;
        }
        canvas.bottom += if title.is_empty() { 4.0 } else { 12.0 };
        canvas
    }

    /// Returns the right end of a horizontal axis that starts at `left` and leaves `spare` pixels
    /// free. Widens the canvas if the axis would be too short.
    pub fn widen_for_axis(&mut self, left: f64, spare: f64) -> f64 {
        const SHORTEST: f64 = 90.0;
        self.width = self.width.max(left + SHORTEST + spare + MARGIN);
        self.width - MARGIN - spare
    }

    fn add(&mut self, element: String) {
        self.body.push_str(&element);
        self.body.push('\n');
    }

    /// Draws one line of text, vertically centred at `y`.
    pub fn text(&mut self, (x, y): CanvasPoint, anchor: Anchor, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let (y, text) = (y + 0.35 * SIZE, escape(text));
        self.add(format!(r#"<text x="{x:.1}" y="{y:.1}"{anchor}>{text}</text>"#));
    }

    /// Draws one centred line of text, in a colour that contrasts with `background`.
    pub fn text_on(&mut self, (x, y): CanvasPoint, background: u32, text: &str) {
        let (y, ink, text) = (y + 0.35 * SIZE, ink_on(background), escape(text));
        self.add(format!(
            r##"<text x="{x:.1}" y="{y:.1}" text-anchor="middle" fill="#{ink:06x}">{text}</text>"##
        ));
    }

    /// Draws several lines of text, vertically centred at `y`.
    pub fn block(&mut self, (x, y): CanvasPoint, anchor: Anchor, lines: &[String]) {
        let first = y - LINE * (lines.len() as f64 - 1.0) / 2.0;
        for (at, line) in lines.iter().enumerate() {
            self.text((x, first + LINE * at as f64), anchor, line);
        }
    }

    /// Draws within a group that has these attributes.
    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.add(format!("<g {attributes}>"));
        draw(self);
        self.add("</g>".to_owned());
    }

    /// Draws text centred between `left` and `right`, below everything drawn so far.
    pub fn caption(&mut self, left: f64, right: f64, text: &str) {
        let lines = wrap(text, right - left);
        let height = LINE * lines.len() as f64;
        self.block(((left + right) / 2.0, self.bottom + height / 2.0), Anchor::Middle, &lines);
        self.bottom += height;
    }

    pub fn rect(&mut self, (x, y): CanvasPoint, width: f64, height: f64, colour: u32) {
        self.add(format!(
            r##"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="#{colour:06x}"/>"##
        ));
    }

    pub fn circle(&mut self, (x, y): CanvasPoint, radius: f64, colour: u32, is_filled: bool) {
        let fill = if is_filled { format!("#{colour:06x}") } else { "none".to_owned() };
        self.add(format!(
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="#{colour:06x}"/>"##
        ));
    }

    pub fn rule(&mut self, from: CanvasPoint, to: CanvasPoint, colour: u32) {
        self.add(format!(r##"<path d="{}" stroke="#{colour:06x}"/>"##, path(&[from, to])));
    }

    pub fn dashed_rule(&mut self, from: CanvasPoint, to: CanvasPoint) {
        self.group(r#"stroke-dasharray="4 3""#, |canvas| canvas.rule(from, to, INK));
    }

    pub fn line(&mut self, points: &[CanvasPoint], Style { colour, dashed, .. }: Style) {
        let dash = if dashed { r#" stroke-dasharray="6 4""# } else { "" };
        self.add(format!(
            r##"<path d="{}" fill="none" stroke="#{colour:06x}" stroke-width="1.8" stroke-linejoin="round"{dash}/>"##,
            path(points)
        ));
    }

    /// Fills `outline`, pale enough for other areas to show through.
    pub fn area(&mut self, outline: &[CanvasPoint], colour: u32) {
        self.add(format!(
            r##"<path d="{}z" fill="#{colour:06x}" fill-opacity="0.18"/>"##,
            path(outline)
        ));
    }

    /// Draws a marker. It is hollow for a dashed style, to tell series apart where there is no
    /// line.
    pub fn marker(&mut self, (x, y): CanvasPoint, Style { colour, marker, dashed }: Style) {
        let shape = match marker {
            Marker::Circle => "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0z",
            Marker::Square => "m-3 -3h6v6h-6z",
            Marker::Triangle => "m0 -4l4 7h-8z",
            Marker::Diamond => "m0 -4.5l4 4.5l-4 4.5l-4 -4.5z",
            Marker::Cross => "m0 -2l3 -3l2 2l-3 3l3 3l-2 2l-3 -3l-3 3l-2 -2l3 -3l-3 -3l2 -2z",
            Marker::Plus => "m-1.5 -1.5v-3h3v3h3v3h-3v3h-3v-3h-3v-3z",
        };
        let fill = if dashed { 0xFFFFFF } else { colour };
        self.add(format!(
            r##"<path d="M{x:.1} {y:.1}{shape}" fill="#{fill:06x}" stroke="#{colour:06x}" stroke-width="1.2"/>"##
        ));
    }

    /// Draws a horizontal or vertical line, with a cap at each end that is bounded.
    pub fn error_bar(&mut self, ends: [(CanvasPoint, bool); 2], vertical: bool, colour: u32) {
        self.rule(ends[0].0, ends[1].0, colour);
        let (across, down) = if vertical { (3.5, 0.0) } else { (0.0, 3.5) };
        for ((x, y), _) in ends.into_iter().filter(|(_, bounded)| *bounded) {
            self.rule((x - across, y - down), (x + across, y + down), colour);
        }
    }

    pub fn height(&self) -> f64 {
        self.bottom + MARGIN
    }

    pub fn finish(self, title: &str) -> String {
        let size = [self.width, self.height()].map(f64::ceil);
        self.finish_part(title, 0.0, size, size.map(|pixels| pixels.to_string()))
    }

    /// Returns the SVG element cropped to `size`, from `inset` below the top left corner, and
    /// displayed at `lengths`.
    pub fn finish_part(
        self,
        title: &str,
        inset: f64,
        size: [f64; 2],
        lengths: [String; 2],
    ) -> String {
        let ([width, height], [across, down]) = (size, lengths);
        format!(
            "<svg width=\"{across}\" height=\"{down}\" viewBox=\"{inset} {inset} {} {}\" role=\"img\" \
             font-family=\"Arial, 'Liberation Sans', Helvetica, sans-serif\" font-size=\"{SIZE}\" \
             fill=\"#{INK:06x}\">\n<title>{}</title>\n\
             <rect width=\"{}\" height=\"{}\" fill=\"#ffffff\"/>\n{}</svg>\n",
            decimal(width),
            decimal(height),
            escape(title),
            (2.0 * inset + width).ceil(),
            (2.0 * inset + height).ceil(),
            self.body
        )
    }
}

fn path(points: &[CanvasPoint]) -> String {
    let steps: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", steps.join("L"))
}

const SAMPLE: f64 = 38.0;
const GAP: f64 = 18.0;

/// Draws a series' symbol around a point, at most 15 pixels to either side.
type DrawSample = fn(&mut Canvas, CanvasPoint, usize);

pub fn draw_legend(canvas: &mut Canvas, plot: &Plot, sample: DrawSample) {
    if matches!(&plot.series[..], [only] if only.name.is_empty() || only.name == plot.y_label) {
        return;
    }
    let room = canvas.width - 2.0 * MARGIN;
    // Leave room for at least two legend columns, unless the picture is too narrow.
    let name_room = (room / 2.0).max(room.min(260.0)) - SAMPLE - GAP;
    let names: Vec<Vec<String>> =
        plot.series.iter().map(|series| wrap(&series.name, name_room)).collect();
    let column = SAMPLE + widest(&names.concat()) + GAP;
    let columns = ((room / column) as usize).min(names.len()).max(1);
    let left = (canvas.width - column * columns as f64 + GAP) / 2.0;
    canvas.bottom += 10.0;
    for (row, names) in names.chunks(columns).enumerate() {
        let height = 5.0 + LINE * names.iter().map(Vec::len).fold(1, usize::max) as f64;
        for (at, name) in names.iter().enumerate() {
            let (x, y) = (left + column * at as f64, canvas.bottom + height / 2.0);
            sample(canvas, (x + 15.0, y), row * columns + at);
            canvas.block((x + SAMPLE, y), Anchor::Start, name);
        }
        canvas.bottom += height;
    }
}
