//! What the HTTP port shows and does, and for whom.

use std::sync::Arc;

use carom_proto::wire::{Control, Who};
use carom_proto::{Code, Role};
use hyper::{Method, StatusCode, header};
use serde_json::json;

use super::http::{self, Request, Response};
use super::level_notes::LevelNotes;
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
            "/kick" | "/ban" | "/close" if request.method() == Method::POST => self.control(request),
            "/kick" | "/ban" | "/close" => http::only("POST"),
            _ if !request.is_reading() => http::only("GET, HEAD"),
            "/healthz" => http::text(StatusCode::OK, "ok"),
            "/readyz" if self.server.is_draining() => http::text(StatusCode::SERVICE_UNAVAILABLE, "draining"),
            "/readyz" => http::text(StatusCode::OK, "ready"),
            "/certificate" => self.certificate(),
            "/rooms" => self.visible_room(request).map_or_else(unauthorised, |visible| self.rooms(&visible)),
            "/level" => self.visible_room(request).map_or_else(unauthorised, |visible| self.level(request, &visible)),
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
        rooms.retain(|room| shows(visible, &room.name));
        let levels = self.server.levels();
        let names: Vec<_> = levels.names().filter(|name| shows(visible, name)).collect();
        http::json(&json!({ "rooms": rooms, "levels": names }))
    }

    /// Of the level that a room has, or would have if it were made.
    fn level(&self, request: &Request, visible: &str) -> Response {
        let Some(room) = request.parameter("room") else {
            return http::text(StatusCode::BAD_REQUEST, "this needs the parameter `room`");
        };
        if !shows(visible, &room) {
            return unauthorised("the token is for another room");
        }
        let levels = self.server.levels();
        http::json(&json!(LevelNotes::new(levels.of_room(&room).0, levels.map_of_room(&room))))
    }

    fn control(&self, request: &Request) -> Response {
        let (room, control) = match order_of(request) {
            Ok(order) => order,
            Err(problem) => return http::text(StatusCode::BAD_REQUEST, &problem),
        };
        if let Err(reason) = self.check_backend(request, &room) {
            return unauthorised(reason);
        }
        match tokio::runtime::Handle::current().block_on(self.server.control(&room, control)) {
            Ok(()) => http::text(StatusCode::OK, "done"),
            Err(fault) if fault.code == Code::TooLarge => http::text(StatusCode::BAD_REQUEST, &fault.message),
            Err(fault) => http::text(StatusCode::NOT_FOUND, &fault.message),
        }
    }

    /// With no keys, any program on this machine could be a backend anyway.
    fn check_backend(&self, request: &Request, room: &str) -> Result<(), &'static str> {
        let Some(keys) = &self.keys else {
            let is_trusted = request.is_local() && !request.is_from_a_page();
            return is_trusted.then_some(()).ok_or("this needs a token, and the server has no --token-keys");
        };
        let claims = keys.claims(request.bearer_token().ok_or("this needs a bearer token")?)?;
        (claims.role == Role::Backend && claims.opens(room))
            .then_some(())
            .ok_or("this needs a backend's token for the room")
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

/// Whether somebody who may look at the room `visible` may look at `room`.
fn shows(visible: &str, room: &str) -> bool {
    visible == ANY_ROOM || room == visible
}

/// The room that a request names, and its order.
fn order_of(request: &Request) -> Result<(String, Control), String> {
    let text = |name| request.parameter(name).ok_or(format!("this needs the parameter `{name}`"));
    let number = |name| text(name)?.parse().map_err(|_| format!("`{name}` must be a whole number"));
    let reason = text("reason").unwrap_or_default();
    let control = match request.path() {
        "/kick" if text("member").is_ok() => Control::Kick { who: Who::Member(number("member")?), reason },
        "/kick" => Control::Kick { who: Who::Player(text("player")?), reason },
        "/ban" => Control::Ban { player: text("player")?, seconds: number("seconds")?, reason },
        _ => Control::Close { reason },
    };
    Ok((text("room")?, control))
}

fn unauthorised(reason: &str) -> Response {
    http::with_header(http::text(StatusCode::UNAUTHORIZED, reason), header::WWW_AUTHENTICATE, "Bearer")
}
