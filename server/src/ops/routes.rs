//! What the HTTP port shows, and to whom.

use std::sync::Arc;

use carom_proto::Role;
use hyper::{StatusCode, header};
use serde_json::json;

use super::http::{self, Request, Response};
use super::metrics::{self, Metrics};
use super::tokens::ANY_ROOM;
use super::{Certificates, Keys, page};
use crate::Server;

pub(super) struct Routes {
    pub server: Server,
    pub certificates: Arc<Certificates>,
    pub keys: Option<Arc<Keys>>,
    pub metrics: Arc<Metrics>,
}

impl Routes {
    pub fn answer(&self, request: &Request) -> Response {
        match request.path() {
            "/healthz" => http::text(StatusCode::OK, "ok"),
            "/readyz" if self.server.is_draining() => http::text(StatusCode::SERVICE_UNAVAILABLE, "draining"),
            "/readyz" => http::text(StatusCode::OK, "ready"),
            "/certificate" => self.certificate(),
            "/rooms" => self.visible_room(request).map_or_else(unauthorised, |visible| self.rooms(&visible)),
            "/metrics" => match self.visible_room(request).as_deref() {
                Ok(ANY_ROOM) => http::content(metrics::CONTENT_TYPE, self.metrics.render(&self.server)),
                Ok(_) => unauthorised("metrics need a token for the room *"),
                Err(reason) => unauthorised(reason),
            },
            path => page::file(path),
        }
    }

    /// All that a handshake would reveal anyway, so a page of any origin may read it.
    fn certificate(&self) -> Response {
        let pins = self.certificates.pins();
        let answer = http::json(&json!({
            "cert_sha256": pins[0],
            "pins": pins,
            "generated": self.certificates.is_generated(),
            "quic": self.server.local_addr(),
        }));
        http::with_header(answer, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
    }

    fn rooms(&self, visible: &str) -> Response {
        let mut rooms = self.server.rooms();
        rooms.retain(|room| visible == ANY_ROOM || room.name == visible);
        http::json(&json!({ "rooms": rooms }))
    }

    /// The room that the sender of `request` may look at, which may be every room.
    fn visible_room(&self, request: &Request) -> Result<String, &'static str> {
        if request.is_local() {
            return Ok(ANY_ROOM.into());
        }
        let keys = self.keys.as_ref().ok_or("off loopback this needs a token, and the server has no --token-keys")?;
        let claims = keys.claims(request.bearer_token().ok_or("off loopback this needs a bearer token")?)?;
        if claims.role == Role::Player { Err("this needs a spectator's or a backend's token") } else { Ok(claims.room) }
    }
}

fn unauthorised(reason: &str) -> Response {
    http::with_header(http::text(StatusCode::UNAUTHORIZED, reason), header::WWW_AUTHENTICATE, "Bearer")
}
