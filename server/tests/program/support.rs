//! Starts the real binary, and talks to it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use carom_client::{Client, Join, Options, Trust};
use serde_json::Value;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

/// The program with these arguments, and none of the caller's variables.
pub fn program(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom-server"));
    command.env_clear().args(arguments);
    command
}

/// Runs a command that must succeed, and gives its output.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// Runs a command that must fail cleanly, with `expected` in its message.
#[track_caller]
pub fn assert_refused(command: &mut Command, expected: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(message.contains(expected), "{message:?} should say {expected:?}");
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A folder of files for one test.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Makes a key file, and gives its path.
    pub fn keys(&self) -> String {
        output(&mut program(&["token", "key", &self.path("keys.json")]));
        self.path("keys.json")
    }
}

pub fn mint(keys: &str, room: &str, role: &str) -> String {
    output(&mut program(&["token", "mint", "--keys", keys, "--room", room, "--role", role]))
}

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A server on ports of the system's choosing, which is killed when dropped.
pub struct Running {
    child: Child,
    folder: Folder,
    pub quic: SocketAddr,
    pub http: SocketAddr,
    pub websocket: Option<SocketAddr>,
    pub cert_sha256: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let folder = Folder::new();
        let create = |name| std::fs::File::create(folder.path(name)).unwrap();
        command.args(["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--ready-file", &folder.path("ready")]);
        let mut child = command.stdout(create("stdout")).stderr(create("stderr")).spawn().unwrap();
        let ready = wait_for("the ready file", || {
            assert_eq!(child.try_wait().unwrap(), None, "{}", folder.read("stderr"));
            std::fs::read_to_string(folder.path("ready")).ok()
        });
        let ready: Value = serde_json::from_str(&ready).unwrap();
        let [quic, http, cert_sha256] = ["quic", "http", "cert_sha256"].map(|key| ready[key].as_str().unwrap());
        Self {
            child,
            folder,
            quic: quic.parse().unwrap(),
            http: http.parse().unwrap(),
            websocket: ready["websocket"].as_str().map(|address| address.parse().unwrap()),
            cert_sha256: cert_sha256.into(),
        }
    }

    pub fn join(&self, join: Join) -> Client {
        let client = Client::start(Options::new(self.quic, Trust::pinned(&self.cert_sha256).unwrap(), join));
        client.joined().wait().unwrap();
        client
    }

    pub fn stdout(&self) -> String {
        self.folder.read("stdout")
    }

    pub fn logs(&self) -> String {
        self.folder.read("stderr")
    }

    pub fn signal(&self, name: &str) {
        output(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]));
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    pub fn assert_exits_cleanly(&mut self) {
        assert_eq!(wait_for("the exit", || self.status()).code(), Some(0), "{}", self.logs());
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n", self.http))
    }

    pub fn get_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }

    /// Sends a request's first lines, and gives the answer's status and body.
    pub fn ask(&self, head: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.http).unwrap();
        stream.write_all(format!("{head}Connection: close\r\n\r\n").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
