//! What a bare Cortex-M7 lacks: a heap, and a way to end. It also measures the memory that a program used.

use core::alloc::{GlobalAlloc, Layout};
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortex_m_rt::{ExceptionFrame, STACK_PAINT_VALUE, exception, heap_start};
use cortex_m_semihosting::{debug, hprintln};
use embedded_alloc::LlffHeap;

/// The stack has the rest of the RAM.
const HEAP_BYTES: usize = 3 << 20;

struct Heap {
    blocks: LlffHeap,
    peak: AtomicUsize,
}

#[global_allocator]
static HEAP: Heap = Heap { blocks: LlffHeap::empty(), peak: AtomicUsize::new(0) };

// SAFETY: each call is passed on to an allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller vouches for the layout.
        let block = unsafe { self.blocks.alloc(layout) };
        self.peak.fetch_max(self.blocks.used(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller vouches for the block.
        unsafe { self.blocks.dealloc(block, layout) }
    }
}

/// Runs a program, says what memory it used, and ends the emulator.
pub fn run(program: fn()) -> ! {
    // SAFETY: this never returns, so it runs once, and nothing else lies after `heap_start`.
    unsafe { HEAP.blocks.init(heap_start() as usize, HEAP_BYTES) };
    program();
    hprintln!("at most {} bytes of heap and {} of stack", HEAP.peak.load(Relaxed), deepest_stack());
    exit(debug::EXIT_SUCCESS)
}

/// The bytes of heap in use now.
pub fn heap_used() -> usize {
    HEAP.blocks.used()
}

fn deepest_stack() -> usize {
    unsafe extern "C" {
        static _stack_start: u32;
    }
    let top = &raw const _stack_start as usize;
    let mut words = (heap_start() as usize + HEAP_BYTES..top).step_by(size_of::<u32>());
    // SAFETY: these addresses are all RAM, which was painted at the start.
    let deepest = words.find(|&word| unsafe { (word as *const u32).read_volatile() } != STACK_PAINT_VALUE);
    top - deepest.unwrap_or(top)
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("a hard fault at {:#x}", frame.pc())
}
