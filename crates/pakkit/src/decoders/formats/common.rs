//! Forms that other programs open already, and that are therefore passed on as they are.

use crate::base::Match;
use crate::decoders::{AssetKind, Expected, Format, HEAD_LEN, Hints, Shape};

/// A format whose files begin with bytes that match a pattern.
macro_rules! verbatim {
    ($id:literal, $title:literal, $kind:ident, $media_type:literal, $extensions:expr, |$head:ident| $is_one:expr) => {
        Format {
            id: $id,
            title: $title,
            extensions: &$extensions,
            shape: Shape::Verbatim($media_type),
            kind: AssetKind::$kind,
            expected: |hints| Expected::perhaps_if(hints.has_extension(&$extensions)),
            probe: |$head, _| {
                $is_one.then(|| Match::certain(concat!("it begins as ", $title, " does")))?
            },
            ..Format::DEFAULT
        }
    };
}

pub(crate) static WAV: &Format = &FORMATS[5];
pub(crate) static TEXT: &Format = &FORMATS[FORMATS.len() - 1];

pub(crate) static FORMATS: [Format; 11] = [
    verbatim!("png", "PNG", Picture, "image/png", ["png"], |head| head
        .starts_with(b"\x89PNG\r\n\x1a\n")),
    verbatim!("jpeg", "JPEG", Picture, "image/jpeg", ["jpg", "jpeg"], |head| matches!(
        head,
        [0xFF, 0xD8, 0xFF, 0xC0..=0xFE, ..]
    )),
    verbatim!("gif", "GIF", Picture, "image/gif", ["gif"], |head| matches!(
        head,
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
    )),
    verbatim!("webp", "WebP", Picture, "image/webp", ["webp"], |head| is_riff(head, b"WEBP")),
    verbatim!("bmp", "BMP", Picture, "image/bmp", ["bmp"], |head| is_bmp(head)),
    verbatim!("wav", "WAV", Sound, "audio/wav", ["wav"], |head| is_riff(head, b"WAVE")),
    verbatim!("ogg", "Ogg", Sound, "audio/ogg", ["ogg", "oga", "opus"], |head| head
        .starts_with(b"OggS\0")),
    verbatim!("flac", "FLAC", Sound, "audio/flac", ["flac"], |head| head.starts_with(b"fLaC")),
    Format {
        // A file without tags begins with a frame, whose few fixed bits prove little.
        probe: |head, hints| {
            let is_bare = matches!(head, [0xFF, 0xE0..=0xFF, ..]) && hints.has_extension(&["mp3"]);
            (is_bare || matches!(head, [b'I', b'D', b'3', 2..=4, 0, ..]))
                .then(|| Match::likely("it begins as MP3 does"))?
        },
        ..verbatim!("mp3", "MP3", Sound, "audio/mpeg", ["mp3"], |_head| false)
    },
    Format {
        expected: |hints| {
            Expected::perhaps_if(
                hints.has_extension(&["mid", "midi"])
                    || hints.is_marked_as(&[""]) && hints.has_prefix(&["D_"]),
            )
        },
        ..verbatim!("midi", "MIDI", Music, "audio/midi", ["mid", "midi"], |head| head
            .starts_with(b"MThd\0\0\0\x06"))
    },
    // Text is what is left when nothing else fits, so it makes no claim.
    verbatim!(
        "text",
        "Text",
        Text,
        "text/plain",
        [
            "txt", "cfg", "rc", "ini", "json", "xml", "md", "shader", "skin", "arena", "bot",
            "menu", "ent", "def", "qc", "lua", "config", "vmt", "res", "2da", "ids", "html", "css",
            "js"
        ],
        |_head| false
    ),
];

/// The media type of a picture or a sound that browsers open, told by its first bytes.
pub(crate) fn media_type(head: &[u8]) -> Option<&'static str> {
    // Without its name, an MP3 file that has no tags is known only by its commonest header.
    let hints = Hints::of_file(if head.starts_with(b"\xFF\xFB") { "bare.mp3" } else { "" }, 0);
    match FORMATS.iter().find(|format| (format.probe)(head, &hints).is_some())?.shape {
        Shape::Verbatim(media_type) if media_type != "audio/midi" => Some(media_type),
        _ => None,
    }
}

fn is_riff(head: &[u8], form: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(form)
}

fn is_bmp(head: &[u8]) -> bool {
    head.starts_with(b"BM")
        && matches!(head.get(14..18), Some([12 | 40 | 52 | 56 | 108 | 124, 0, 0, 0]))
}

/// Whether this is UTF-16 with a byte order mark, or text in UTF-8 or an 8-bit code page.
pub(crate) fn is_text(head: &[u8]) -> bool {
    const DOS_END_OF_FILE: u8 = 0x1A;
    let is_control = |unit: u16| unit < 0x20 && !b"\t\n\r\x0c\x1b".contains(&(unit as u8));
    let is_utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let mut units = rest.as_chunks().0.iter().map(|pair| unit(*pair));
        !units.clone().any(is_control) && units.any(|unit| unit < 0x80)
    };
    match &head[..head.len().min(HEAD_LEN)] {
        [0xFF, 0xFE, rest @ ..] => is_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => is_utf16(rest, u16::from_be_bytes),
        [text @ .., 0 | DOS_END_OF_FILE] | text => {
            let is_utf8 =
                str::from_utf8(text).map_or_else(|error| error.error_len().is_none(), |_| true);
            let is_mostly_ascii =
                || text.iter().filter(|byte| byte.is_ascii()).count() * 8 > text.len();
            !text.is_empty()
                && !text.iter().any(|byte| is_control((*byte).into()))
                && (is_utf8 || is_mostly_ascii())
        }
    }
}
