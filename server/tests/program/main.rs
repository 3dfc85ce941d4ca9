//! The `carom-server` program, run as an operator runs it.

#![cfg(unix)]

mod agones;
mod control;
mod http;
mod levels;
mod lifecycle;
mod recording;
mod saves;
mod settings;
mod socket;
mod support;
mod websocket;
