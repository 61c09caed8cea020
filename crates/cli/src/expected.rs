//! `--verify-diagnostics`: comparing errors with the `expected-error` comments of a test.
//!
//! Only lines are compared, since tests written for MLIR quote its wording and not gyre's.

use std::collections::{BTreeMap, BTreeSet};

use gyre_ir_core::{Diagnostic, Diagnostics, Source};

const MARK: &str = "expected-error";

/// Which errors a test must announce.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Strictness {
    /// Every error must be expected
    All,
    /// Errors that aren't expected are ignored
    OnlyExpected,
}

/// Fails unless each expected error is among `found`, and the other way round.
pub fn check(
    source: &Source,
    found: &[Diagnostic],
    strictness: Strictness,
) -> Result<(), Diagnostics> {
    let line_of = |offset| source.position(offset).line - source.position(0).line;
    let found = found.iter().map(|error| (line_of(error.cause().offset.unwrap_or(0)), error));
    let (expected, lines) = (expectations(source.text()), found.clone().map(|error| error.0));
    let lines = BTreeSet::from_iter(lines);

    let unexpected = found
        .filter(|(line, _)| strictness == Strictness::All && !expected.contains_key(line))
        .map(|(_, error)| error.clone().note("no comment expects this error"));
    let missing = expected.iter().filter(|(line, _)| !lines.contains(line));
    let missing = missing.map(|(_, &at)| Diagnostic::at(at, "this expected error didn't occur"));
    Diagnostics::check(unexpected.chain(missing))
}

/// The offset of each comment, by the line that it is about, counted from 0.
fn expectations(text: &str) -> BTreeMap<usize, usize> {
    let (mut expected, mut for_next_code) = (BTreeMap::new(), None);
    let (mut line_start, mut last_code) = (0, 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if !(line.contains("expected-") && line.contains("{{")) {
            last_code = number;
            expected.extend(for_next_code.take().map(|offset| (number, offset)));
        } else if let Some((before, after)) = line.split_once(MARK) {
            let place = after.trim_start_matches("-re").split('{').next().unwrap_or_default();
            let (place, offset) = (place.trim().trim_start_matches('@'), line_start + before.len());
            match place {
                "above" => _ = expected.insert(last_code, offset),
                "below" => for_next_code = Some(offset),
                _ => {
                    let distance = place.parse().unwrap_or(0);
                    expected.insert(number.saturating_add_signed(distance), offset);
                }
            }
        }
        line_start += line.len();
    }
    expected.extend(for_next_code.map(|offset| (usize::MAX, offset)));
    expected
}
