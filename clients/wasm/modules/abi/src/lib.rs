//! How JavaScript calls a module: it writes postcard to `input`, calls a function, and reads a `Result` from `output`.
//!
//! The wire's generated codecs then serve here too, and no tool has to write glue. `src/instance.ts` is the other end.

use std::cell::RefCell;

pub use carom_proto::Fault;
use carom_proto::frame;
use serde::Serialize;
use serde::de::DeserializeOwned;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a call's arguments, and says where.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Where the last call's result is, after the four bytes of its length.
#[unsafe(no_mangle)]
pub extern "C" fn output() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

/// Runs `call` on the input, and leaves its result as the output.
pub fn serve<A: DeserializeOwned, R: Serialize>(call: impl FnOnce(A) -> Result<R, Fault>) {
    BUFFER.with_borrow_mut(|buffer| {
        let result = frame::decode(buffer).and_then(call);
        buffer.clear();
        frame::append(&result, buffer);
    });
}

/// Exports methods of an instance's one object, which `open` makes.
///
/// An instance for each object lets JavaScript's collector free it, so a game has nothing to dispose of.
#[macro_export]
macro_rules! export {
    ($object:ty: $($method:ident),*) => {
        thread_local! {
            static OBJECT: std::cell::RefCell<Option<$object>> = const { std::cell::RefCell::new(None) };
        }

        #[unsafe(no_mangle)]
        extern "C" fn open() {
            $crate::serve(|given| <$object>::open(given).map(|object| OBJECT.set(Some(object))));
        }

        $(
            #[unsafe(no_mangle)]
            extern "C" fn $method() {
                OBJECT.with_borrow_mut(|object| {
                    $crate::serve(|given| object.as_mut().ok_or_else($crate::unopened)?.$method(given))
                });
            }
        )*
    };
}

/// The fault of a call before `open`.
pub fn unopened() -> Fault {
    Fault::new(carom_proto::Code::BadCommand, "the module has not been opened")
}
