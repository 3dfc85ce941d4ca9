//! Deterministic 2D collision for games.
