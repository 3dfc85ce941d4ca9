//! What the command says about itself.

use std::process::Command;

fn carom(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_carom")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Checks a command and those under it, and gives their number.
fn count_with_examples(command: &[&str]) -> usize {
    let help = carom(&[command, &["--help"]].concat());
    let example = [&["carom"], command].concat().join(" ");
    assert!(help.split_once("\nExample").is_some_and(|(_, rest)| rest.contains(&example)), "{help}");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    1 + names.map(|name| count_with_examples(&[command, &[name]].concat())).sum::<usize>()
}

#[test]
fn every_command_has_an_example() {
    assert!(count_with_examples(&[]) >= 10);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(carom(&["completions", shell]).contains("cert-sha256"), "{shell}");
    }
}
