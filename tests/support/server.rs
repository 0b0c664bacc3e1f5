//! An HTTP server on a loopback port, which answers from a table and keeps what it is asked.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// A path, a status with any header lines after it, and a body.
pub type Route<'a> = (&'a str, &'a str, &'a str);

pub struct Server {
    pub origin: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn new(routes: &[Route]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let answer = |&(path, head, body): &Route| {
            let head = head.replace('\n', "\r\n");
            (
                path.to_owned(),
                format!(
                    "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                ),
            )
        };
        let (answers, requests): (Vec<_>, _) = (
            routes.iter().chain([&("", "404 Not Found", "")]).map(answer).collect(),
            server.requests.clone(),
        );
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream);
                let found = answers
                    .iter()
                    .find(|it| request.split(' ').nth(1) == Some(&it.0))
                    .or(answers.last());
                requests.lock().unwrap().push(request);
                let _ = stream.write_all(found.unwrap().1.as_bytes());
            }
        });
        server
    }

    /// The method, the path and the body of each, in order of arrival.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> String {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let length = head.iter().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
    let mut request = head[0].trim_end_matches("HTTP/1.1").to_owned();
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
    request.trim_end().to_owned()
}
