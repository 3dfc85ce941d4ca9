//! A player that does the costliest things that the default rules allow.

use std::convert::Infallible;
use std::time::Duration;

use carom_client::wire::{Query, Request};
use carom_client::{Client, Options, Place};
use carom_core::{BodyDef, Move, Response, Shape};

use crate::Outcome;

const BODIES: usize = 8;

/// Turns thin bodies as fast as their budgets pay for, and keeps asking what the longest and widest move would do.
pub async fn run(options: Options) -> Outcome<Infallible> {
    let client = Client::connect(options).await?;
    let allowance = client.welcome().ok_or("no welcome came")?.allowance;
    let first = client.spawn(&BodyDef::new(Shape::rect(96.0, 0.01), [0.0, 0.0]), Place::Random).await?;
    let mut bodies = vec![first];
    while bodies.len() < BODIES {
        let def = BodyDef::new(Shape::rect(96.0, 0.01), [0.0, 0.0]).response(Response::Walk).step_up(16.0).snap(16.0);
        bodies.push(client.spawn(&def, Place::From(first.into())).await?);
    }
    let widest = Move::new([allowance.longest_move, 0.0]).turn(allowance.longest_turn);
    let ask = || client.request(Request::Query(Query::TryMove(first.into(), widest.into())));
    let mut asked: Vec<_> = (0..256).map(|_| ask()).collect();
    let mut frames = tokio::time::interval(Duration::from_secs(1) / 60);
    for frame in 0.. {
        frames.tick().await;
        while client.poll().is_some() {}
        for pending in &mut asked {
            // One that leaves its range is refused, which costs the server less and is no fault.
            if pending.try_take().is_some() {
                *pending = ask();
            }
        }
        let way = if frame % 40 < 20 { 1.0 } else { -1.0 };
        for &body in &bodies {
            client.move_by(body, Move::new([13.0 * way, 13.0]).turn(59.0))?;
        }
    }
    Err("the frames ran out of numbers".into())
}
