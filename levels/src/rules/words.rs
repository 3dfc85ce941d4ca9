//! What the names in a map say about collision. This is the whole vocabulary of the defaults.

use super::pattern::{letters, shortened};

/// What a name suggests, from the least likely to be the level's collision to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sense {
    /// Scenery, or anything else that is no fixed part of the level, whatever it shows.
    Backdrop,
    Passable,
    Unknown,
    /// Walked over when seen from above, and stood on when seen from the side.
    Floor,
    OneWay,
    /// As ambiguous as a floor, but more often solid.
    Ground,
    /// Solid in some games, and one-way in others.
    Platform,
    Solid,
}

const BACKDROP: &str = "back backdrop background bg deco decor decoration decorative detail fake fg fore foreground moving parallax shadow";
const PASSABLE: &str = "air checkpoint cloud coin empty exit goal hazard item ladder lava light location none pickup \
                        rope sky spawn spike text trigger void walkable water";
const GROUND: &str = "brick dirt earth ground rock stone terrain";
const SOLID: &str = "barrier block blocked blocker blocking collide obstacle solid wall";
const ONE_WAY: &str = "dropthrough dropthru jumpthrough jumpthru oneway semisolid";
/// What may follow the words for one-way. A `OneWayDoor` is something else.
const AFTER_ONE_WAY: &str = "block collider collision floor ground layer ledge object platform solid tile";
const NEGATIONS: &str = "dont no non not un without";

/// The last word that has a sense decides, so `Stone_floor` is a floor and `Ice_wall` a wall.
pub fn sense(name: &str) -> Sense {
    let words = words(name);
    let is_negation = |pair: &[String]| is_among(&pair[0], NEGATIONS) && sense_of_word(&pair[1]) == Sense::Solid;
    if words.iter().any(|word| is_among(word, BACKDROP)) || words.windows(2).any(is_negation) {
        return Sense::Backdrop;
    }
    if let Some(rest) = after_one_way(&words) {
        return if rest.is_empty() || is_among(&rest, AFTER_ONE_WAY) { Sense::OneWay } else { Sense::Platform };
    }
    let nouns = words.iter().filter(|word| !names_collision(word));
    let mut senses = nouns.map(|word| sense_of_word(word)).filter(|&sense| sense != Sense::Unknown);
    // A material says less than any other word, wherever it stands.
    let material = senses.clone().next();
    match senses.rfind(|&sense| sense != Sense::Ground).or(material) {
        Some(Sense::Platform) => Sense::Platform,
        _ if names_collision(name) || words.iter().any(|word| word == "solid") => Sense::Solid,
        other => other.unwrap_or(Sense::Unknown),
    }
}

/// Whether a name speaks of collision, and not of its absence.
pub fn names_collision(name: &str) -> bool {
    let name = shortened(name).to_lowercase();
    let Some(start) = ["collision", "collide", "collidable"].iter().find_map(|word| name.find(word)) else {
        return false;
    };
    let word_before = name[..start].split(|character: char| !character.is_alphabetic()).rfind(|word| !word.is_empty());
    !word_before.is_some_and(|word| is_among(word, NEGATIONS))
}

/// Whether a name is a word for something solid and no more, which is enough to guess by.
pub fn sounds_solid(name: &str) -> bool {
    let name = letters(name);
    is_among(&name, SOLID) || is_among(&name, "platform")
}

fn sense_of_word(word: &str) -> Sense {
    match word {
        _ if is_among(word, SOLID) || word.trim_end_matches('s').ends_with("wall") => Sense::Solid,
        _ if names_collision(word) => Sense::Solid,
        _ if is_among(word, "platform ledge") => Sense::Platform,
        _ if is_among(word, GROUND) => Sense::Ground,
        _ if is_among(word, "floor") => Sense::Floor,
        _ if is_among(word, PASSABLE) => Sense::Passable,
        _ => Sense::Unknown,
    }
}

/// The letters that follow a term for one-way, however it is split into words.
fn after_one_way(words: &[String]) -> Option<String> {
    (0..words.len()).find_map(|start| {
        let rest = words[start..].concat();
        ONE_WAY.split(' ').find_map(|term| Some(rest.strip_prefix(term)?.trim_start_matches('s').to_owned()))
    })
}

/// Whether a word, or the singular of it, is in a list.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'))
}

/// The first words of a name in lower case. They part at anything but a letter, and where a capital follows a small one.
fn words(name: &str) -> Vec<String> {
    const MAX_WORDS: usize = 8;
    let mut spaced = String::new();
    let mut follows_small = false;
    for character in shortened(name).chars() {
        if follows_small && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        follows_small = character.is_lowercase();
    }
    let words = spaced.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    words.take(MAX_WORDS).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::{Sense, sense};

    #[test]
    fn names_are_read_word_by_word() {
        let cases = [
            (
                Sense::Solid,
                "WALLS,Brick_wall,brickwall,wallStone,Solid floor,Water wall,no_climb_wall,ObjectsOnCollide",
            ),
            (Sense::OneWay, "jumpthrough,Jump-Thru 2,OneWayPlatform,one_ways,semi_solid,wood oneway,OneWayCollisions"),
            (Sense::Platform, "Platforms,CloudPlatform,OneWayDoor,platform collision"),
            (Sense::Ground, "Ground 1,stone,Terrain"),
            (Sense::Floor, "Floor,Stone_floor,floor stone"),
            (Sense::Passable, "Water,wall_ladder,Sky,None"),
            (Sense::Backdrop, "Background,BackGround,bg_walls,Wall_shadows,NoCollision,non-solid,Moving Platforms"),
            (Sense::Unknown, ",Red,Stoneway,Wallet,Playground,Tile Layer 1"),
        ];
        for (expected, names) in cases {
            for name in names.split(',') {
                assert_eq!(sense(name), expected, "{name}");
            }
        }
    }
}
