//! The TLS settings of every transport.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;

use crate::ops::Certificates;

/// TLS 1.3 with the server's certificates, offering these protocols.
pub(crate) fn config(certificates: &Arc<Certificates>, protocols: &[&[u8]]) -> rustls::ServerConfig {
    let mut tls = rustls::ServerConfig::builder_with_provider(Arc::new(provider()))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring supports TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(certificates.clone().resolver());
    tls.alpn_protocols = protocols.iter().map(|protocol| protocol.to_vec()).collect();
    tls
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
fn provider() -> CryptoProvider {
    use rustls::crypto::ring::{default_provider, kx_group};
    // With P-384 on offer, any client could make a handshake cost several times as much.
    CryptoProvider { kx_groups: vec![kx_group::X25519, kx_group::SECP256R1], ..default_provider() }
}
