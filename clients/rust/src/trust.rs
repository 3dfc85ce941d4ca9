//! Which certificates a client accepts. There is no way to accept any.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, ConfigBuilder, DigitallySignedStruct, RootCertStore, SignatureScheme, WantsVerifier};

use crate::{Code, Fault};

/// Which certificates to accept from a server.
#[derive(Clone, Debug)]
pub struct Trust(Arc<ClientConfig>);

impl Trust {
    /// Accepts only a certificate with this SHA-256, in hexadecimal. Several may be given, with commas between.
    ///
    /// # Errors
    /// If one is not 64 hexadecimal digits.
    pub fn pinned(hashes: &str) -> Result<Self, Fault> {
        let parse = |text: &str| {
            let mut hash = [0; 32];
            hex::decode_to_slice(text.trim().replace(':', ""), &mut hash).map(|()| hash).map_err(|_| {
                Fault::new(Code::BadData, format!("a certificate hash is 64 hexadecimal digits, and {text:?} is not"))
            })
        };
        let hashes = hashes.split(',').map(parse).collect::<Result<_, _>>()?;
        let algorithms = provider().signature_verification_algorithms;
        let verifier = Arc::new(Pins { hashes, algorithms });
        Ok(Self::from_config(builder().dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth()))
    }

    /// Accepts a certificate for the server's name from one of the authorities in a PEM file's contents.
    ///
    /// # Errors
    /// If there is no usable certificate in it.
    pub fn authorities(pem: &[u8]) -> Result<Self, Fault> {
        Self::from_roots(CertificateDer::pem_slice_iter(pem).flatten(), "the PEM text")
    }

    /// Accepts a certificate for the server's name from an authority that the operating system trusts.
    ///
    /// # Errors
    /// If the system has none.
    pub fn system() -> Result<Self, Fault> {
        Self::from_roots(rustls_native_certs::load_native_certs().certs, "the system's store")
    }

    fn from_roots(
        certificates: impl IntoIterator<Item = CertificateDer<'static>>,
        source: &str,
    ) -> Result<Self, Fault> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        if roots.is_empty() {
            return Err(Fault::new(Code::BadData, format!("{source} has no certificate of an authority")));
        }
        Ok(Self::from_config(builder().with_root_certificates(roots).with_no_client_auth()))
    }

    fn from_config(mut config: ClientConfig) -> Self {
        config.alpn_protocols = vec![carom_proto::quic::ALPN.to_vec()];
        Self(Arc::new(config))
    }

    /// The TLS settings. They are for Carom's own tests, and change with rustls.
    #[doc(hidden)]
    pub fn tls(&self) -> Arc<ClientConfig> {
        self.0.clone()
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
fn provider() -> CryptoProvider {
    use rustls::crypto::ring::{default_provider, kx_group};
    // The provider's own first choice is P-384, which costs the server several times as much.
    CryptoProvider { kx_groups: vec![kx_group::X25519, kx_group::SECP256R1], ..default_provider() }
}

fn builder() -> ConfigBuilder<ClientConfig, WantsVerifier> {
    ClientConfig::builder_with_provider(Arc::new(provider()))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring supports TLS 1.3")
}

/// Knows a server by its certificate's hash, and still makes it prove that it has the key.
#[derive(Debug)]
struct Pins {
    hashes: Vec<[u8; 32]>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pins {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let hash = ring::digest::digest(&ring::digest::SHA256, certificate);
        if self.hashes.iter().any(|pinned| pinned == hash.as_ref()) {
            return Ok(ServerCertVerified::assertion());
        }
        Err(rustls::Error::General(format!("its certificate's SHA-256 is {}, not the one given", hex::encode(hash))))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
