use std::collections::BTreeMap;
use std::path::Path;

use super::{sample_files, with_files};
use crate::support::{Scratch, noise};

#[test]
#[ignore = "needs libWiiPy, oead and pysimsfar"]
fn other_readers_get_our_files_back() {
    const U8: &str = "import libWiiPy, oead
data = open('PACK', 'rb').read()
assert data.startswith(b'Yaz0') == 'PACK'.endswith('szs')
libWiiPy.archive.extract_u8(bytes(oead.yaz0.decompress(data)) if data[0] == 89 else data, 'out')";
    const FAR: &str = "import pathlib
from pysimsfar.far import Far
pack = Far('PACK')
for entry in pack.manifest.manifest_entries:
    path = pathlib.Path('out', *entry.file_name.split('\\\\'))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pack.get_bytes(entry))";
    for (pack, reader) in [("x.arc", U8), ("x.szs", U8), ("x.far", FAR)] {
        let scratch = with_files(&sample_files());
        scratch.run(&format!("create {pack} in")).ok();
        scratch
            .write("in/maps/new", "added")
            .run(&format!("add {pack} in/maps/new --as maps/new"))
            .ok();
        scratch.python(&reader.replace("PACK", pack)).ok();
        assert!(scratch.files("out") == scratch.files("in"), "{pack}");
    }
}

#[test]
#[ignore = "needs oead"]
fn yaz0_agrees_with_oead_both_ways_and_is_as_small() {
    let words = noise(1, 60_000).into_iter().map(|byte| format!("word{} ", byte % 50));
    let contents =
        [words.collect::<String>().into_bytes(), vec![0; 70_000], noise(2, 5000)].concat();
    let scratch = Scratch::new();
    scratch.write("in/x", &contents).run("create x.yaz0 in").ok();
    let script = "import oead
plain = open('in/x', 'rb').read()
assert bytes(oead.yaz0.decompress(open('x.yaz0', 'rb').read())) == plain
open('theirs.yaz0', 'wb').write(bytes(oead.yaz0.compress(plain)))";
    scratch.python(script).ok();
    assert!(scratch.run("cat theirs.yaz0 theirs").ok().stdout == contents);
    let [ours, theirs] = ["x.yaz0", "theirs.yaz0"].map(|file| scratch.read(file).len());
    assert!(ours * 100 <= theirs * 102, "{ours} against {theirs}");
}

#[test]
#[ignore = "needs genie-drs and gamearchive from npm"]
fn the_readers_in_npm_get_our_files_back() {
    const DRS: &str = "const drs = require('MODULES/genie-drs')('PACK')
drs.read(() => drs.getFiles().forEach(file => drs.readFile(file.id, (error, data) =>
    fs.writeFileSync(`out/${file.id}.${file.type.trim()}`, data))))";
    const HOG: &str = "import('MODULES/@camoto/gamearchive/index.js').then(({ arc_hog_descent }) =>
    arc_hog_descent.parse({ main: fs.readFileSync('PACK') }).files.forEach(file =>
        fs.writeFileSync(`out/${file.name}`, file.getContent())))";
    let python = std::env::var("PAKKIT_PYTHON").expect("PAKKIT_PYTHON says where the peers are");
    let modules = Path::new(&python).with_file_name("../lib/node_modules");
    let names = ["50500.bina", "7.slp", "12.slp", "3.wav"];
    let files: BTreeMap<_, _> =
        names.iter().zip(1..).map(|(it, at)| (it.to_string(), noise(at, 900))).collect();
    let battlegrounds = "--set drs.kind=swbg";
    for (pack, settings, reader) in
        [("x.drs", "", DRS), ("x.drs", battlegrounds, DRS), ("x.hog", "", HOG)]
    {
        let scratch = with_files(&files);
        std::fs::create_dir(scratch.path("out")).unwrap();
        scratch.run(&format!("create {pack} in {settings}")).ok();
        scratch.write("in/9.slp", "added").run(&format!("add {pack} in/9.slp --as 9.slp")).ok();
        let script = reader.replace("MODULES", modules.to_str().unwrap()).replace("PACK", pack);
        scratch.tool("node", ["-e", &script]).ok();
        assert!(scratch.files("out") == scratch.files("in"), "{pack} {settings}");
    }
}

#[test]
fn a_drs_takes_only_numbers_and_keeps_them_sorted() {
    let scratch = Scratch::new();
    scratch.write("in/10.slp", "a").write("in/9.slp", "b").write("in/3.wav", "c");
    scratch.run("create x.drs in").ok();
    assert_eq!(scratch.names("x.drs"), ["9.slp", "10.slp", "3.wav"]);
    scratch.run("add x.drs in/9.slp --as unit.slp").exits(2).says("50500.bina");
}

#[test]
fn a_new_file_of_a_u8_goes_where_the_others_are() {
    let scratch = Scratch::new();
    scratch.write("in/a", "one").write("b", "two").run("create x.szs in").ok();
    scratch.run("rename x.szs a ./a").ok();
    scratch.run("add x.szs b").ok();
    assert_eq!(scratch.names("x.szs"), ["./a", "./b"]);
    assert!(scratch.read("x.szs").starts_with(b"Yaz0"));
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("x.far", b"FAR!byAZ\x03\0\0\0\x10\0\0\0\0\0\0\0");
    scratch.run("list x.far").exits(2).says("version 3");
    scratch.write("x.dat", noise(1, 100));
    scratch.run("list x.dat --input-format allegro-dat").exits(2).says("password");
    scratch.write("x.dsk", vec![0xE5; 400_000]);
    scratch.run("list x.dsk --input-format cpm").exits(2).says("cpmtools");
}

#[test]
fn texts_that_begin_like_a_signature_are_no_archives() {
    let scratch = Scratch::new();
    for start in
        ["DHF", "DOS", "POD2", "BOTG", "CFL3", "EALIB", "Yaz0", "SARC", "NARC", "RARC", "slh."]
    {
        scratch
            .write("notes", format!("{start} is a word that these notes begin with.\n").repeat(30));
        scratch.run("list notes").exits(2);
    }
}
