//! The key file: a JSON Web Key Set (RFC 7517), so that any login service's library can read or write it.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey};
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::{Value, json};

use crate::ops::{Error, files};

/// A shorter secret could be guessed offline from any one token.
const SECRET_BYTES: usize = 32;
/// The sizes of RSA key that RFC 7518 allows and `ring` checks.
const RSA_BITS: RangeInclusive<usize> = 2048..=8192;

pub(super) struct Key {
    pub id: Option<String>,
    pub algorithm: Algorithm,
    pub checker: DecodingKey,
    pub secret: Option<EncodingKey>,
}

/// The keys of a file that can check tokens.
#[derive(Default)]
pub(super) struct KeySet {
    pub keys: Vec<Key>,
    /// Why each of the others cannot. RFC 7517 says to pass over them.
    pub ignored: Vec<String>,
}

impl Key {
    /// Reads a key, or says what is wrong with it.
    pub fn from_json(key: &Value) -> Result<Self, String> {
        let is_for_signatures = key["use"].as_str().is_none_or(|purpose| purpose == "sig")
            && key["key_ops"].as_array().is_none_or(|uses| uses.iter().any(|it| it == "verify" || it == "sign"));
        if !is_for_signatures {
            return Err("is not for signatures".into());
        }
        let text = |name: &str| key[name].as_str().ok_or(format!("has no `{name}`"));
        let bytes = |name| URL_SAFE_NO_PAD.decode(text(name)?).map_err(|_| format!("needs `{name}` in base64url"));
        let invalid = |cause| format!("is not valid: {cause}");
        let (algorithm, checker, secret) = match (text("kty")?, key["crv"].as_str(), key["alg"].as_str()) {
            ("oct", ..) => {
                let secret = bytes("k").ok().filter(|secret| secret.len() >= SECRET_BYTES);
                let secret = secret.ok_or(format!("needs {SECRET_BYTES} or more bytes in base64url"))?;
                let signer = EncodingKey::from_secret(&secret).map_err(invalid)?;
                (Algorithm::HS256, DecodingKey::from_secret(&secret), Some(signer))
            }
            ("RSA", _, None | Some("RS256")) => {
                // Some libraries write a sign byte first.
                let modulus: Vec<u8> = bytes("n")?.into_iter().skip_while(|&byte| byte == 0).collect();
                if !RSA_BITS.contains(&(modulus.len() * 8)) {
                    return Err(format!("needs from {} to {} bits", RSA_BITS.start(), RSA_BITS.end()));
                }
                (Algorithm::RS256, Ok(DecodingKey::from_rsa_raw_components(&modulus, &bytes("e")?)), None)
            }
            ("EC", Some("P-256"), _) => {
                (Algorithm::ES256, DecodingKey::from_ec_components(text("x")?, text("y")?), None)
            }
            ("OKP", Some("Ed25519"), _) => (Algorithm::EdDSA, DecodingKey::from_ed_components(text("x")?), None),
            _ => return Err("is none of HS256 (oct), RS256 (RSA), ES256 (P-256) and EdDSA (Ed25519)".into()),
        };
        Ok(Self { checker: checker.map_err(invalid)?, id: key["kid"].as_str().map(Into::into), algorithm, secret })
    }
}

pub(super) fn read(path: &Path) -> Result<KeySet, Error> {
    let read = || parse(&std::fs::read_to_string(path).map_err(|cause| cause.to_string())?);
    read().map(|(_, keys)| keys).map_err(|cause| Error::file("cannot read the token keys", path, cause))
}

pub(super) fn add_secret(path: &Path) -> Result<String, Error> {
    let failed = |cause: String| Error::file("cannot add a key to", path, cause);
    let mut set = match std::fs::read_to_string(path) {
        Ok(text) => parse(&text).map_err(failed)?.0,
        Err(cause) if cause.kind() == ErrorKind::NotFound => json!({ "keys": [] }),
        Err(cause) => return Err(failed(cause.to_string())),
    };
    let key = new_secret()?;
    let id = Key::from_json(&key).map_err(failed)?.id.unwrap_or_default();
    if let Some(keys) = set["keys"].as_array_mut() {
        keys.push(key);
    }
    files::replace(path, &format!("{set:#}\n"), true).map_err(|cause| failed(cause.to_string()))?;
    Ok(id)
}

pub(super) fn new_secret() -> Result<Value, Error> {
    let mut random = [0; SECRET_BYTES + 6];
    SystemRandom::new().fill(&mut random).map_err(|_| Error::new("the system has no source of random numbers"))?;
    let (secret, id) = random.split_at(SECRET_BYTES);
    Ok(json!({ "kty": "oct", "alg": "HS256", "kid": URL_SAFE_NO_PAD.encode(id), "k": URL_SAFE_NO_PAD.encode(secret) }))
}

fn parse(text: &str) -> Result<(Value, KeySet), String> {
    const EXPECTED: &str = "it is not a JSON Web Key Set with a key in it; `carom-server token key FILE` makes one";
    let set: Value = serde_json::from_str(text).map_err(|_| EXPECTED)?;
    let entries = set["keys"].as_array().filter(|keys| !keys.is_empty()).ok_or(EXPECTED)?;
    let mut found = KeySet::default();
    for (number, entry) in (1..).zip(entries) {
        let name = entry["kid"].as_str().map_or(format!("number {number}"), |id| format!("{id:?}"));
        match Key::from_json(entry) {
            Ok(key) if key.id.is_some() && found.keys.iter().any(|other| other.id == key.id) => {
                return Err(format!("two keys have the id {name}"));
            }
            Ok(key) => found.keys.push(key),
            Err(problem) => found.ignored.push(format!("the key {name} {problem}")),
        }
    }
    if found.keys.is_empty() { Err(found.ignored.join("; ")) } else { Ok((set, found)) }
}
