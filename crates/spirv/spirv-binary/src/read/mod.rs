//! From words to a `spirv.module`.
//!
//! One pass reads everything outside the functions. After that, functions depend on nothing but
//! what it found, so runs of them are read in parallel, each into a unit of the program.

mod constructs;
mod decorations;
mod function;
mod globals;
mod restructure;
mod words;

use std::sync::Arc;

use gyre_ir_core::{Context, Diagnostics, InsertPoint, Loc, Program, Unit};
use gyre_spirv_dialect::ops;

use self::function::Reader;
use self::globals::{Declared, Globals};
use self::words::Binary;

/// About how many words of functions go into one unit.
const UNIT_WORDS: usize = 16_000;

/// The verified program that is the `spirv.module` of a binary in either byte order.
///
/// The context must have the dialect. Unreachable blocks and debug information are dropped, except
/// for the names of symbols and structs. Locations, also those of errors, are offsets into `bytes`.
///
/// # Errors
/// If the binary is damaged or invalid, or has an instruction that the dialect lacks.
pub fn deserialize(cx: &Arc<Context>, bytes: &[u8]) -> Result<Program, Diagnostics> {
    let binary = Binary::new(bytes)?;
    let (globals, head) = Globals::read(cx, &binary)?;
    let mut head = Some(head);
    let runs = runs(&globals.functions);
    let last = runs.len() - 1;
    let parts = runs.into_iter().enumerate().map(|(index, run)| (head.take(), run, index == last));

    Program::from_parts(parts.collect(), |(head, run, is_last)| {
        let mut unit = head.unwrap_or_else(|| Globals::empty_unit(cx));
        globals.describe(&mut unit);
        unit.ir.reserve(run.iter().map(|function| function.instructions).sum::<usize>() * 5 / 4);
        let end = end_of(&unit);
        let mut reader = Reader::new(&globals, unit.ir.builder(end, Loc::UNKNOWN));
        run.iter().try_for_each(|function| reader.read(function, end))?;
        if is_last {
            globals.create_entry_points(&mut unit.ir.builder(end, Loc::UNKNOWN))?;
        }
        unit.ir.shrink_to_fit();
        Ok(unit)
    })
}

/// At least one run of functions.
fn runs<'f, 'a>(mut functions: &'f [Declared<'a>]) -> Vec<&'f [Declared<'a>]> {
    let mut runs = Vec::new();
    while runs.is_empty() || !functions.is_empty() {
        let mut words = 0;
        let fits = |function: &&Declared| {
            let has_room = words < UNIT_WORDS;
            words += function.body.words_left();
            has_room
        };
        let (run, rest) = functions.split_at(functions.iter().take_while(fits).count());
        runs.push(run);
        functions = rest;
    }
    runs
}

fn module_of(unit: &Unit) -> ops::Module {
    gyre_ir_core::OpView::assume(unit.root)
}

fn end_of(unit: &Unit) -> InsertPoint {
    InsertPoint::End(module_of(unit).body_block(&unit.ir))
}
