//! A server that a test has started, and just enough HTTP to ask it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{PAKKIT, Scratch};

pub struct Server {
    pub process: Child,
    /// Such as `127.0.0.1:41234`.
    pub host: String,
    pub token: String,
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Server {
    /// Its temporary files go to `tmp` in the scratch folder.
    pub fn start(scratch: &Scratch, arguments: &str) -> Self {
        std::fs::create_dir_all(scratch.path("tmp")).unwrap();
        let mut command = scratch.command(PAKKIT);
        command.args(["browse", "--no-open"]).args(arguments.split_whitespace());
        command.env("TMPDIR", scratch.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut process, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let steps: Vec<&str> = url.split('/').collect();
        assert_eq!(steps.len(), 5, "no address in {url:?}");
        Self { process, host: steps[2].into(), token: steps[3].into() }
    }

    /// Sends the head of a request just as it is given.
    pub fn begin(&self, method: &str, path: &str, headers: &[String], len: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let head = format!("{method} {path} HTTP/1.0\r\n{headers}Content-Length: {len}\r\n\r\n");
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    /// What the page itself would send.
    pub fn own_headers(&self) -> Vec<String> {
        vec![format!("Host: {}", self.host), format!("Origin: http://{}", self.host)]
    }

    pub fn path(&self, route: &str, request: &Value) -> String {
        let query: String =
            request.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect();
        format!("/{}/api/{route}?q={query}", self.token)
    }

    pub fn get(&self, route: &str, request: Value) -> Answer {
        Answer::read(self.begin("GET", &self.path(route, &request), &self.own_headers(), 0))
    }

    pub fn post(&self, route: &str, request: Value, upload: &[u8]) -> Answer {
        let body = [format!("{request}\n").as_bytes(), upload].concat();
        let path = self.path(route, &json!({}));
        let mut stream = self.begin("POST", &path, &self.own_headers(), body.len());
        stream.write_all(&body).unwrap();
        Answer::read(stream)
    }

    pub fn stage(&self, pack: &str, change: Value, upload: &[u8]) -> Answer {
        let request = json!({ "place": { "path": pack }, "action": "stage", "change": change });
        self.post("edit", request, upload)
    }

    pub fn add(&self, pack: &str, name: &str, contents: &[u8]) -> Answer {
        let files = [json!({ "name": name, "size": contents.len() })];
        self.stage(pack, json!({ "type": "add", "folder": "", "files": files }), contents)
    }

    /// `request` need not name the place.
    pub fn post_to(&self, route: &str, pack: &str, mut request: Value) -> Answer {
        request["place"] = json!({ "path": pack });
        self.post(route, request, b"")
    }

    pub fn summary(&self, pack: &str) -> Value {
        self.get("source", json!({ "place": { "path": pack } })).ok().json()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Answer {
    pub fn read(mut stream: impl Read) -> Self {
        let mut all = Vec::new();
        stream.read_to_end(&mut all).unwrap();
        let end = all.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&all[..end]).to_lowercase();
        Self { status: head[9..12].parse().unwrap(), head, body: all.split_off(end + 4) }
    }

    /// Asserts the status, and that the body holds `expected`.
    #[track_caller]
    pub fn is(self, status: u16, expected: &str) -> Self {
        let text = self.text();
        assert!(self.status == status && text.contains(expected), "{}: {text}", self.status);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.is(200, "")
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}
