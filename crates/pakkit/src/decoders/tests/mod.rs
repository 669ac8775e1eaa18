//! Every decoder against fixtures spelled out from its layout, whole, cut short and mutated.

mod encoders;
mod fixture;
mod fixtures;
mod limits;
mod robustness;
mod scenes;
mod support;

use crate::base::Confidence;
use crate::decoders::{Content, Format, Hints, Home};
use support::sketch;

#[test]
fn every_format_has_a_fixture() {
    let fixtures = fixtures::all();
    for format in Format::decoded() {
        assert!(fixtures.iter().any(|fixture| fixture.format == format.id), "{}", format.id);
    }
}

#[test]
fn each_fixture_is_recognised_and_has_the_pixels_it_was_made_of() {
    for fixture in fixtures::all() {
        let format = Format::choose(&fixture.bytes, &fixture.hints(), Confidence::Likely);
        assert_eq!(format.map(|format| format.id), Some(fixture.format), "{}", fixture.name);
        assert_eq!(sketch(&fixture.decode().unwrap()), fixture.expected, "{}", fixture.name);
    }
}

#[test]
fn no_other_format_is_as_sure_of_a_fixture_as_its_own() {
    for fixture in fixtures::all() {
        let hints = fixture.hints();
        let strength = |format: &Format| {
            (format.probe)(&fixture.bytes, &hints)
                .map(|claim| (claim.confidence, (format.expected)(&hints)))
        };
        for other in Format::decoded().chain(Format::documents()) {
            let is_rival =
                other.id != fixture.format && strength(other) >= strength(fixture.format());
            assert!(!is_rival, "{} claims {}", other.id, fixture.name);
        }
    }
}

#[test]
fn a_picture_without_its_companions_has_a_size_but_no_pixels() {
    for name in ["TROOA1", "TEXTURE1", "gfx/pause.lmp", "v2.bam"] {
        let fixture = fixtures::named(name);
        let content = fixture.format().decode(&fixture.bytes, fixture.hints(), &());
        let Content::Pictures(pictures) = content.unwrap() else { panic!("{name}") };
        assert!(!pictures.frames[0].is_empty() && pictures.frames[0].image().is_err(), "{name}");
    }
}

#[test]
fn a_size_alone_is_never_more_than_a_possibility() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [768, 4096, 6912, 8704, 10752, 16384] {
        for name in ["usr/lib/blob", "usr/lib/blob.bin", "usr/lib/blob.dat", "usr/lib/blob.so"] {
            let mut noise = vec![0; size];
            random.fill(&mut noise);
            for bytes in [noise, vec![0; size], vec![b'a'; size]] {
                let hints = Hints { name: name.as_bytes(), size: size as u64, home: Home::Files };
                let claim = Format::identify(&bytes, &hints)
                    .map(|(format, claim)| (format, claim.confidence));
                assert!(
                    claim.is_none_or(|(_, confidence)| confidence == Confidence::Possible),
                    "{claim:?}"
                );
            }
        }
    }
}

#[test]
fn text_is_text_however_it_was_saved() {
    let texts: [&[u8]; 6] = [
        b"bind x\n",
        b"bind x\r\n\x1a",
        b"\xEF\xBB\xBFcaf\xC3\xA9",
        b"caf\xE9",
        b"\xFF\xFEa\0\n\0",
        b"\xFE\xFF\0a\0\n",
    ];
    let choose = |bytes: &[u8]| {
        let hints = Hints { name: b"notes", size: bytes.len() as u64, home: Home::Files };
        Format::choose(bytes, &hints, Confidence::Likely).map(|format| format.id)
    };
    assert_eq!(texts.map(choose), [Some("text"); 6]);
    assert_eq!([&b""[..], b"a\0b", &[0xFF; 64]].map(choose), [None; 3]);
}
