//! A bar chart of pakkit's time as a share of the fastest peer's, for each job.

use std::fmt::Write;

use crate::bench::{Row, Unit};

/// What pakkit is measured against when that is not a rival.
const YARDSTICKS: [&str; 7] = ["cat", "md5sum", "`", "our ", "a tenth", "1,000", "20 with"];
const LABEL_WIDTH: f64 = 540.0;
const BAR_WIDTH: f64 = 260.0;
const ROW_HEIGHT: usize = 24;

pub fn draw(rows: &[Row]) -> String {
    let has_peer = |row: &&Row| {
        let is_yardstick = YARDSTICKS.iter().any(|start| row.against.starts_with(start));
        // The runtime's rows are drawn for the largest pack alone.
        let is_of_smaller_pack = [" 1,000,", " 10,000,", "PAK of 1,000", "PAK of 10,000"]
            .iter()
            .any(|size| row.job.contains(size));
        matches!(row.unit, Unit::Seconds) && !is_yardstick && !is_of_smaller_pack
    };
    let rows: Vec<&Row> = rows.iter().filter(has_peer).collect();
    let closest = rows
        .chunk_by(|a, b| a.job == b.job)
        .filter_map(|job| job.iter().min_by(|a, b| a.theirs.total_cmp(&b.theirs)));
    let (mut bars, mut y) = (String::new(), 44);
    for row in closest {
        let (job, width, baseline) =
            (row.job.replace('`', ""), (BAR_WIDTH * row.ratio().min(1.0)).max(1.0), y + 13);
        let (label_end, note_start) = (LABEL_WIDTH - 10.0, LABEL_WIDTH + BAR_WIDTH + 10.0);
        let note = format!(
            "{} against {} ({})",
            row.unit.show(row.ours),
            row.unit.show(row.theirs),
            row.against
        );
        let _ = writeln!(
            bars,
            r##"<text x="{label_end}" y="{baseline}" text-anchor="end">{job}</text><rect x="{LABEL_WIDTH}" y="{y}" width="{BAR_WIDTH}" height="17" fill="#dfe3e8"/><rect x="{LABEL_WIDTH}" y="{y}" width="{width:.1}" height="17" fill="#2767c5"/><text x="{note_start}" y="{baseline}">{note}</text>"##
        );
        y += ROW_HEIGHT;
    }
    let height = y + 10;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1120 {height}" font-family="sans-serif" font-size="12" fill="#20242a">
<rect width="1120" height="{height}" fill="#fff"/>
<text x="560" y="24" text-anchor="middle" font-size="14" font-weight="bold">pakkit's time (blue) within the fastest peer's (grey). Shorter is faster.</text>
{bars}</svg>
"##
    )
}
