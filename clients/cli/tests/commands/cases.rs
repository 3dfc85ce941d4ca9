//! The scripts in `tests/cases`, each of which stands for a kind of fault.
//!
//! A line may be an `about` note or a `repeat` block. A command may have `expect`: fields that its answer must have,
//! with lists in any order and numbers to `within`. `{"min", "max"}` is a range, `"$name"` a value that must repeat, and
//! `"!$name"` one that must differ from it.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Host, carom, json_lines};

fn unroll(line: &Value, commands: &mut Vec<Value>) {
    match (line["repeat"].as_u64(), line["do"].as_array()) {
        (Some(times), Some(block)) => (0..times).flat_map(|_| block).for_each(|inner| unroll(inner, commands)),
        _ if line.get("about").is_some() => {}
        _ => commands.push(line.clone()),
    }
}

struct Judge {
    within: f64,
    named: HashMap<String, Value>,
}

impl Judge {
    fn accepts(&mut self, wanted: &Value, got: &Value) -> bool {
        match (wanted, got) {
            (Value::String(name), _) if name.starts_with("!$") => self.named[&name[1..]] != *got,
            (Value::String(name), _) if name.starts_with('$') => {
                self.named.entry(name.clone()).or_insert(got.clone()) == got
            }
            (Value::Number(wanted), Value::Number(got)) => {
                (wanted.as_f64().unwrap() - got.as_f64().unwrap()).abs() <= self.within
            }
            (Value::Object(_), Value::Number(got)) => {
                let range = wanted["min"].as_f64().unwrap_or(f64::MIN)..=wanted["max"].as_f64().unwrap_or(f64::MAX);
                range.contains(&got.as_f64().unwrap())
            }
            (Value::Object(wanted), Value::Object(got)) => {
                wanted.iter().all(|(key, wanted)| got.get(key).is_some_and(|got| self.accepts(wanted, got)))
            }
            (Value::Array(wanted), Value::Array(got)) if wanted.len() != got.len() => false,
            (Value::Array(wanted), Value::Array(got)) if got.iter().any(Value::is_number) => {
                wanted.iter().zip(got).all(|(wanted, got)| self.accepts(wanted, got))
            }
            (Value::Array(wanted), Value::Array(got)) => {
                wanted.iter().all(|wanted| got.iter().any(|got| self.accepts(wanted, got)))
            }
            _ => wanted == got,
        }
    }
}

fn check_every_case(flags: &str) {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(paths.len() >= 25);
    for path in paths {
        let mut commands = Vec::new();
        std::fs::read_to_string(&path).unwrap().lines().for_each(|line| unroll(&line.parse().unwrap(), &mut commands));
        let take = |command: &mut Value| ["expect", "within"].map(|key| command.as_object_mut().unwrap().remove(key));
        let expectations: Vec<_> = commands.iter_mut().map(take).collect();
        let script: Vec<String> = commands.iter().map(Value::to_string).collect();
        let answers = json_lines(&carom(&format!("run {flags} -"), script.join("\n")));
        assert_eq!(answers.len(), commands.len(), "{path:?}");

        let mut judge = Judge { within: 0.0, named: HashMap::new() };
        for ((command, [wanted, within]), answer) in commands.iter().zip(expectations).zip(answers) {
            let wanted = wanted.unwrap_or(serde_json::json!({}));
            judge.within = within.and_then(|within| within.as_f64()).unwrap_or(0.05);
            let right = wanted.get("error") == answer.get("error") && judge.accepts(&wanted, &answer);
            assert!(right, "{path:?}: {command} should give {wanted}, not {answer}");
        }
    }
}

#[test]
fn in_process() {
    check_every_case("");
}

#[test]
fn over_quic() {
    let host = Host::start(|_| {});
    check_every_case(&host.flags());
}
