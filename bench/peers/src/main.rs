//! The peers' side of every collision scene, one family to a file in `scenes/`. The harness builds and runs it.

mod engines;
mod overlaps;
mod scenes;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    workloads::serve(scenes::peers)
}
