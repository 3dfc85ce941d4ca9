//! Tokens: JWTs that a login service mints, and the keys that check them.

mod key_file;
mod signing;

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use carom_proto::Role;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Header, Validation};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Number, Value};

use self::key_file::{Key, KeySet};
use super::Error;
use crate::{Grant, Verifier};

/// The room claim that opens every room.
pub(super) const ANY_ROOM: &str = "*";
/// How far the login service's clock may be ahead of ours.
const CLOCK_SKEW_SECONDS: u64 = 30;

/// What a token says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claims {
    /// The room that it opens, or `*` for every room.
    pub room: String,
    /// The role that its holder may take.
    pub role: Role,
    /// The player that its holder is.
    #[serde(default, deserialize_with = "player", skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// When it expires, in seconds since 1970.
    #[serde(deserialize_with = "date")]
    pub exp: u64,
    /// When it starts to be valid, in seconds since 1970.
    #[serde(default, deserialize_with = "optional_date", skip_serializing_if = "Option::is_none")]
    pub nbf: Option<u64>,
}

/// Login services often number their players.
fn player<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(name) => Ok(Some(name)),
        // As a float, two players' numbers could round to one.
        Value::Number(number) if !number.is_f64() => Ok(Some(number.to_string())),
        _ => Err(de::Error::custom("a player is a string or a whole number")),
    }
}

/// RFC 7519 lets a date have a fraction.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    optional_date(deserializer)?.ok_or_else(|| de::Error::custom("a date is a number"))
}

fn optional_date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let number = Option::<Number>::deserialize(deserializer)?;
    Ok(number.and_then(|number| number.as_u64().or(number.as_f64().map(|seconds| seconds as u64))))
}

impl Claims {
    /// Claims that allow `role` in `room` from now for `lifetime`.
    pub fn new(room: impl Into<String>, role: Role, lifetime: Duration) -> Self {
        let exp = jsonwebtoken::get_current_timestamp().saturating_add(lifetime.as_secs());
        Self { room: room.into(), role, player: None, exp, nbf: None }
    }

    /// Whether the token is good for `room`.
    pub(super) fn opens(&self, room: &str) -> bool {
        self.room == ANY_ROOM || self.room == room
    }
}

/// The keys that tokens are checked against, read from a JSON Web Key Set.
pub struct Keys {
    keys: RwLock<Arc<KeySet>>,
    path: Option<PathBuf>,
}

impl Keys {
    /// One new secret key that is kept only in memory.
    pub fn generate() -> Result<Self, Error> {
        let key = Key::from_json(&key_file::new_secret()?).map_err(Error::new)?;
        Ok(Self::new(KeySet { keys: vec![key], ignored: Vec::new() }, None))
    }

    /// Reads a key file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let keys = Self::new(KeySet::default(), Some(path.into()));
        keys.reload()?;
        Ok(keys)
    }

    /// Adds a new secret key to the file at `path`, which need not exist yet, and returns its id.
    pub(crate) fn add_to_file(path: &Path) -> Result<String, Error> {
        key_file::add_secret(path)
    }

    fn new(keys: KeySet, path: Option<PathBuf>) -> Self {
        signing::install();
        Self { keys: RwLock::new(keys.into()), path }
    }

    /// Rereads the key file. After an error the old keys still hold.
    pub fn reload(&self) -> Result<(), Error> {
        if let Some(path) = &self.path {
            let (keys, before) = (key_file::read(path)?, self.keys());
            for problem in keys.ignored.iter().filter(|problem| !before.ignored.contains(problem)) {
                tracing::warn!(?path, "{problem}, and is passed over");
            }
            *self.keys.write().unwrap_or_else(PoisonError::into_inner) = keys.into();
        }
        Ok(())
    }

    /// Signs a token with the last secret key.
    pub fn mint(&self, claims: &Claims) -> Result<String, Error> {
        let keys = self.keys();
        let Some((key, secret)) = keys.keys.iter().rev().find_map(|key| Some((key, key.secret.as_ref()?))) else {
            return Err(Error::new("the key file has only public keys, which can check tokens but not make them"));
        };
        let mut header = Header::new(key.algorithm);
        header.kid.clone_from(&key.id);
        jsonwebtoken::encode(&header, claims, secret).map_err(Error::new)
    }

    /// Checks a token's signature and dates. The reason for a refusal never quotes the token.
    pub(super) fn claims(&self, token: &str) -> Result<Claims, &'static str> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| "the token is not a signed JWT")?;
        let KeySet { keys, .. } = &*self.keys();
        let named = keys.iter().find(|key| key.id.is_some() && key.id == header.kid);
        let is_candidate = |key: &&Key| match named {
            Some(named) => key.id == named.id,
            None => key.id.is_none() || (header.kid.is_none() && keys.len() == 1),
        };
        let no_key = if header.kid.is_some() {
            "the token names an unknown key"
        } else {
            "the token must name its key with `kid`"
        };
        let outcomes = keys.iter().filter(is_candidate).map(|key| decode(token, key));
        let claims = outcomes.reduce(Result::or).unwrap_or(Err(no_key))?;
        match claims.nbf {
            Some(start) if start > jsonwebtoken::get_current_timestamp() + CLOCK_SKEW_SECONDS => {
                Err("the token is not valid yet")
            }
            _ => Ok(claims),
        }
    }

    fn keys(&self) -> Arc<KeySet> {
        self.keys.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Verifier for Keys {
    fn verify(&self, token: &str, room: &str) -> Result<Grant, String> {
        let claims = self.claims(token)?;
        if !claims.opens(room) {
            return Err("the token is for another room".into());
        }
        Ok(Grant::new(claims.role, claims.player))
    }
}

fn decode(token: &str, key: &Key) -> Result<Claims, &'static str> {
    // The key decides the algorithm: the token is not trusted to.
    let mut validation = Validation::new(key.algorithm);
    validation.leeway = 0;
    validation.set_audience(&["carom"]);
    let decoded = jsonwebtoken::decode(token, &key.checker, &validation);
    decoded.map(|decoded| decoded.claims).map_err(|error| reason(error.kind()))
}

fn reason(error: &ErrorKind) -> &'static str {
    match error {
        ErrorKind::ExpiredSignature => "the token has expired",
        ErrorKind::InvalidAudience => "the token's audience is not `carom`",
        ErrorKind::InvalidAlgorithm => "the token's algorithm is not that of its key",
        ErrorKind::Json(_) | ErrorKind::MissingRequiredClaim(_) | ErrorKind::InvalidClaimFormat(_) => {
            "the token needs the claims `room`, `role` (player, backend or spectator) and `exp` (seconds), and any `player` is a string or a whole number"
        }
        _ => "the token's signature is wrong",
    }
}

#[cfg(test)]
mod tests;
