//! The survey as an SVG chart: a line for each case, with its speed-ups on a logarithmic scale.

use super::{COLUMNS, Row};

const LINE_HEIGHT: usize = 14;
const TOP: usize = 60;
const PANEL_WIDTH: f64 = 490.;
const LABEL_WIDTH: f64 = 215.;
const PLOT_WIDTH: f64 = 240.;

/// Speed-ups beyond the outer ticks are drawn on them.
const TICKS: [f64; 5] = [1., 3., 10., 30., 100.];

/// The chart has a background of its own, so that it is readable on any page, even without this style.
const STYLE: &str = "<style>@media (prefers-color-scheme: dark) { .page { fill: #0d1117 } text { fill: #e6edf3 } \
                     .stripe { fill: #1a2029 } .tick { stroke: #4a525c } }</style>";

/// The cases are in two panels, which are cut between groups.
pub fn draw(rows: &[Row]) -> String {
    let starts = (1..rows.len()).filter(|&index| rows[index - 1].group != rows[index].group);
    let cut = starts.min_by_key(|index| index.abs_diff(rows.len() / 2)).unwrap_or(rows.len());
    let [(left, left_end), (right, right_end)] =
        [panel(&rows[..cut], 10.), panel(&rows[cut..], PANEL_WIDTH + 10.)];
    let (width, height) = (2. * PANEL_WIDTH, left_end.max(right_end) + LINE_HEIGHT);
    let title = "How many times as fast as MLIR each case is";
    let mut legend = text(10., 24, r#"font-size="14" font-weight="bold""#, title);
    for (column, name) in COLUMNS.into_iter().enumerate() {
        let x = PANEL_WIDTH + 115. * column as f64;
        legend += &(mark(column, x, 20) + &text(x + 9., 24, "", name));
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" fill="#1f2328">
<title>{title}</title>{STYLE}
<rect class="page" width="{width}" height="{height}" rx="6" fill="#fff"/>
{legend}{left}{right}</svg>
"##
    )
}

/// The drawing of `rows`, and where it ends below.
fn panel(rows: &[Row], left: f64) -> (String, usize) {
    let highest = TICKS[TICKS.len() - 1];
    let x = |speed_up: f64| left + LABEL_WIDTH + PLOT_WIDTH * speed_up.clamp(TICKS[0], highest).log(highest);
    let (mut back, mut front, mut y) = (String::new(), String::new(), TOP - 2 * LINE_HEIGHT);
    for group in rows.chunk_by(|left, right| left.group == right.group) {
        y += LINE_HEIGHT * 3 / 2;
        front += &text(left, y + 4, r#"font-weight="bold""#, group[0].group);
        let top = y + LINE_HEIGHT / 2;
        for tick in TICKS {
            front += &text(x(tick), y + 4, r#"text-anchor="middle" font-size="9""#, &format!("{tick}x"));
            let (x, length) = (x(tick), group.len() * LINE_HEIGHT);
            front += &format!(r##"<path class="tick" d="M{x:.1} {top}v{length}" stroke="#c4cad1"/>"##);
        }
        for (index, row) in group.iter().enumerate() {
            y += LINE_HEIGHT;
            if index % 2 == 0 {
                let (top, width) = (y - LINE_HEIGHT / 2, PANEL_WIDTH - 28.);
                back += &format!(
                    r##"<rect class="stripe" x="{left}" y="{top}" width="{width}" height="{LINE_HEIGHT}" fill="#f1f3f5"/>"##
                );
            }
            let speed_ups = row.speed_ups();
            let note = if speed_ups == [None; 4] { " (not compared)" } else { "" };
            front += &text(left + 4., y + 4, "", &format!("{}{note}", row.name));
            for (column, speed_up) in speed_ups.into_iter().enumerate() {
                front.extend(speed_up.map(|speed_up| mark(column, x(speed_up), y)));
            }
            front.push('\n');
        }
    }
    (back + &front, y)
}

/// The command is a blue circle and the library an orange diamond. Those for large inputs are filled.
fn mark(column: usize, x: f64, y: usize) -> String {
    let (shape, colour) = match column / 2 {
        0 => (format!(r#"circle cx="{x:.1}" cy="{y}" r="3.5""#), "#2f81f7"),
        _ => (format!(r#"path d="M{x:.1} {y}m-4 0l4-4 4 4-4 4z""#), "#db6d28"),
    };
    format!(r#"<{shape} stroke="{colour}" fill="{}"/>"#, ["none", colour][column % 2])
}

fn text(x: f64, y: usize, attributes: &str, content: &str) -> String {
    let escaped = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y}" {attributes}>{escaped}</text>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let row =
            Row { group: "a & b", name: "<script>", small: Default::default(), large: Default::default() };
        let chart = draw(&[row]);
        assert!(chart.contains(">a &amp; b<") && chart.contains(">&lt;script&gt; (not compared)<"));
    }
}
