//! The inspector's files. `clients/web` builds them, and they are committed so that building the server needs no Node.

use hyper::StatusCode;

use super::http::{self, Response};

/// The file at `path`, or a 404.
pub(super) fn file(path: &str) -> Response {
    match path {
        "/" => http::content("text/html; charset=utf-8", include_str!("../../page/index.html")),
        "/inspector.css" => http::content("text/css; charset=utf-8", include_str!("../../page/inspector.css")),
        "/inspector.js" => http::content("text/javascript; charset=utf-8", include_str!("../../page/inspector.js")),
        _ => http::text(StatusCode::NOT_FOUND, "no such page"),
    }
}
