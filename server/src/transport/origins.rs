//! Which web pages may connect.

use carom_proto::{Code, Fault};
use url::{Host, Url};
use web_transport_quinn::http::{HeaderMap, header};

/// Browsers always name the page's origin. Any other program could name whichever it liked.
pub(super) fn check(headers: &HeaderMap, origins: &[String]) -> Result<(), Fault> {
    let origin = headers.get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
    let Some(origin) = origin.filter(|origin| !is_allowed(origin, origins)) else { return Ok(()) };
    tracing::info!(origin = ?origin.chars().take(200).collect::<String>(), "refused a page that is not in --origins");
    Err(Fault::new(Code::Forbidden, "the page's origin is not allowed"))
}

fn is_allowed(origin: &str, origins: &[String]) -> bool {
    is_loopback_url(origin) || origins.iter().any(|allowed| allowed == "*" || allowed == origin)
}

/// Whether a URL's host can only be the machine that it is used on.
pub(crate) fn is_loopback_url(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_listed_origins_are_allowed() {
        let listed = ["https://game.example".to_owned()];
        for origin in ["https://game.example", "http://localhost:5173", "http://127.0.0.1", "http://[::1]:80"] {
            assert!(is_allowed(origin, &listed), "{origin}");
        }
        for origin in ["http://game.example", "https://game.example.test", "http://localhost.example", "null", ""] {
            assert!(!is_allowed(origin, &listed), "{origin}");
            assert!(is_allowed(origin, &["*".into()]));
        }
    }
}
