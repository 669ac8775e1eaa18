//! A small file cannot ask for much.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::base::{ErrorKind, parallel};
use crate::decoders::{Animation, Budget, Content, Turns};

use super::fixture::{Fixture, longs, words};

#[track_caller]
fn assert_refused(format: &'static str, parts: &[&[u8]], limit: &str) {
    let error = Fixture::new(format, "big", parts, "").decode().map(drop).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.reason().contains(limit), "{error}");
}

#[test]
fn a_side_may_have_16384_pixels() {
    assert!(
        Fixture::new("quake-picture", "wide", &[&longs(&[16384, 1]), &[0; 16384]], "")
            .decode()
            .is_ok()
    );
    assert_refused("quake-picture", &[&longs(&[16385, 1]), &[0; 16385]], "16384 pixels a side");
}

#[test]
fn runs_cannot_expand_past_the_limit_on_pixels() {
    let header = [&[0, 0, 10][..], &[0; 9], &words(&[16384, 4097]), &[32, 0]].concat();
    assert_refused("tga", &[&header, &[255; 100]], "67108864 in all");
}

#[test]
fn compressed_data_cannot_claim_any_size() {
    assert_refused("bam", &[b"BAMCV1  ", &longs(&[i32::MAX]), &[0x78, 1]], "268435456");
}

#[test]
fn frames_and_cycles_are_counted() {
    let header =
        |frames, cycles| [&b"BAM V2  "[..], &longs(&[frames, cycles, 0, 32, 32, 32])].concat();
    assert_refused("bam", &[&header(65537, 0), &[0; 65537 * 12]], "65536 frames");
    assert_refused("bam", &[&header(0, 17), &words(&[0xFFFF, 0]).repeat(17)], "1048576 steps");
}

#[test]
fn frames_far_apart_make_no_huge_animation() {
    let frame = |left| [longs(&[0, left, 0, 1, 1]), vec![0]].concat();
    let parts =
        [&b"IDSP"[..], &longs(&[1, 0, 0, 1, 1, 2, 0, 0]), &frame(i32::MIN), &frame(i32::MAX)];
    let Ok(Content::Pictures(sprite)) = Fixture::new("quake-sprite", "far", &parts, "").decode()
    else {
        panic!()
    };
    assert_eq!(sprite.clips(Animation::Apng).unwrap_err().kind(), ErrorKind::Limit);
    assert!(sprite.sheet("far.png").unwrap().is_some());
}

#[test]
fn large_pictures_are_decoded_one_at_a_time_whatever_the_size_of_their_files() {
    let (turns, held, most) = (Turns::new(4), AtomicUsize::new(0), AtomicUsize::new(0));
    let decode = |mut budget: Budget| {
        let pixels = budget.frame(8192, 8192)?;
        most.fetch_max(held.fetch_add(pixels, SeqCst) + pixels, SeqCst);
        (0..20).for_each(|_| std::thread::yield_now());
        Ok(held.fetch_sub(pixels, SeqCst))
    };
    let outcomes = parallel::map(4, &[100; 64], |(), &size| turns.take(size, decode));
    assert!(outcomes.iter().all(Result::is_ok));
    assert_eq!(most.into_inner(), 8192 * 8192);
}
