use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};

use super::*;

fn player() -> Claims {
    Claims { player: Some("ada".into()), ..Claims::new("arena", Role::Player, Duration::from_secs(600)) }
}

/// A token put together without the library, as another language's would be.
fn assemble(header: Value, sign: impl Fn(&[u8]) -> Vec<u8>) -> String {
    let message = [header, json!(player())].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{message}.{}", URL_SAFE_NO_PAD.encode(sign(message.as_bytes())))
}

fn open_set(keys: Value) -> Result<Keys, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "keys": keys }).to_string()).unwrap();
    Keys::open(file.path())
}

#[test]
fn a_token_opens_its_own_room_only() {
    let keys = Keys::generate().unwrap();
    let token = keys.mint(&player()).unwrap();
    assert_eq!(keys.verify(&token, "arena"), Ok(Grant::new(Role::Player, Some("ada".into()))));
    for room in ["arena/2", "*", ""] {
        assert_eq!(keys.verify(&token, room).unwrap_err(), "the token is for another room");
    }
    let master = keys.mint(&Claims { room: "*".into(), ..player() }).unwrap();
    assert!(keys.verify(&master, "arena/2").is_ok());
}

#[test]
fn bad_tokens_are_refused_with_their_reason() {
    let keys = Keys::generate().unwrap();
    let now = jsonwebtoken::get_current_timestamp();
    let cases = [
        (keys.mint(&Claims { exp: now - 1, ..player() }).unwrap(), "expired"),
        (keys.mint(&Claims { nbf: Some(now + 300), ..player() }).unwrap(), "not valid yet"),
        (Keys::generate().unwrap().mint(&player()).unwrap(), "unknown key"),
        (assemble(json!({ "alg": "HS256" }), |_| vec![0; 32]), "signature is wrong"),
        (assemble(json!({ "alg": "none" }), |_| Vec::new()), "not a signed JWT"),
        (assemble(json!({ "alg": "ES256" }), |_| vec![0; 64]), "algorithm"),
        (String::new(), "not a signed JWT"),
    ];
    for (token, reason) in cases {
        let error = keys.verify(&token, "arena").unwrap_err();
        assert!(error.contains(reason), "{error} should say {reason}");
    }
}

#[test]
fn public_keys_check_tokens_but_cannot_mint() {
    let random = SystemRandom::new();
    let ed = Ed25519KeyPair::from_seed_unchecked(&[7; 32]).unwrap();
    let pkcs8 = EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &random).unwrap();
    let ec = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, pkcs8.as_ref(), &random).unwrap();
    let [x, y] = [1..33, 33..65].map(|half| URL_SAFE_NO_PAD.encode(&ec.public_key().as_ref()[half]));
    let keys = open_set(json!([
        { "kid": "ed", "kty": "OKP", "crv": "Ed25519", "x": URL_SAFE_NO_PAD.encode(ed.public_key()) },
        { "kid": "ec", "kty": "EC", "crv": "P-256", "x": x, "y": y },
    ]))
    .unwrap();

    let by_ed = assemble(json!({ "alg": "EdDSA", "kid": "ed" }), |text| ed.sign(text).as_ref().into());
    let by_ec =
        assemble(json!({ "alg": "ES256", "kid": "ec" }), |text| ec.sign(&random, text).unwrap().as_ref().into());
    assert!(keys.verify(&by_ed, "arena").is_ok());
    assert!(keys.verify(&by_ec, "arena").is_ok());

    let as_secret = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, ed.public_key().as_ref());
    let confused =
        assemble(json!({ "alg": "HS256", "kid": "ed" }), |text| ring::hmac::sign(&as_secret, text).as_ref().into());
    assert!(keys.verify(&confused, "arena").unwrap_err().contains("algorithm"));
    assert!(keys.mint(&player()).unwrap_err().to_string().contains("only public keys"));
}

#[test]
fn an_added_key_signs_while_the_old_one_still_checks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.json");
    Keys::add_to_file(&path).unwrap();
    let keys = Keys::open(&path).unwrap();
    let old = keys.mint(&player()).unwrap();

    let id = Keys::add_to_file(&path).unwrap();
    let new = Keys::open(&path).unwrap().mint(&player()).unwrap();
    assert_eq!(jsonwebtoken::decode_header(&new).unwrap().kid, Some(id));
    assert!(keys.verify(&new, "arena").is_err());
    keys.reload().unwrap();
    assert!(keys.verify(&new, "arena").is_ok() && keys.verify(&old, "arena").is_ok());

    std::fs::write(&path, "{").unwrap();
    assert!(keys.reload().is_err() && Keys::add_to_file(&path).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "{");
    assert!(keys.verify(&new, "arena").is_ok());
}

#[test]
fn weak_and_unknown_keys_are_refused() {
    let secret = key_file::new_secret().unwrap();
    for (keys, reason) in [
        (json!([{ "kid": "a", "kty": "oct", "k": "c2hvcnQ" }]), "32 or more bytes"),
        (json!([{ "kid": "a", "kty": "EC", "crv": "P-521" }]), "none of"),
        (json!([secret, secret]), "two keys"),
        (json!([]), "token key FILE"),
    ] {
        let error = open_set(keys).err().unwrap().to_string();
        assert!(error.contains(reason), "{error} should say {reason}");
    }
}

const SECRET: [u8; 32] = [9; 32];

fn secret_key(more: Value) -> Value {
    let mut key = json!({ "kty": "oct", "k": URL_SAFE_NO_PAD.encode(SECRET) });
    key.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    key
}

fn signed(kid: Option<&str>, claims: Value) -> String {
    signing::install();
    let mut header = Header::new(jsonwebtoken::Algorithm::HS256);
    header.kid = kid.map(Into::into);
    jsonwebtoken::encode(&header, &claims, &jsonwebtoken::EncodingKey::from_secret(&SECRET).unwrap()).unwrap()
}

#[test]
fn keys_that_are_unknown_or_not_for_signatures_are_passed_over() {
    let keys = open_set(json!([
        { "kid": "future", "kty": "AKP" },
        secret_key(json!({ "kid": "enc", "use": "enc" })),
        secret_key(json!({ "kid": "wrap", "key_ops": ["wrapKey"] })),
        secret_key(json!({ "kid": "sig", "use": "sig", "key_ops": ["verify"] })),
    ]))
    .unwrap();
    assert!(keys.verify(&signed(Some("sig"), json!(player())), "arena").is_ok());
    for kid in ["future", "enc", "wrap"] {
        assert!(keys.verify(&signed(Some(kid), json!(player())), "arena").unwrap_err().contains("unknown key"));
    }
}

#[test]
fn a_key_with_no_id_checks_and_mints_and_outlasts_a_rotation() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "keys": [{ "kty": "AKP" }, secret_key(json!({}))] }).to_string()).unwrap();
    let keys = Keys::open(file.path()).unwrap();
    let token = keys.mint(&player()).unwrap();
    assert!(keys.verify(&signed(Some("any"), json!(player())), "arena").is_ok());

    Keys::add_to_file(file.path()).unwrap();
    keys.reload().unwrap();
    assert!(keys.verify(&token, "arena").is_ok());
    assert!(std::fs::read_to_string(&file).unwrap().contains("AKP"));
}

#[test]
fn an_rsa_key_checks_a_token_that_openssl_signed() {
    let Value::Object(mut case) = serde_json::from_str(include_str!("rs256.json")).unwrap() else { panic!() };
    let (keys, token) = (open_set(json!([case["key"]])).unwrap(), case["token"].as_str().unwrap());
    assert_eq!(keys.verify(token, "arena"), Ok(Grant::new(Role::Player, None)));
    let parts: Vec<_> = token.split('.').collect();
    let altered = [parts[0], &URL_SAFE_NO_PAD.encode(json!(player()).to_string()), parts[2]].join(".");
    assert!(keys.verify(&altered, "arena").unwrap_err().contains("signature"));

    case["key"]["n"] = URL_SAFE_NO_PAD.encode([0xc5; 128]).into();
    assert!(open_set(json!([case["key"]])).err().unwrap().to_string().contains("2048"));
    case["key"]["alg"] = "RSA-OAEP".into();
    assert!(open_set(json!([case["key"]])).err().unwrap().to_string().contains("none of"));
}

#[test]
fn dates_may_be_fractions_and_a_player_a_number() {
    let (keys, now) =
        (open_set(json!([secret_key(json!({ "kid": "a" }))])).unwrap(), jsonwebtoken::get_current_timestamp() as f64);
    let verify = |exp: f64, nbf: f64| {
        let claims = json!({ "room": "*", "role": "player", "player": 76561197960287931_u64, "exp": now + exp, "nbf": now + nbf });
        keys.verify(&signed(None, claims), "arena")
    };
    assert_eq!(verify(600.25, -0.5), Ok(Grant::new(Role::Player, Some("76561197960287931".into()))));
    assert!(verify(-2.5, -9.5).unwrap_err().contains("expired"));
    assert!(verify(600.25, 300.5).unwrap_err().contains("not valid yet"));
}

#[cfg(unix)]
#[test]
fn a_key_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.json");
    Keys::add_to_file(&path).unwrap();
    // Only root can give a file away, and only root's rotation could take it back.
    let _ = chown(&path, Some(4747), Some(4748));
    let access = || path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access();
    Keys::add_to_file(&path).unwrap();
    assert_eq!(access(), before);
}
