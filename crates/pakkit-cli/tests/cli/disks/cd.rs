use super::{patch, position, sample_files, tool, with_files};
use crate::support::{Scratch, corpus};

#[test]
#[ignore = "needs xorriso"]
fn the_images_of_xorriso_give_their_files_back() {
    let mut files = sample_files();
    files.extend((0..80).map(|at| (format!("many/A long nämé, number {at}.dat"), vec![at; 99])));
    let deep = format!("{}{}", "d/".repeat(10), "long ".repeat(49) + "name");
    for (options, names) in [
        ("-rockridge off -joliet on", "joliet"),
        ("-joliet on -compliance deep_paths_off -rr_reloc_dir RR_MOVED", "rock-ridge"),
        ("-zisofs level=1", "rock-ridge"),
    ] {
        let scratch = with_files(&files);
        if names == "rock-ridge" {
            scratch.write(format!("in/{deep}"), "far down");
        }
        let filter = if options.contains("zisofs") { "-set_filter_r --zisofs /" } else { "" };
        tool(&scratch, &format!("xorriso {options} -outdev x.iso -map in / {filter}"));
        let listing = scratch.run("list x.iso --json").ok().json();
        assert_eq!(listing["attributes"]["iso.names"], names);
        scratch.run("diff x.iso in").ok();
    }
}

#[test]
#[ignore = "needs the corpus"]
fn verify_compares_the_checksums_of_raw_sectors() {
    let (scratch, bytes) = (Scratch::new(), std::fs::read(corpus("iso9660/isofs-m1.bin")).unwrap());
    scratch.write("x.bin", &bytes).run("verify x.bin").ok().prints("302 checksums");
    let offset = position(&bytes, b"GNU GENERAL PUBLIC");
    patch(&scratch, "x.bin", offset, b"g");
    scratch.run("verify x.bin").exits(1).prints(&format!("sector {}", offset / 2352));
}

#[test]
#[ignore = "needs xorriso"]
fn a_pak_in_a_zip_on_a_cd_is_catalogued() {
    let scratch = with_files(&sample_files());
    scratch.write("zip/readme", "hi").write("cd/readme", "hi").run("create zip/pak0.pak in").ok();
    scratch.run("create cd/game.zip zip").ok();
    tool(&scratch, "xorriso -outdev x.iso -map cd /");
    scratch.run("list x.iso --recursive").ok().prints("game.zip::pak0.pak::maps/text.txt");
    scratch.run("cat x.iso::game.zip::pak0.pak a.txt").ok().prints("hello");
    scratch.run("verify x.iso --recursive").ok();
}

#[test]
#[ignore = "needs the corpus and gzip"]
fn an_amiga_disk_is_read_through_gzip_and_its_blocks_are_checked() {
    let (scratch, bytes) = (Scratch::new(), std::fs::read(corpus("adf/testofs.adf")).unwrap());
    scratch.write("x.adf", &bytes).write("x.adz", tool(&scratch, "gzip -c x.adf").stdout);
    assert_eq!(scratch.table("x.adz"), scratch.table("x.adf"));
    patch(&scratch, "x.adf", position(&bytes, b"GIF8"), b"g");
    scratch.run("cat x.adf MOON.GIF").exits(2).says("checksum");
    scratch.write("raw.adf", [&b"DOS\0"[..], &vec![7; bytes.len() - 4]].concat());
    scratch.run("list raw.adf").exits(2).says("raw tracks");
}

#[test]
#[ignore = "needs vcdimager"]
fn a_video_cd_gives_whole_sectors_of_form_2() {
    const PACK: &[u8] =
        b"\0\0\x01\xBA\x21\0\x01\0\x01\x80\x1B\x91\0\0\x01\xE0\x09\x02\x21\0\x01\0\x01";
    const PICTURE: &[u8] =
        b"\0\0\x01\xB3\x16\0\xF0\xC4\x02\xCF\xE0\xA4\0\0\x01\xB8\0\x08\0\x40\0\0\x01\0\0\x0F\xFF\xF8";
    let sector = |start: &[u8]| [PACK, start, &[0x55; 2324]].concat()[..2324].to_vec();
    let (scratch, rest) = (Scratch::new(), sector(b"").repeat(199));
    scratch.write("film.mpg", [&sector(PICTURE)[..], &rest].concat()).write("note", "hello");
    for (options, image) in [("", "raw.bin"), ("--sector-2336", "bodies.bin")] {
        tool(
            &scratch,
            &format!("vcdimager -t vcd11 {options} -b {image} --add-file=note,A.TXT film.mpg"),
        );
        scratch.run(&format!("verify {image}")).ok().prints("checksums match");
        assert_eq!(scratch.run(&format!("cat {image} A.TXT")).ok().stdout, b"hello");
        let film = scratch.run(&format!("cat {image} MPEGAV/AVSEQ01.DAT")).ok().stdout;
        assert_eq!(position(&film, &rest) % 2324, 0);
    }
    scratch.write("mixed.bin", [scratch.read("raw.bin"), vec![9; 2352]].concat());
    scratch.run("list mixed.bin").ok().says("audio tracks");
}
