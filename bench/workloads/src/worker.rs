//! The loop of a worker process, whose contenders take their turns when the harness says.

use std::error::Error;
use std::{env, io};

use crate::Entry;

/// Serves the race that the program's argument names. It prints the names of that race's entries, and then answers each
/// entry's number on its input with the outcome of that entry's next turn.
pub fn serve(entries: fn(&str) -> Option<Vec<Entry>>) -> Result<(), Box<dyn Error>> {
    let race = env::args().nth(1).ok_or("this program is for carom-bench to run")?;
    let mut entries = entries(&race).ok_or(format!("{race} has no entries here"))?;
    println!("{}", entries.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join("\t"));
    for line in io::stdin().lines() {
        let entry = entries.get_mut(line?.parse::<usize>()?).ok_or("there is no such entry")?;
        println!("{}", entry.take_turn());
    }
    Ok(())
}
