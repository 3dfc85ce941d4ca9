//! The guide's C++ examples compile, and their assertions hold.

use std::fs;

use crate::program::{Link, Program, path, scratch_folder};

#[test]
fn the_cpp_examples_work() {
    let guide = fs::read_to_string(path("docs/guide.md")).unwrap();
    let examples: Vec<_> = guide.split("```cpp\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let (preamble, bodies) = examples.split_first().expect("the guide has C++");
    assert!(!bodies.is_empty());

    let blocks: String = bodies.iter().map(|body| format!("{{\n{body}}}\n")).collect();
    let folder = scratch_folder();
    let source = folder.path().join("guide.cpp");
    fs::write(&source, format!("{preamble}int main() {{\n{blocks}}}\n")).unwrap();
    Program::build(source.to_str().unwrap(), Link::Shared, &[]).run(&[]);
}
