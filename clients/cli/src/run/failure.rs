//! Why a line of a script failed.

use carom_proto::{Code, Fault};
use serde::Serialize;

pub enum Failure {
    /// The line changed nothing, and the script goes on.
    Refused(Refusal),
    /// The connection is gone.
    Fatal(Fault),
}

#[derive(Serialize)]
pub struct Refusal {
    error: &'static str,
    message: String,
}

impl Refusal {
    pub fn into_fault(self, context: &str) -> Fault {
        Fault::new(Code::BadData, format!("{context}: {}", self.message))
    }
}

impl Failure {
    pub fn bad_command(message: impl Into<String>) -> Self {
        Fault::new(Code::BadCommand, message).into()
    }

    pub fn out_of_range(message: impl Into<String>) -> Self {
        Fault::new(Code::OutOfRange, message).into()
    }

    pub fn unknown_id(message: String) -> Self {
        Self::Refused(Refusal { error: "unknown_id", message })
    }

    /// The server answered with something other than what was asked for.
    pub fn unexpected() -> Self {
        Self::Fatal(Fault::new(Code::Malformed, "the reply is not of the sort that was asked for"))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Refused(Refusal { error: fault.code.as_str(), message: fault.message })
    }
}

impl From<carom_core::Error> for Failure {
    fn from(error: carom_core::Error) -> Self {
        Fault::from(error).into()
    }
}
