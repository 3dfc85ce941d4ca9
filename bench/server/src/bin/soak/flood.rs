//! A player that sends requests and datagrams as fast as it can, and reads every reply so that it is not held back.

use std::convert::Infallible;
use std::sync::Arc;

use carom_client::wire::{
    ClientDatagram, ClientMessage, Filter, Hello, Input, Move, PlayerMove, Probe, Query, Request, Want,
};
use carom_client::{Congestion, Role, Trust};
use carom_proto::{VERSION, frame, quic};
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{ClientConfig, Connection, Endpoint, RecvStream, SendStream};

use crate::Outcome;

pub async fn run(address: &str, trust: &Trust) -> Outcome<Infallible> {
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(trust.tls())?));
    config.transport_config(Arc::new(quic::transport(Congestion::default())));
    let endpoint = Endpoint::client(([127, 0, 0, 1], 0).into())?;
    let connection = endpoint.connect_with(config, address.parse()?, "localhost")?.await?;
    let (writer, reader) = connection.open_bi().await?;
    tokio::select! {
        ended = ask(writer) => ended,
        ended = listen(reader) => ended,
        ended = spray(&connection) => ended,
    }
}

async fn ask(mut writer: SendStream) -> Outcome<Infallible> {
    let (room, role, name) = (Some("flooded".into()), Role::Player, String::new());
    let hello =
        Hello { version: VERSION, oldest_version: VERSION, simulation: 0, room, role, name, token: None, resume: None };
    writer.write_all(&frame::framed(&ClientMessage::Hello(hello))).await?;
    let ray = Probe::Ray { from: [0.0; 2], to: [500.0; 2], want: Want::All };
    for number in 1.. {
        let request = Request::Query(Query::Probe(Filter::default(), vec![ray.clone(); 8]));
        writer.write_all(&frame::framed(&ClientMessage::Request { number, request })).await?;
    }
    Err("the requests ran out of numbers".into())
}

async fn listen(mut reader: RecvStream) -> Outcome<Infallible> {
    while reader.read_chunk(usize::MAX, false).await?.is_some() {}
    Err("the server ended the stream".into())
}

/// Small datagrams cost the server most for each byte.
async fn spray(connection: &Connection) -> Outcome<Infallible> {
    let stray = PlayerMove { tick: 0, after: 0, body: Default::default(), warps: 0, motion: Move::default() };
    let datagram = frame::encode(&ClientDatagram::Input(Input { ack: 0, first: 1, moves: vec![stray] }));
    loop {
        connection.send_datagram_wait(datagram.clone()).await?;
        tokio::task::coop::consume_budget().await;
    }
}
