use crate::support::Scratch;

const VERSION_4: &[u8] =
    b"\x04\0\0\0\x02\0\0\0\x01\x07\0\x1B\0\0\0\x09\0\x1E\0\0\0\0\0\x20\0\0\0yesno";

#[test]
fn resources_are_named_by_id_and_convert_without_loss() {
    let scratch = Scratch::new();
    scratch.write("a.pak", VERSION_4).run("convert a.pak a.zip").ok();
    assert_eq!(scratch.names("a.zip"), ["7", "9"]);
    assert_eq!(scratch.run("cat a.pak 9").ok().stdout, b"no");
}

#[test]
fn a_file_that_is_cut_short_loses_only_its_last_resource() {
    let scratch = Scratch::new();
    scratch.write("a.pak", &VERSION_4[..VERSION_4.len() - 1]);
    scratch.run("cat a.pak 9").exits(2).says("a.pak::9 at 0x1e");
    assert_eq!(scratch.run("cat a.pak 7").ok().stdout, b"yes");
}

#[test]
fn an_alias_of_nothing_is_an_error() {
    let pak = b"\x05\0\0\0\0\0\0\0\x01\0\x01\0\x07\0\x1C\0\0\0\0\0\x1D\0\0\0\x08\0\x01\0!";
    Scratch::new().write("a.pak", pak).run("cat a.pak 8").exits(2).says("not there");
}

/// Many of the resources are gzip streams, whose own checksums show that they were cut rightly.
#[test]
#[ignore = "needs libqt5webengine-data and gzip"]
fn qts_version_5_paks_are_read_with_their_aliases() {
    let (scratch, mut streams) = (Scratch::new(), Vec::new());
    for name in ["resources", "resources_100p", "devtools_resources"] {
        let path = format!("/usr/share/qt5/resources/qtwebengine_{name}.pak");
        let bytes = std::fs::read(&path).unwrap();
        let [count, aliases] =
            [8, 10].map(|at| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])));
        let listing = scratch.run(&format!("list {path} --json")).ok().json();
        assert_eq!(listing["attributes"]["chromium.version"], 5);
        let entries = listing["entries"].as_array().unwrap();
        assert_eq!(entries.len(), count + aliases);
        assert!(aliases > 0);

        scratch.run(&format!("extract {path} -o {name}")).ok();
        let files = scratch.files(name);
        let contents = |entry: &serde_json::Value| &files[entry["name"].as_str().unwrap()][..];
        let data: Vec<u8> = entries[..count].iter().flat_map(contents).copied().collect();
        assert!(data == bytes[12 + 6 * (count + 1) + 4 * aliases..]);
        for alias in &entries[count..] {
            assert!(
                contents(alias) == files[&alias["attributes"]["chromium.alias_of"].to_string()]
            );
        }
        let gzipped = files.iter().filter(|(_, contents)| contents.starts_with(b"\x1F\x8B"));
        streams.extend(gzipped.map(|(id, _)| format!("{name}/{id}")));
    }
    assert!(streams.len() > 10);
    scratch.tool("gzip", ["--test".into()].into_iter().chain(streams)).ok();
}
