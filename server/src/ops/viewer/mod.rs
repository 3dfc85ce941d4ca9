//! Shows a recording in the inspector.
//!
//! The page and these routes ship in one binary, so the routes are no interface for anything else.

mod history;
mod player;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use carom_proto::frame;
use hyper::{StatusCode, header};
use serde::Serialize;
use serde_json::json;

use self::player::Player;
use super::http::{self, Request, Response};
use super::ports::HttpPort;
use super::{Error, page};
use crate::ReplayError;

/// A recording, ready to be served to a browser on this machine.
pub struct Viewer {
    player: Player,
    port: HttpPort,
}

impl Viewer {
    /// Reruns a recording once, calling `progress` with the ticks so far, and binds a free port on loopback.
    ///
    /// Call it inside a tokio runtime.
    pub fn open(path: &Path, progress: impl FnMut(u64)) -> Result<Self, Error> {
        let player = Player::open(path, progress).map_err(|cause| Error::file("cannot replay", path, cause))?;
        let port = HttpPort::bind(([127, 0, 0, 1], 0).into())?;
        Ok(Self { player, port })
    }

    /// Why only the start of the recording can be shown, if that is so.
    pub fn problem(&self) -> Option<&ReplayError> {
        self.player.problem.as_ref()
    }

    /// Where a browser finds it.
    pub fn url(&self) -> String {
        format!("{}replay", http::url(self.port.address()))
    }

    /// Serves it until this is dropped.
    pub async fn serve(self) {
        let player = Mutex::new(self.player);
        self.port.serve(move |request| answer(&player, request)).await;
    }
}

fn answer(player: &Mutex<Player>, request: &Request) -> Response {
    match request.path() {
        _ if !request.is_reading() => http::only("GET, HEAD"),
        _ if !request.is_local() => http::text(StatusCode::FORBIDDEN, "a recording is shown only on loopback"),
        "/" => http::with_header(http::text(StatusCode::FOUND, "see /replay"), header::LOCATION, "/replay"),
        "/replay" => page::file("/"),
        path => match path.strip_prefix("/recording") {
            Some(route) => recording(&mut player.lock().unwrap_or_else(PoisonError::into_inner), route)
                .unwrap_or_else(|cause| http::text(StatusCode::BAD_REQUEST, &cause.to_string())),
            None => page::file(path),
        },
    }
}

fn recording(player: &mut Player, route: &str) -> Result<Response, Box<dyn std::error::Error>> {
    Ok(match route.split('/').skip(1).collect::<Vec<_>>()[..] {
        [] => http::json(&json!({
            "room": player.room(),
            "steps": player.steps,
            "problem": player.problem.as_ref().map(ToString::to_string),
            "isCutShort": player.is_cut_short,
            "firstDifference": player.first_difference,
        })),
        ["level", step] => encoded(&player.describe(step.parse()?)?),
        ["chunks", step] => encoded(&player.describe_chunks(step.parse()?)?),
        ["frame", step, shown] => encoded(&player.frame(step.parse()?, shown.parse()?)?),
        ["ray", step, x, y, to_x, to_y, triggers] => {
            let ends = [[x.parse()?, y.parse()?], [to_x.parse()?, to_y.parse()?]];
            encoded(&player.ray(step.parse()?, ends, triggers.parse()?)?)
        }
        _ => page::file(route),
    })
}

fn encoded(value: &impl Serialize) -> Response {
    http::content("application/octet-stream", frame::encode(value))
}
