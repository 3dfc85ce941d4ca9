//! The key file: a JSON Web Key Set (RFC 7517), so that any login service's library can read or write it.

use std::io::ErrorKind;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey};
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::{Value, json};

use crate::ops::{Error, files};

/// A shorter secret could be guessed offline from any one token.
const SECRET_BYTES: usize = 32;

pub(super) struct Key {
    pub id: String,
    pub algorithm: Algorithm,
    pub checker: DecodingKey,
    pub secret: Option<EncodingKey>,
}

impl Key {
    pub fn from_json(key: &Value) -> Result<Self, String> {
        let text = |name: &str| key[name].as_str().ok_or(format!("a key has no `{name}`"));
        let id = text("kid")?.to_owned();
        let invalid = |cause| format!("the key {id:?} is not valid: {cause}");
        let (algorithm, checker, secret) = match (text("kty")?, key["crv"].as_str()) {
            ("oct", _) => {
                let secret = URL_SAFE_NO_PAD.decode(text("k")?).ok().filter(|secret| secret.len() >= SECRET_BYTES);
                let secret = secret.ok_or(format!("the key {id:?} needs {SECRET_BYTES} or more bytes in base64url"))?;
                let signer = EncodingKey::from_secret(&secret).map_err(invalid)?;
                (Algorithm::HS256, DecodingKey::from_secret(&secret), Some(signer))
            }
            ("EC", Some("P-256")) => (Algorithm::ES256, DecodingKey::from_ec_components(text("x")?, text("y")?), None),
            ("OKP", Some("Ed25519")) => (Algorithm::EdDSA, DecodingKey::from_ed_components(text("x")?), None),
            _ => return Err(format!("the key {id:?} is none of HS256 (oct), ES256 (P-256) and EdDSA (Ed25519)")),
        };
        Ok(Self { checker: checker.map_err(invalid)?, id, algorithm, secret })
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<Key>, Error> {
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
    let id = Key::from_json(&key).map_err(failed)?.id;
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

fn parse(text: &str) -> Result<(Value, Vec<Key>), String> {
    const EXPECTED: &str = "it is not a JSON Web Key Set with a key in it; `carom-server token key FILE` makes one";
    let set: Value = serde_json::from_str(text).map_err(|_| EXPECTED)?;
    let entries = set["keys"].as_array().filter(|keys| !keys.is_empty()).ok_or(EXPECTED)?;
    let mut keys: Vec<Key> = Vec::new();
    for entry in entries {
        let key = Key::from_json(entry)?;
        if keys.iter().any(|other| other.id == key.id) {
            return Err(format!("two keys have the id {:?}", key.id));
        }
        keys.push(key);
    }
    Ok((set, keys))
}
