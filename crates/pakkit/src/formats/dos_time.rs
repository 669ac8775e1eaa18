//! The MS-DOS date and time that ZIP and ARC store. They have no zone, and are read as UTC.

use jiff::civil::DateTime;
use jiff::tz::Offset;

/// 1 January 1980, the earliest date. At midnight it stands for "no time".
const EARLIEST_DATE: u16 = 1 << 5 | 1;

/// Seconds since 1970, or `None` for no time or an impossible one.
pub(super) fn to_unix(date: u16, time: u16) -> Option<i64> {
    if (date, time) == (EARLIEST_DATE, 0) {
        return None;
    }
    let bits = |word: u16, shift: u8, width: u8| (word >> shift & ((1 << width) - 1)) as i8;
    let year = 1980 + i16::from(bits(date, 9, 7));
    let (month, day) = (bits(date, 5, 4), bits(date, 0, 5));
    let moment = DateTime::new(
        year,
        month,
        day,
        bits(time, 11, 5),
        bits(time, 5, 6),
        bits(time, 0, 5) * 2,
        0,
    )
    .ok()?;
    Some(Offset::UTC.to_timestamp(moment).ok()?.as_second())
}

/// The date and the time, rounded down to two seconds. What they cannot hold becomes "no time".
pub(super) fn from_unix(seconds: Option<i64>) -> (u16, u16) {
    let moment = seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    let moment = moment.map(|moment| Offset::UTC.to_datetime(moment));
    let Some(at) = moment.filter(|at| (1980..2108).contains(&at.year())) else {
        return (EARLIEST_DATE, 0);
    };
    let date = ((at.year() - 1980) as u16) << 9 | (at.month() as u16) << 5 | at.day() as u16;
    (date, (at.hour() as u16) << 11 | (at.minute() as u16) << 5 | (at.second() / 2) as u16)
}

#[test]
fn a_known_moment_converts_both_ways() {
    // 2009-02-13 23:31:30 UTC
    assert_eq!(from_unix(Some(1_234_567_890)), (0x3A4D, 0xBBEF));
    assert_eq!(to_unix(0x3A4D, 0xBBEF), Some(1_234_567_890));
    assert_eq!(to_unix(0, 0), None);
}
