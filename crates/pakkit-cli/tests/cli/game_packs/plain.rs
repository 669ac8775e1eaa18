//! The formats that only lay contents side by side.

use super::{damage, sample_files, with_sample_files};
use crate::support::{Scratch, corpus};

#[test]
#[ignore = "needs sourcepp, pbokit, unrpa and pyBIG"]
fn other_readers_get_our_files_back() {
    const SOURCEPP: &str = "from sourcepp import vpkpp
pack = vpkpp.PackFile.open('PACK')
assert not pack.verify_entry_checksums() and pack.verify_pack_file_checksum()
files = {}
pack.run_for_all_entries(lambda name, _: files.update({name: pack.read_entry(name) or b''}))";
    const PBOKIT: &str = "import pbokit
pack = pbokit.PBO.from_file('PACK')
assert pack.headers == {'prefix': 'demo'}
files = {name: pack[name].as_bytes() for name in pack.filenames()}";
    const UNRPA: &str = "from unrpa import UnRPA
UnRPA('PACK', path='out', mkdir=True).extract_files()
files = {}";
    const PYBIG: &str = "from pyBIG import InDiskArchive
pack = InDiskArchive('PACK')
files = {name.replace('\\\\', '/'): pack.read_file(name) for name in pack.file_list()}";
    const SAVE: &str = "import pathlib
for name, contents in files.items():
    path = pathlib.Path('out', name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)";
    for (pack, settings, reader) in [
        ("x.pck", "", SOURCEPP),
        ("x.pck", "--set godot.version=3", SOURCEPP),
        ("x.gma", "--set gma.title=Demo", SOURCEPP),
        ("x.pbo", "--set pbo.prefix=demo", PBOKIT),
        ("x.rpa", "", UNRPA),
        ("x.rpa", "--set rpa.version=2", UNRPA),
        ("x.big", "", PYBIG),
        ("x.big", "--set big.kind=BIG4 --set big.tag=L253 --set big.alignment=16", PYBIG),
    ] {
        let scratch = with_sample_files();
        scratch.run(&format!("create {pack} in {settings}")).ok();
        scratch.python(&format!("{}\n{SAVE}", reader.replace("PACK", pack))).ok();
        assert!(scratch.files("out") == sample_files(), "{pack} {settings}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn extract_then_create_gives_the_bytes_of_the_games_own_packers() {
    for file in
        ["pbo/ace_ai.pbo", "pbo/hemtt_photoshoot.pbo", "gma/genuine.gma", "asar/packthis.asar"]
    {
        let (scratch, original) = (Scratch::new(), std::fs::read(corpus(file)).unwrap());
        let copy = format!("copy.{}", file.rsplit('.').next().unwrap());
        scratch.write("original", &original).run("extract original -o out").ok();
        scratch.run(&format!("create {copy} out")).ok();
        assert!(scratch.read(copy) == original, "{file}");
    }
}

#[test]
fn a_pbo_stores_its_prefix_and_backslashes() {
    let scratch = with_sample_files();
    scratch.run(r"create x.pbo in --set pbo.prefix=x\demo").ok();
    let bytes = scratch.read("x.pbo");
    assert!(bytes[21..].starts_with(b"prefix\0x\\demo\0\0a.txt\0"));
    assert!(bytes.windows(14).any(|name| name == b"maps\\text.txt\0"));
    scratch.run("list x.pbo").ok().prints("maps/text.txt");
}

#[test]
#[ignore = "needs Python"]
fn every_pickle_protocol_is_read_and_none_is_run() {
    let scratch = Scratch::new();
    let script = "import os, pickle, zlib
class Call:
    def __reduce__(self): return (os.mkdir, ('ran',))
def save(name, index, protocol):
    data = b'RPA-3.0 %016x deadbeef\\nllo' % 37 + zlib.compress(pickle.dumps(index, protocol))
    open(name, 'wb').write(data)
place = (34 ^ 0xdeadbeef, 3 ^ 0xdeadbeef)
for protocol in range(2, 6):
    index = {f'{n}.txt': [(*place, b'')] for n in range(1500)} | {'a': [(*place, b'h\\xe9')]}
    save(f'{protocol}.rpa', index, protocol)
save('call.rpa', {'a': Call()}, 4)";
    scratch.python(script).ok();
    for protocol in 2..6 {
        assert_eq!(scratch.run(&format!("cat {protocol}.rpa a")).ok().stdout, b"h\xE9llo");
        assert_eq!(scratch.run(&format!("cat {protocol}.rpa 1499.txt")).ok().stdout, b"llo");
    }
    scratch.run("list call.rpa").exits(2).says("a call of mkdir");
    assert!(!scratch.path("ran").exists());
}

#[test]
#[ignore = "needs the corpus"]
fn a_unity_package_has_its_settings_and_still_opens_as_a_tar() {
    let scratch = Scratch::new();
    scratch.write("x", std::fs::read(corpus("unitypackage/test.unitypackage")).unwrap());
    assert_eq!(scratch.names("x"), ["Assets/test.txt", "Assets/test.txt.meta"]);
    scratch.run("list x --input-format tar").ok().prints("/pathname");
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_reads_the_textures_of_a_ba2() {
    // DXT1, BC7, BGRA and one channel, each of 4 by 4 pixels.
    let script = r"import struct
bc7_white = b'\xc0' + b'\xff' * 15
for code, pixels in [(71, b'\0\xf8\0\0\0\0\0\0'), (98, bc7_white), (87, b'\1\2\3\4' * 16), (61, b'\7' * 16)]:
    head = b'BTDX' + struct.pack('<I4sIQ', 1, b'DX10', 1, 72 + len(pixels))
    record = struct.pack('<I4sIBBHHHBBBB', 0, b'dds', 0, 0, 1, 24, 4, 4, 1, code, 0, 8)
    chunk = struct.pack('<QIIHHI', 72, 0, len(pixels), 0, 0, 0xBAADF00D)
    open(f'{code}.ba2', 'wb').write(head + record + chunk + pixels + b'\5\0a.dds')";
    let scratch = Scratch::new();
    scratch.python(script).ok();
    for (code, pixel) in
        [(71, "(255, 0, 0, 255)"), (98, "(255, 255, 255, 255)"), (87, "(3, 2, 1, 4)"), (61, "7")]
    {
        scratch.write("a.dds", scratch.run(&format!("cat {code}.ba2 a.dds")).ok().stdout);
        let script = "from PIL import Image\nprint(Image.open('a.dds').getpixel((3, 3)))";
        scratch.python(script).ok().prints(pixel);
    }
}

#[test]
fn a_folder_states_the_prefix_of_its_pbo_however_the_file_was_saved() {
    let utf16: Vec<u8> = "\u{FEFF}x\\demo\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 4] = [
        b"x\\demo",
        b"\xEF\xBB\xBF\r\nx/demo \r\n",
        b"// a remark\nversion=2\nPrefix = \"x\\demo\";\n",
        &utf16,
    ];
    let scratch = Scratch::new();
    let prefix = |flags: &str| {
        scratch.run(&format!("create x.pbo in --force {flags}")).ok();
        scratch.run("list x.pbo --json").ok().json()["attributes"]["pbo.prefix"].take()
    };
    for file in files {
        scratch.write("in/$PBOPREFIX$", file);
        assert_eq!(prefix(""), prefix(r"--set pbo.prefix=x\demo"));
    }
    assert_eq!(prefix("--set pbo.prefix=other"), "other");
}

#[test]
fn a_stale_checksum_of_the_whole_file_is_replaced_only_with_consent() {
    for pack in ["x.pbo", "x.gma"] {
        let scratch = with_sample_files();
        scratch.run(&format!("create {pack} in")).ok();
        let mut bytes = scratch.read(pack);
        *bytes.last_mut().unwrap() ^= 1;
        scratch.write(pack, bytes).run(&format!("remove {pack} empty")).exits(2).says("would hide");
        scratch.run(&format!("remove {pack} empty --lossy")).ok();
        scratch.run(&format!("verify {pack}")).ok();
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_list_beside_a_mix_names_its_entries_however_it_was_saved() {
    let text = "\u{FEFF}noise.bin\r\n\r\nother.shp\r\nlevel1.txt\n readme.txt";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in ["mix/ccmix-td.mix", "mix/ccmix-ts.mix"] {
        let scratch = Scratch::new();
        let names = scratch.write("x.mix", std::fs::read(corpus(file)).unwrap()).names("x.mix");
        damage(&scratch, "x.mix", b"XCC by");
        assert_ne!(scratch.names("x.mix"), names);
        for list in [&text.as_bytes()[3..], text.as_bytes(), &utf16] {
            assert_eq!(scratch.write("X.MIX.names", list).names("x.mix"), names);
        }
    }
}

#[test]
fn a_compressed_entry_of_a_pbo_is_compared_with_its_sum() {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    // Two literals, and a copy of eight bytes from two back.
    let packed = b"\x03ab\x02\x05";
    let pieces: [&[u8]; 5] = [b"a\0srpC", &words(&[10, 0, 0, 9]), &[0; 21], packed, &words(&[975])];
    let scratch = Scratch::new();
    scratch.write("x.pbo", pieces.concat()).run("cat x.pbo a").ok().prints("ababababab");
    damage(&scratch, "x.pbo", b"ab");
    assert_eq!(scratch.run("cat x.pbo a").exits(2).says("checksum").stdout, b"");
}
