//! A whole input.

use std::sync::Arc;

use super::chunks::Chunk;
use super::{OpParser, ParseOptions, Parser};
use crate::builtin::{self, Module};
use crate::context::Context;
use crate::def::OpView;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{Block, Cloner, InsertPoint, Ir};
use crate::location::Loc;
use crate::program::{Program, Unit};
use crate::resources::Resources;
use crate::source::Source;

impl Program {
    /// Reads a program, without verifying it. The context keeps the source, for the locations.
    ///
    /// # Errors
    /// The first syntax error, or with [`ParseOptions::keep_going`] the first in each function.
    pub fn parse(
        cx: &Arc<Context>,
        source: &Source,
        options: ParseOptions,
    ) -> Result<Self, Diagnostics> {
        Self::parse_text(cx, source, options).map_err(|errors| errors.in_source(source))
    }

    fn parse_text(
        cx: &Arc<Context>,
        source: &Source,
        options: ParseOptions,
    ) -> Result<Self, Diagnostics> {
        let Some(first_position) = cx.sources.add(source) else {
            return Err(Diagnostic::unplaced("the input is limited to 2 GiB").into());
        };
        let text = Parser::starting_at(cx, source.text(), 0, options);
        let mut parser = OpParser::new(text, Ir::new(cx), first_position, builtin::DIALECT.name);
        let top = parser.ir.create_block();
        parser.may_read_chunks = true;
        parser.reserve_for(source.len());
        let resources = match parser.top_level(top) {
            Ok(resources) => resources,
            Err(first) => {
                let later = if options.keep_going { parser.later_errors() } else { Vec::new() };
                let advise = |error| note_former_syntax(cx, source.text(), error);
                return Err(Diagnostics::from(advise(first)).and(later.into_iter().map(advise)));
            }
        };
        let OpParser { mut ir, chunks, .. } = parser;
        let (chunks_go_to, chunks) = chunks.unwrap_or((top, Vec::new()));

        let is_alone =
            top.first(&ir) == top.last(&ir) && (chunks_go_to != top || chunks.is_empty());
        let root = match top.first(&ir).filter(|_| is_alone) {
            Some(op) if op.is::<Module>(&ir) || !options.implicit_module => op,
            _ if options.implicit_module => {
                let module = Module::create(&mut ir.builder(InsertPoint::Detached, Loc::UNKNOWN));
                ir.move_block(top, crate::ir::BlockPoint::End(module.body(&ir)));
                module.op()
            }
            _ => return Err(Diagnostic::at(0, "the input must be exactly one op").into()),
        };
        ir.move_op(root, InsertPoint::Detached);
        let mut program = assemble(Unit { ir, root }, chunks_go_to, chunks);
        program.resources = resources;
        Ok(program)
    }
}

fn note_former_syntax(cx: &Context, text: &str, error: Diagnostic) -> Diagnostic {
    let Some((before, after)) = error.cause().offset.and_then(|at| text.split_at_checked(at))
    else {
        return error;
    };
    let start = before.rfind('\n').unwrap_or(0);
    let end = before.len() + after.find('\n').unwrap_or(after.len());
    match (cx.registry().advice().former_syntax)(&text[start..end]) {
        Some(note) => error.note(note),
        None => error,
    }
}

/// Makes a unit of each chunk of the root's body. Chunks of any other block are copied into it.
fn assemble(mut main: Unit, block: Block, chunks: Vec<Chunk>) -> Program {
    if main.body() != Some(block) {
        let start = InsertPoint::start(&main.ir, block);
        for Chunk { ir, ops } in chunks {
            let mut cloner = Cloner::from(&ir);
            ops.ops(&ir).for_each(|op| _ = cloner.clone_op(&mut main.ir, op, start));
        }
        return main.into();
    }
    let mut units =
        Vec::from_iter(chunks.into_iter().map(|chunk| main.sibling(chunk.ir, chunk.ops)));
    if units.is_empty() || block.first(&main.ir).is_some() {
        units.push(main);
    }
    Program::from_units(units)
}

impl OpParser<'_> {
    /// Reserves capacity for the ops that a text of some length is likely to hold.
    pub(super) fn reserve_for(&mut self, bytes: usize) {
        self.ir.reserve((bytes / 36).min(1 << 18));
    }

    fn top_level(&mut self, block: Block) -> Result<Resources> {
        self.alias_definitions()?;
        let first = self.find_op(self.peek_identifier());
        if first != Some(Module::KIND)
            && !self.at("\"builtin.module\"")
            && self.options.implicit_module
        {
            self.read_chunks(block);
        }
        self.alias_definitions()?;
        let mut resources = Resources::default();
        while !self.is_at_end() {
            if self.eat("{-#") {
                resources.parse(self)?
            } else {
                _ = self.op(block)?
            }
            self.alias_definitions()?;
        }
        self.check_defined_since(0)?;
        self.check_labels()?;
        self.resolve_pending_locations().map(|()| resources)
    }
}
