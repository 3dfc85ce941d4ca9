//! Another Rust static library, which allocates and unwinds with its own copy of the standard library.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_sum(count: u32) -> u32 {
    let numbers: Vec<u32> = std::hint::black_box((0..count).collect());
    std::panic::set_hook(Box::new(|_| {}));
    std::panic::catch_unwind(|| numbers[0] + numbers[1..].iter().sum::<u32>()).unwrap_or(u32::MAX)
}
