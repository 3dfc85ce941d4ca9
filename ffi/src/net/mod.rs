//! Online worlds: the same functions, with a server behind them.

mod connect;

mod session;

mod link;
mod live;
mod private;
mod seen;
mod wire;
