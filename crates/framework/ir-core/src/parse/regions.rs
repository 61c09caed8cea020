//! Regions, blocks and successors.

use hashbrown::HashMap;

use super::{Argument, OpParser, OpState};
use crate::def::{OpKind, Traits};
use crate::diagnostic::Result;
use crate::ir::{Block, BlockPoint, InsertPoint, NewOp, Region};
use crate::recursive;

/// The blocks by their scope and label, each with the place where it was first mentioned.
#[derive(Default)]
pub(super) struct Labels<'s> {
    blocks: HashMap<(usize, &'s str), (Block, usize)>,
    /// Where the current region starts.
    scope: usize,
    /// How many blocks of the current region have been mentioned, but not defined.
    undefined: usize,
}

impl<'s> OpParser<'s> {
    /// Takes a region and adds it to the op. If `args` isn't empty, they are the arguments of its
    /// entry block, which then has no label.
    #[recursive]
    pub fn region(&mut self, state: &mut OpState, args: &[Argument<'s>]) -> Result<Region> {
        let (start, kind) = (self.offset(), state.kind());
        self.expect("{")?;
        self.descend(1)?;
        let outer_names = self.names.open_scope();
        let outer_scope = std::mem::replace(&mut self.labels.scope, start);
        let outer_undefined = std::mem::take(&mut self.labels.undefined);
        let outer_dialect =
            std::mem::replace(&mut self.default_dialect, kind.def().default_dialect);

        let region = self.ir.create_region();
        state.regions.push(region);
        self.blocks(region, kind, args)?;
        self.expect("}")?;
        self.check_labels()?;
        if kind.has(Traits::ISOLATED) {
            self.check_defined_since(start)?;
        }

        self.default_dialect = outer_dialect;
        self.labels.scope = outer_scope;
        self.labels.undefined = outer_undefined;
        self.names.close_scope(outer_names);
        self.depth -= 1;
        Ok(region)
    }

    /// Takes a region as [`OpParser::region`] does, and adds what its syntax may leave out: the
    /// one block of a single-block op, and the op's implicit terminator.
    pub fn completed_region(
        &mut self,
        state: &mut OpState,
        args: &[Argument<'s>],
    ) -> Result<Region> {
        let (region, kind) = (self.region(state, args)?, state.kind());
        if !kind.has(Traits::SINGLE_BLOCK) {
            return Ok(region);
        }
        let block = region.last(&self.ir).unwrap_or_else(|| self.ir.append_block(region, &[]));
        if let Some(terminator) = kind.terminator().filter(|_| block.terminator(&self.ir).is_none())
        {
            let segments = vec![0; terminator.signature().operands.len()];
            let segments = if terminator.signature().segmented { &segments[..] } else { &[] };
            let new = NewOp { segments, ..NewOp::new(terminator, &[], &[]) };
            self.ir.create_op(new, self.loc_at(state.offset), InsertPoint::End(block));
        }
        Ok(region)
    }

    /// Takes a completed region, and another after `else`. Without that, the second is empty.
    pub fn then_and_else(&mut self, state: &mut OpState) -> Result {
        self.completed_region(state, &[])?;
        if self.eat_keyword("else") {
            self.completed_region(state, &[])?;
        } else {
            state.regions.push(self.ir.create_region());
        }
        Ok(())
    }

    fn blocks(&mut self, region: Region, parent: OpKind, args: &[Argument<'s>]) -> Result {
        if self.at("^") && !args.is_empty() {
            return Err(self.error("this block's arguments are named above, so it has no label"));
        }
        if !args.is_empty() || !(self.at("^") || self.at("}")) {
            let entry = self.ir.append_block(region, &[]);
            args.iter().try_for_each(|arg| self.add_argument(entry, arg))?;
            if self.depth == 1 && parent.has(Traits::SPLITTABLE) && args.is_empty() {
                self.read_chunks(entry);
            }
            self.ops(entry)?;
        }
        while self.at("^") {
            let block = self.block_header(region)?;
            self.ops(block)?;
        }
        Ok(())
    }

    fn ops(&mut self, block: Block) -> Result {
        while !matches!(self.peek(), b'}' | b'^') {
            self.op(block)?;
        }
        Ok(())
    }

    fn block_header(&mut self, region: Region) -> Result<Block> {
        let (start, block) = (self.offset(), self.block_label()?);
        if block.region(&self.ir).is_some() {
            return Err(self.error_at(start, "a block with this label is defined already"));
        }
        self.labels.undefined -= 1;
        self.ir.move_block(block, BlockPoint::End(region));
        if self.eat("(") {
            self.each_until(")", |parser| {
                parser.argument().and_then(|arg| parser.add_argument(block, &arg))
            })?;
        }
        self.expect(":").map(|()| block)
    }

    fn add_argument(&mut self, block: Block, arg: &Argument<'s>) -> Result {
        let value = self.ir.add_arg(block, arg.ty, arg.loc);
        self.define(arg.name, value, 1)
    }

    /// Takes `^label`. The block may be defined later in the region.
    pub fn block_label(&mut self) -> Result<Block> {
        let (start, label) = (self.offset(), self.prefixed_name(b'^', "a block's label")?);
        let Self { labels, ir, .. } = self;
        let entry = labels.blocks.entry((labels.scope, label)).or_insert_with(|| {
            labels.undefined += 1;
            (ir.create_block(), start)
        });
        Ok(entry.0)
    }

    /// Takes `^label` or `^label(%a, %b : type, type)`, and adds it to the op.
    pub fn successor(&mut self, state: &mut OpState) -> Result {
        let (target, before) = (self.block_label()?, state.edge_args.len());
        if self.eat("(") {
            self.typed_operands(&mut state.edge_args)?;
            self.expect(")")?;
        }
        state.edges.push(crate::ir::Edge { target, args: (state.edge_args.len() - before) as u32 });
        Ok(())
    }

    /// Fails if a block of the current scope was mentioned, but not defined.
    pub(super) fn check_labels(&self) -> Result {
        if self.labels.undefined == 0 {
            return Ok(());
        }
        let missing = self.labels.blocks.iter().filter(|((scope, _), (block, _))| {
            *scope == self.labels.scope && block.region(&self.ir).is_none()
        });
        let first = missing.map(|(&(_, label), &(_, offset))| (offset, label)).min();
        first.map_or(Ok(()), |(offset, label)| {
            Err(self.error_at(offset, format_args!("there is no block '{label}' in this region")))
        })
    }
}
