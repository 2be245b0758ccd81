//! As much HTTP as the page needs: one GET on each connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

/// The longest head of a request. Cookies for other servers on this machine come along in it.
const MAX_HEAD: usize = 64 * 1024;
const PATIENCE: Duration = Duration::from_secs(20);

/// The content security policy of every response. The page adds what it needs to this.
const POLICY: &str =
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Response {
    status: u16,
    content_type: &'static str,
    body: Vec<u8>,
    pub policy: String,
}

impl Response {
    pub fn new(status: u16, content_type: &'static str, body: Vec<u8>) -> Self {
        Self { status, content_type, body, policy: POLICY.to_owned() }
    }

    pub fn text(status: u16, text: &str) -> Self {
        Self::new(status, "text/plain; charset=utf-8", text.into())
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::new(200, "application/json", value.to_string().into_bytes())
    }

    fn head(&self) -> String {
        let Self { status, content_type, body, policy } = self;
        let reason = match status {
            200 => "OK",
            400 => "Bad Request",
            403 => "Forbidden",
            404 => "Not Found",
            405 => "Method Not Allowed",
            _ => "Error",
        };
        format!(
            "HTTP/1.1 {status} {reason}\r\n\
             Allow: GET\r\n\
             Cache-Control: no-store\r\n\
             Connection: close\r\n\
             Content-Length: {}\r\n\
             Content-Security-Policy: {policy}\r\n\
             Content-Type: {content_type}\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\n\r\n",
            body.len()
        )
    }
}

/// Reads a request, and sends what `answer` makes of its path and its query string.
///
/// An error means that the browser went away, which is nothing to report.
pub fn exchange(mut stream: TcpStream, answer: impl Fn(&str, &str) -> Response) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let mut head = Vec::new();
    let response = loop {
        let mut more = [0; 4096];
        match stream.read(&mut more)? {
            0 => return Ok(()),
            count => head.extend_from_slice(&more[..count]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head) {
            Ok(httparse::Status::Complete(_)) => break respond(&request, answer),
            Ok(httparse::Status::Partial) if head.len() < MAX_HEAD => {}
            _ => break Response::text(400, "the request is malformed or too long"),
        }
    };
    stream.write_all(response.head().as_bytes())?;
    stream.write_all(&response.body)?;
    // Closing with bytes unread would reset the connection, and could lose the response.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(1 << 20), &mut io::sink()).map(drop)
}

fn respond(
    request: &httparse::Request<'_, '_>,
    answer: impl Fn(&str, &str) -> Response,
) -> Response {
    let values = |name: &str| -> Vec<&[u8]> {
        let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| header.value).collect()
    };
    let target = request.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    // Another site can point its own name at 127.0.0.1, but the browser then sends that name.
    if !matches!(values("host")[..], [host] if is_loopback(host)) {
        return Response::text(403, "this server answers only to 127.0.0.1 and localhost");
    }
    let foreign = |site: &&[u8]| !matches!(*site, b"same-origin" | b"none");
    if path != "/" && values("sec-fetch-site").iter().any(foreign) {
        return Response::text(403, "this server answers only its own page");
    }
    if request.method != Some("GET") {
        return Response::text(405, "this server answers only GET");
    }
    answer(path, query)
}

/// Any port will do, since an SSH tunnel may change it.
fn is_loopback(host: &[u8]) -> bool {
    let host = String::from_utf8_lossy(host);
    let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}
