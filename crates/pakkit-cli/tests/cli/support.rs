//! A scratch folder to run the command in, and the places where outside material is found.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub const PAKKIT: &str = env!("CARGO_BIN_EXE_pakkit");

pub fn repository() -> PathBuf {
    // When built on Linux for Windows, the path lacks a drive.
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join("../..")
}

/// A path in the corpus of other people's files, which `PAKKIT_CORPUS` may name.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("PAKKIT_CORPUS")
        .map_or_else(|| repository().join("../shared/corpus"), PathBuf::from);
    root.join(relative)
        .canonicalize()
        .unwrap_or_else(|_| panic!("the corpus lacks {relative}; set PAKKIT_CORPUS"))
}

/// The files in a corpus folder that have expected values, each with the rows of its table.
pub fn corpus_files(folder: &str) -> Vec<(PathBuf, Vec<Vec<String>>)> {
    let mut files: Vec<_> = fs::read_dir(corpus(folder))
        .unwrap()
        .filter_map(|item| {
            let table = item.unwrap().path();
            let file = PathBuf::from(table.to_str()?.strip_suffix(".expected.tsv")?);
            let text = String::from_utf8_lossy(&fs::read(&table).unwrap()).into_owned();
            Some((
                file,
                text.lines().map(|line| line.split('\t').map(String::from).collect()).collect(),
            ))
        })
        .collect();
    assert!(!files.is_empty(), "no expected values in {folder}");
    files.sort();
    files
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Bytes that do not compress, the same for the same seed.
pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    /// Writes a file, making its folders.
    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(relative);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Every file under a folder, by its path with `/`.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![String::new()]);
        while let Some(prefix) = pending.pop() {
            for item in fs::read_dir(self.path(folder).join(&prefix)).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", item.file_name().to_string_lossy());
                if item.file_type().unwrap().is_dir() {
                    pending.push(name + "/");
                } else {
                    files.insert(name, fs::read(item.path()).unwrap_or_default());
                }
            }
        }
        files
    }

    /// A command that runs in this folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// Runs pakkit with arguments that are separated by spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_with(line.split_whitespace())
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(self.command(PAKKIT).args(arguments))
    }

    /// Runs another program, and fails if it is missing.
    pub fn tool(
        &self,
        program: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Run {
        Run::of(self.command(program).args(arguments))
    }

    /// Runs a script with the Python that has the peer packages, which `PAKKIT_PYTHON` may name.
    pub fn python(&self, script: &str) -> Run {
        self.tool(&std::env::var("PAKKIT_PYTHON").unwrap_or("python3".into()), ["-c", script])
    }

    /// The name, size and SHA-256 of each entry, in stored order.
    pub fn table(&self, source: impl AsRef<OsStr>) -> Vec<Vec<String>> {
        let arguments =
            [OsStr::new("list"), source.as_ref(), "--json".as_ref(), "--hash=sha256".as_ref()];
        let listing = self.run_with(arguments).ok().json();
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let entries = listing["entries"].as_array().unwrap().iter();
        entries
            .map(|entry| ["name", "size", "sha256"].map(|key| cell(&entry[key])).into())
            .collect()
    }

    /// The names in an archive, in stored order.
    pub fn names(&self, source: &str) -> Vec<String> {
        self.table(source).into_iter().map(|mut row| row.remove(0)).collect()
    }
}

/// A finished command.
pub struct Run {
    command: String,
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } =
            command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            command: format!("{command:?}"),
            code: status.code(),
            stdout,
            stderr: String::from_utf8_lossy(&stderr).into(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}\n{}", self.command, self.text(), self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard output holds `expected`.
    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        assert!(
            self.text().contains(expected),
            "{}: no {expected:?} in\n{}",
            self.command,
            self.text()
        );
        self
    }

    /// Asserts that standard error holds `expected`.
    #[track_caller]
    pub fn says(self, expected: &str) -> Self {
        assert!(
            self.stderr.contains(expected),
            "{}: no {expected:?} in\n{}",
            self.command,
            self.stderr
        );
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout)
            .unwrap_or_else(|error| panic!("{}: {error}\n{}", self.command, self.text()))
    }
}

/// A running `create --watch`, which gives the JSON of each build.
pub struct Watcher(Child, Receiver<String>);

impl Watcher {
    pub fn start(create: &mut Command) -> Self {
        create.args(["--watch", "--json"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = create.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, builds) = mpsc::channel();
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
        Self(child, builds)
    }
}

impl Iterator for Watcher {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let build = self.1.recv_timeout(Duration::from_secs(120));
        assert_ne!(build, Err(RecvTimeoutError::Timeout), "no build came");
        build.ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Archives spelled out here, since our own writer would not make them.
pub mod by_hand {
    pub fn words(values: &[usize]) -> Vec<u8> {
        values.iter().flat_map(|value| (*value as u32).to_le_bytes()).collect()
    }

    pub fn field(name: &[u8], width: usize) -> Vec<u8> {
        [name, &vec![0; width - name.len()]].concat()
    }

    /// Lays out contents with `padding` after each, and lets `record` describe them.
    fn lay_out(
        entries: &[(&[u8], impl AsRef<[u8]>)],
        padding: usize,
        record: impl Fn(&[u8], usize, usize) -> Vec<u8>,
    ) -> (Vec<u8>, Vec<u8>) {
        let (mut data, mut table) = (Vec::new(), Vec::new());
        for (name, contents) in entries {
            table.extend(record(name, 12 + data.len(), contents.as_ref().len()));
            data.extend([contents.as_ref(), &vec![0xEE; padding]].concat());
        }
        (data, table)
    }

    pub fn pak(entries: &[(&[u8], &str)]) -> Vec<u8> {
        pak_of_bytes(entries)
    }

    pub fn pak_of_bytes(entries: &[(&[u8], impl AsRef<[u8]>)]) -> Vec<u8> {
        let (data, table) = lay_out(entries, 0, |name, offset, len| {
            [field(name, 56), words(&[offset, len])].concat()
        });
        [b"PACK", &words(&[12 + data.len(), table.len()])[..], &data, &table].concat()
    }

    pub fn wad(entries: &[(&[u8], &str)], padding: usize) -> Vec<u8> {
        wad_of_bytes(entries, padding)
    }

    pub fn wad_of_bytes(entries: &[(&[u8], impl AsRef<[u8]>)], padding: usize) -> Vec<u8> {
        let (data, table) = lay_out(entries, padding, |name, offset, len| {
            [words(&[offset, len]), field(name, 8)].concat()
        });
        [b"PWAD", &words(&[entries.len(), 12 + data.len()])[..], &data, &table].concat()
    }

    pub fn wad2(entries: &[(&[u8], &str)]) -> Vec<u8> {
        let (data, table) = lay_out(entries, 0, |name, offset, len| {
            [words(&[offset, len, len, 0x42]), field(name, 16)].concat()
        });
        [b"WAD2", &words(&[entries.len(), 12 + data.len()])[..], &data, &table].concat()
    }

    /// Stored entries.
    pub fn zip(entries: &[(&[u8], &str)]) -> Vec<u8> {
        zip_of_bytes(entries)
    }

    pub fn zip_of_bytes(entries: &[(&[u8], impl AsRef<[u8]>)]) -> Vec<u8> {
        let (mut body, mut table) = (Vec::new(), Vec::new());
        for (name, contents) in entries {
            let contents = contents.as_ref();
            let (crc, len) = (crc32fast::hash(contents) as usize, contents.len());
            let shared =
                [&[10, 0, 0, 0, 0, 0, 0, 0, 0x21, 0][..], &words(&[crc, len, len, name.len()])]
                    .concat();
            table.extend(
                [b"PK\x01\x02\x14\0", &shared[..], &[0; 10], &words(&[body.len()]), name].concat(),
            );
            body.extend([b"PK\x03\x04", &shared[..], name, contents].concat());
        }
        let end = words(&[0, entries.len() * 0x10001, table.len(), body.len()]);
        [&body[..], &table, b"PK\x05\x06", &end, &[0, 0]].concat()
    }
}
