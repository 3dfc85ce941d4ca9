//! Outcomes as text and as JSON.

use serde_json::json;

use crate::race::{Outcome, Standing};

/// Keeps three significant digits, which is more than a shared machine repeats.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

fn cost(outcome: &Outcome, standing: &Standing) -> f64 {
    rounded(standing.cost() / outcome.unit.size)
}

/// One line, for the race in which Carom did worst. What needs a rival is null when Carom ran alone.
pub fn json(scene: &str, outcomes: &[Outcome]) -> String {
    let ratio = |outcome: &Outcome| outcome.ratio().unwrap_or(0.0);
    let Some(worst) = outcomes.iter().min_by(|a, b| ratio(a).total_cmp(&ratio(b))) else { return String::new() };
    let peer = worst.rivals.first();
    let part = if outcomes.len() > 1 { format!(" ({})", worst.name) } else { String::new() };
    let line = json!({
        "scene": scene,
        "carom": cost(worst, &worst.carom),
        "peer": peer.map(|peer| cost(worst, peer)),
        "peer_name": peer.map(|peer| peer.name.clone() + &part),
        "unit": worst.unit.name,
        "ratio": worst.ratio().map(rounded),
        "agree": peer.map(|_| outcomes.iter().all(Outcome::agree)),
    });
    format!("{line}\n")
}

/// Every contender of every race.
pub fn text(outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    for outcome in outcomes {
        let ratio = outcome.ratio().map_or(String::new(), |ratio| format!(": {}x", rounded(ratio)));
        text += &format!("{}{ratio}\n", outcome.name);
        for standing in [&outcome.carom].into_iter().chain(&outcome.rivals) {
            text += &format!("  {:<44} {:>9} {}\n", standing.name, cost(outcome, standing), outcome.unit.name);
            if let Some([theirs, ours]) = standing.disagreement {
                text += &format!("    DISAGREES: {:?}, but Carom has {:?}\n", theirs.checksum, ours.checksum);
            }
        }
    }
    text
}
