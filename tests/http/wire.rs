//! A server on a loopback port whose every byte the test decides.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Each character stands for one byte.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub target: String,
    /// As `name: value`, with the name in lower case.
    pub headers: Vec<String>,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

pub fn text_of(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    fn line(&mut self) -> Option<String> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line).ok()?;
        Some(text_of(line.trim_ascii_end())).filter(|line| !line.is_empty())
    }

    pub fn bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).ok().map(|()| bytes)
    }

    /// `None` once the other side has closed.
    pub fn request(&mut self) -> Option<Request> {
        let first = self.line()?;
        let mut words = first.split(' ').map(String::from);
        let headers = std::iter::from_fn(|| self.line()).collect();
        let mut request =
            Request { method: words.next()?, target: words.next()?, headers, body: String::new() };
        let length = request.header("content-length").map_or(0, |it| it.parse().unwrap());
        request.body = text_of(&self.bytes(length)?);
        Some(request)
    }

    pub fn send(&mut self, text: &str) {
        let bytes: Vec<_> = text.chars().map(|it| u8::try_from(it).unwrap()).collect();
        // The page may have gone.
        let _ = self.0.get_mut().write_all(&bytes);
    }

    /// Takes a status with any header lines after it. The connection stays open.
    pub fn answer(&mut self, head: &str, body: &str) {
        let (head, length) = (head.replace('\n', "\r\n"), body.chars().count());
        self.send(&format!("HTTP/1.1 {head}\r\nContent-Length: {length}\r\n\r\n{body}"));
    }

    /// Blocks until the other side closes, and returns whether it did.
    pub fn is_closed_by_client(&mut self) -> bool {
        self.0.read(&mut [0]).is_ok_and(|count| count == 0)
    }
}

/// Gives each connection a thread. Returns the origin.
pub fn listen(serve: impl Fn(Connection) + Send + Sync + 'static) -> String {
    let (listener, serve) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(serve));
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
            let serve = serve.clone();
            std::thread::spawn(move || serve(Connection(BufReader::new(stream))));
        }
    });
    origin
}

/// Hands over each request of each connection.
pub fn serve(answer: impl Fn(&Request, &mut Connection) + Send + Sync + 'static) -> String {
    listen(move |mut connection| {
        while let Some(request) = connection.request() {
            answer(&request, &mut connection);
        }
    })
}
