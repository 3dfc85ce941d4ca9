//! The server's TLS identity: PEM files that are reloaded, or generated certificates that rotate.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, SystemTime};

use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use super::Error;

const HOUR: Duration = Duration::from_secs(3600);
/// Browsers accept a pinned certificate only if it is valid for under 14 days.
const VALIDITY: Duration = HOUR.saturating_mul(13 * 24);
/// A generated certificate is announced for one period and then served for another, all within its validity.
const PERIOD: Duration = HOUR.saturating_mul(6 * 24);

/// The certificate that new connections are shown. Changing it leaves open connections alone.
#[derive(Debug)]
pub struct Certificates(RwLock<Source>);

#[derive(Debug, Clone)]
enum Source {
    Generated { current: Generated, next: Generated },
    Files { current: Arc<CertifiedKey>, chain: PathBuf, key: PathBuf },
}

#[derive(Debug, Clone)]
struct Generated {
    certified: Arc<CertifiedKey>,
    made: SystemTime,
}

impl Certificates {
    /// Generates a self-signed P-256 certificate, and the one that will follow it.
    pub fn generate() -> Result<Self, Error> {
        let now = SystemTime::now();
        Ok(Self(RwLock::new(Source::Generated { current: Generated::at(now)?, next: Generated::at(now)? })))
    }

    /// Reads a certificate chain and its private key from PEM files.
    pub fn from_pem(chain: &Path, key: &Path) -> Result<Self, Error> {
        let current = read_pem(chain, key)?;
        Ok(Self(RwLock::new(Source::Files { current, chain: chain.into(), key: key.into() })))
    }

    /// The SHA-256 of the certificate now served, in hexadecimal.
    pub fn sha256(&self) -> String {
        sha256(self.source().current())
    }

    /// The hashes that a client should pin: today's, then that of the generated certificate that comes next.
    pub fn pins(&self) -> Vec<String> {
        match self.source() {
            Source::Generated { current, next } => vec![sha256(&current.certified), sha256(&next.certified)],
            Source::Files { current, .. } => vec![sha256(&current)],
        }
    }

    /// Whether the certificate is self-signed, so that clients must pin it.
    pub fn is_generated(&self) -> bool {
        matches!(self.source(), Source::Generated { .. })
    }

    /// Rereads the files, or rotates if that is due at `now`, and says whether the certificate changed.
    ///
    /// After an error the old certificate is still served.
    pub fn refresh(&self, now: SystemTime) -> Result<bool, Error> {
        let old = self.source();
        let new = match old.clone() {
            Source::Files { chain, key, .. } => Source::Files { current: read_pem(&chain, &key)?, chain, key },
            Source::Generated { next, .. } if next.age(now) < PERIOD => return Ok(false),
            Source::Generated { next, .. } => {
                // After a long sleep the announced certificate would expire before its turn is over.
                let current = if next.age(now) + PERIOD + HOUR < VALIDITY { next } else { Generated::at(now)? };
                Source::Generated { current, next: Generated::at(now)? }
            }
        };
        let changed = new.current().cert != old.current().cert;
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = new;
        Ok(changed)
    }

    pub(crate) fn resolver(self: Arc<Self>) -> Arc<dyn ResolvesServerCert> {
        Arc::new(Resolver(self))
    }

    fn source(&self) -> Source {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Keeps rustls's trait, and so its version, out of the public interface.
#[derive(Debug)]
struct Resolver(Arc<Certificates>);

impl ResolvesServerCert for Resolver {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.0.source().current().clone())
    }
}

impl Source {
    fn current(&self) -> &Arc<CertifiedKey> {
        match self {
            Self::Generated { current, .. } => &current.certified,
            Self::Files { current, .. } => current,
        }
    }
}

impl Generated {
    fn at(now: SystemTime) -> Result<Self, Error> {
        let generate = || -> Result<_, Box<dyn std::error::Error>> {
            let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
            let mut params = rcgen::CertificateParams::new(["localhost", "127.0.0.1", "::1"].map(String::from))?;
            // Starting in the past allows for clients whose clocks are behind.
            params.not_before = (now - HOUR).into();
            params.not_after = (now - HOUR + VALIDITY).into();
            let chain = vec![params.self_signed(&key)?.into()];
            let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
            Ok(certify(chain, &key)?)
        };
        let certified = generate().map_err(|cause| Error::new(format!("cannot generate a certificate: {cause}")))?;
        Ok(Self { certified: Arc::new(certified), made: now })
    }

    /// A clock set back to before the certificate is valid makes it as useless as old age does.
    fn age(&self, now: SystemTime) -> Duration {
        (now + HOUR).duration_since(self.made).map_or(VALIDITY, |age| age.saturating_sub(HOUR))
    }
}

fn read_pem(chain_path: &Path, key_path: &Path) -> Result<Arc<CertifiedKey>, Error> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(chain_path)
        .and_then(Iterator::collect)
        .map_err(|cause| Error::file("cannot read the certificate", chain_path, cause))?;
    if chain.is_empty() {
        return Err(Error::file("cannot read the certificate", chain_path, "it holds no PEM certificate"));
    }
    let key = PrivateKeyDer::from_pem_file(key_path)
        .map_err(|cause| Error::file("cannot read the private key", key_path, cause))?;
    certify(chain, &key).map(Arc::new).map_err(|cause| {
        let problem = format!("it does not go with the certificate {} ({cause})", chain_path.display());
        Error::file("cannot use the private key", key_path, problem)
    })
}

fn certify(chain: Vec<CertificateDer<'static>>, key: &PrivateKeyDer) -> Result<CertifiedKey, rustls::Error> {
    let certified = CertifiedKey::new(chain, any_supported_type(key)?);
    certified.keys_match().map(|()| certified)
}

fn sha256(certified: &CertifiedKey) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, &certified.cert[0]);
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write_pair(folder: &Path, name: &str) -> (PathBuf, PathBuf) {
        let pair = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        let paths = (folder.join(format!("{name}.pem")), folder.join(format!("{name}.key")));
        std::fs::write(&paths.0, pair.cert.pem()).unwrap();
        std::fs::write(&paths.1, pair.signing_key.serialize_pem()).unwrap();
        paths
    }

    #[test]
    fn rotation_serves_the_certificate_that_was_announced() {
        let certificates = Certificates::generate().unwrap();
        let (start, pins) = (SystemTime::now(), certificates.pins());
        assert!(!certificates.refresh(start + PERIOD - HOUR).unwrap());
        assert_eq!(certificates.sha256(), pins[0]);
        assert!(certificates.refresh(start + PERIOD).unwrap());
        assert_eq!(certificates.sha256(), pins[1]);
        assert!(!pins.contains(&certificates.pins()[1]));
    }

    #[test]
    fn a_jump_of_the_clock_replaces_both_certificates() {
        for now in [SystemTime::now() + VALIDITY, SystemTime::now() - 2 * HOUR] {
            let certificates = Certificates::generate().unwrap();
            let pins = certificates.pins();
            assert!(certificates.refresh(now).unwrap());
            assert!(!pins.contains(&certificates.sha256()));
        }
    }

    #[test]
    fn a_half_replaced_pair_keeps_the_old_certificate_until_both_files_are_new() {
        let folder = tempfile::tempdir().unwrap();
        let (chain, key) = write_pair(folder.path(), "live");
        let (new_chain, new_key) = write_pair(folder.path(), "new");
        let certificates = Certificates::from_pem(&chain, &key).unwrap();
        let old = certificates.sha256();
        assert!(!certificates.refresh(SystemTime::now()).unwrap());

        std::fs::rename(new_chain, chain).unwrap();
        let error = certificates.refresh(SystemTime::now()).unwrap_err().to_string();
        assert!(error.contains("does not go with"), "{error}");
        assert_eq!(certificates.sha256(), old);

        std::fs::rename(new_key, key).unwrap();
        assert!(certificates.refresh(SystemTime::now()).unwrap());
        assert_ne!(certificates.sha256(), old);
    }
}
