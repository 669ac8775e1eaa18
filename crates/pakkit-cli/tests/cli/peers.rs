//! Other programs read what we write, and we read what they write.

use crate::real_files::FREEDOOM;
use crate::support::{PAKKIT, Scratch, noise};

fn shell(scratch: &Scratch, script: &str) -> crate::support::Run {
    scratch.tool("bash", ["-ec", script, PAKKIT])
}

fn with_tree() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("mod/a.txt", "text ".repeat(999))
        .write("mod/empty", "")
        .write("mod/звук/b.bin", noise(1, 70_000));
    scratch.write(format!("mod/{}/{}", "d".repeat(120), "f".repeat(130)), "long");
    scratch
}

#[test]
#[ignore = "needs Debian's libphysfs-dev"]
fn physfs_reads_our_pak_wad_and_zip() {
    let (scratch, contents) = (Scratch::new(), [noise(1, 5000), vec![0; 5000]].concat());
    scratch.write("mod/FIRST", "x").write("mod/DATA", &contents).write("mod/ZED", "y");
    for name in ["x.pak", "x.wad", "x.pk3"] {
        scratch.run(&format!("create {name} mod")).ok();
        let crc = format!("0x{:08X}", crc32fast::hash(&contents));
        shell(&scratch, &format!(r"printf 'mount {name} / 1\ncrc32 DATA\nquit\n' | test_physfs"))
            .prints(&crc);
    }
}

#[test]
#[ignore = "needs Debian's deutex and freedoom"]
fn deutex_reads_our_wad() {
    let scratch = Scratch::new();
    scratch.write("iwad/doom2.wad", std::fs::read(FREEDOOM).unwrap()).write("iwad/ours.wad", "");
    scratch.run(&format!("convert {FREEDOOM} iwad/ours.wad --set wad.kind=pwad --force")).ok();
    let directory = |wad: &str| {
        let text = scratch.tool("/usr/games/deutex", ["-doom2", "iwad", "-wadir", wad]).ok().text();
        let rows = text
            .lines()
            .skip_while(|line| !line.starts_with("Entry"))
            .map(|line| line.split_whitespace().take(2).collect::<Vec<_>>().join(" "));
        rows.filter(|row| !row.starts_with("i ")).collect::<Vec<_>>()
    };
    let ours = directory("iwad/ours.wad");
    assert!(
        ours.len() > 3649 && ours == directory("iwad/doom2.wad"),
        "{:?}",
        &ours[..ours.len().min(9)]
    );
}

#[test]
#[ignore = "needs unzip, GNU tar, bsdtar and 7-Zip"]
fn archivers_extract_our_zip_and_tar() {
    let scratch = with_tree();
    scratch.write("mod/large", "compressed in stretches ".repeat(800_000));
    shell(&scratch, "$0 create x.zip mod; $0 create x.tar mod").ok();
    for line in [
        "unzip -q x.zip -d out",
        "tar xf x.tar -C out",
        "bsdtar xf x.tar -C out",
        "bsdtar xf x.zip -C out",
        "7z x -oout x.zip",
    ] {
        shell(&scratch, &format!("export LC_ALL=C.UTF-8; rm -rf out; mkdir out; {line}")).ok();
        assert!(scratch.files("out") == scratch.files("mod"), "{line}");
    }
}

#[test]
#[ignore = "needs zip, GNU tar, bsdtar and zstd"]
fn we_read_what_archivers_write() {
    let scratch = with_tree();
    let writers = [
        "zip -qr - . > ../x",
        "zip -qr - . | cat > ../x",
        "zip -qr -fz ../x.zip .; mv ../x.zip ../x",
        "bsdtar --format zip -cf ../x .",
        "zip -qr ../x.zip .; cat /bin/true ../x.zip > ../x; rm ../x.zip",
        "tar -H gnu -cf ../x .",
        "tar -H pax -cf ../x .",
        "tar -czf ../x .",
        "tar --zstd -cf ../x .",
        "bsdtar -cf ../x .",
    ];
    shell(&scratch, "ln mod/a.txt mod/hard").ok();
    for line in writers {
        shell(&scratch, &format!("export LC_ALL=C.UTF-8; rm -f x; cd mod; {line}")).ok();
        scratch.run("diff x mod").ok();
    }
}

#[test]
#[ignore = "needs GNU tar"]
fn a_tar_keeps_links_owners_and_times_through_extract_and_create() {
    let scratch = with_tree();
    let script = "ln -s /etc/passwd mod/link; mkfifo mod/pipe; mkdir mod/void; chmod 751 mod/a.txt
        tar -H pax --owner=modder:3000000 -cf x.tar -C mod .; $0 extract x.tar -o out; $0 create y.tar out
        test ! -L out/link; test -x out/a.txt; diff <(tar tvf x.tar) <(tar tvf y.tar)";
    shell(&scratch, script).ok().says("link is a link or a device");
    scratch.run("convert x.tar x.zip").exits(2).says("--lossy");
    shell(&scratch, "gzip x.tar; $0 remove x.tar.gz a.txt").exits(2).says("does not write");
}

#[test]
#[ignore = "needs unzip, GNU tar and 5 GB of disk"]
fn entries_and_offsets_past_4_gib_are_read_by_others() {
    let scratch = Scratch::new();
    scratch.write("mod/z-after.txt", "beyond");
    std::fs::File::create(scratch.path("mod/huge")).unwrap().set_len((4 << 30) + 5).unwrap();
    shell(&scratch, "$0 create x.zip mod --store; unzip -l x.zip; unzip -p x.zip z-after.txt")
        .ok()
        .prints("4294967301")
        .prints("beyond");
    scratch.run("verify x.zip").ok().prints("2 checksums match");
}

#[test]
#[ignore = "needs Debian's darkplaces-server, and the right to make a network namespace"]
fn darkplaces_runs_a_config_from_our_pak() {
    let scratch = Scratch::new();
    scratch
        .write("mod/sub/t.cfg", "echo HELLO_FROM_THE_PAK\n")
        .write("id1/.keep", "")
        .run("create id1/pak0.pak mod")
        .ok();
    let engine = "/usr/games/darkplaces-server -nohome -basedir . -ip 127.0.0.1 +sv_public 0 +net_address_ipv6 ::1 +exec sub/t.cfg +quit";
    shell(
        &scratch,
        &format!("HOME=$PWD timeout 20 unshare -n sh -c 'ip link set lo up; exec {engine}'"),
    )
    .prints("HELLO_FROM_THE_PAK");
}
