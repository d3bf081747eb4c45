//! Serves a built site on loopback.

mod header_rules;
mod response;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::thread;

use anyhow::{Context, Result};

use self::response::Response;

/// A browser keeps projects and history per origin, so the port must be the same each time.
const DEFAULT_PORT: u16 = 7340;
/// Cookies of other local apps arrive here too, whatever their port.
const MAX_REQUEST_BYTES: usize = 256 * 1024;

pub struct Server(TcpListener);

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let port = port.unwrap_or(DEFAULT_PORT);
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self).with_context(|| {
            format!("could not use port {port}; Deskhand may be running already, or else choose another with --port")
        })
    }

    /// Reads each file when it is asked for, so that a reload shows a new build.
    pub fn serve(self, site: &Path) -> Result<()> {
        println!("\nDeskhand is at http://{}/", self.0.local_addr()?);
        println!("Open it in Chrome or Edge. Ctrl+C stops the server.");
        thread::scope(|threads| {
            for connection in self.0.incoming().flatten() {
                // An error means that the browser hung up, which it may do at any time.
                threads.spawn(|| drop(answer(connection, site)));
            }
        });
        Ok(())
    }
}

fn answer(mut connection: TcpStream, site: &Path) -> io::Result<()> {
    let (method, target) = read_request(&mut connection)?;
    let response = match method.as_str() {
        "GET" | "HEAD" => Response::to_get(site, &target),
        _ => Response::plain("405 Method Not Allowed", "This server only sends files."),
    };
    let Response { status, headers, body } = response;
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    connection.write_all(head.as_bytes())?;
    if method == "HEAD" { Ok(()) } else { connection.write_all(&body) }
}

/// Returns the method and the target.
fn read_request(connection: &mut TcpStream) -> io::Result<(String, String)> {
    let mut buffer = vec![0; MAX_REQUEST_BYTES];
    let mut filled = 0;
    loop {
        match connection.read(&mut buffer[filled..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&buffer[..filled]).map_err(io::Error::other)?.is_complete() {
            return Ok((request.method.unwrap_or_default().into(), request.path.unwrap_or_default().into()));
        }
    }
}
