//! The order of a region's blocks, and the loops that its branches form.
//!
//! A thread's [position](crate::thread::Position) must grow as it runs. So the blocks of a loop are
//! contiguous, and each edge leads forward unless it starts a trip. Threads then meet where they do
//! in structured code: where all paths to a block have joined, and outside the loops before it.

use gyre_ir_core::analysis::Cfg;
use gyre_ir_core::parse::MAX_NESTING;
use gyre_ir_core::{Block, Diagnostic, Region, Result, Value, recursive};
use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Assembler;
use crate::code::{Cycle, CycleId, Label, Next, SiteId};
use crate::register::Lane;

/// Some reachable blocks of a region, by their numbers.
#[derive(Clone, Copy)]
struct Body<'a> {
    /// In ascending order.
    members: &'a [usize],
    /// The loop that they are, unless they are the whole region.
    cycle: Option<CycleId>,
    depth: usize,
}

impl Assembler<'_> {
    /// The reachable blocks in the order of their steps, each with the innermost loop around it.
    pub(super) fn lay_out(&mut self, region: Region) -> Result<Vec<(Block, Option<CycleId>)>> {
        let cfg = Cfg::new(self.ir, region);
        let members = Vec::from_iter(0..cfg.blocks().len());
        let mut order = Vec::new();
        self.lay_out_body(&cfg, Body { members: &members, cycle: None, depth: 0 }, &mut order)?;
        Ok(order)
    }

    #[recursive]
    fn lay_out_body(
        &mut self,
        cfg: &Cfg,
        body: Body,
        order: &mut Vec<(Block, Option<CycleId>)>,
    ) -> Result {
        for members in self.components(cfg, body.members) {
            let first = cfg.blocks()[members[0]];
            let repeats_itself = !self.headers.contains_key(&first)
                && cfg.predecessors(members[0]).any(|from| from == members[0]);
            if members.len() == 1 && !repeats_itself {
                order.push((first, body.cycle));
                continue;
            }
            if body.depth == MAX_NESTING {
                let loc = first.last(self.ir).expect("the block has a branch").loc(self.ir);
                let message = format_args!("loops nest more than {MAX_NESTING} deep");
                return Err(Diagnostic::new(self.ir, loc, message));
            }
            let cycle = CycleId(self.code.cycles.len() as u32);
            let trips = self.temporary();
            self.code.cycles.push(Cycle { outer: body.cycle, start: SiteId(u32::MAX), trips });
            for &member in &members {
                if cfg.predecessors(member).any(|from| members.binary_search(&from).is_err()) {
                    self.headers.insert(cfg.blocks()[member], cycle);
                }
            }
            let inner = Body { members: &members, cycle: Some(cycle), depth: body.depth + 1 };
            self.lay_out_body(cfg, inner, order)?;
        }
        Ok(())
    }

    /// The strongly connected components in topological order, without the edges to known headers.
    fn components(&self, cfg: &Cfg, members: &[usize]) -> Vec<Vec<usize>> {
        let mut graph = DiGraph::<usize, ()>::new();
        let nodes: HashMap<_, _> = members.iter().map(|&it| (it, graph.add_node(it))).collect();
        for &to in members.iter().filter(|&&it| !self.headers.contains_key(&cfg.blocks()[it])) {
            for from in cfg.predecessors(to) {
                graph.add_edge(nodes[&from], nodes[&to], ());
            }
        }
        let mut components = Vec::new();
        for component in kosaraju_scc(&graph).into_iter().rev() {
            let mut numbers = Vec::from_iter(component.into_iter().map(|node| graph[node]));
            numbers.sort_unstable();
            components.push(numbers);
        }
        components
    }

    /// Puts a block's label before the next step, and notes if a loop starts with it.
    pub(super) fn begin_block(&mut self, block: Block, cycle: Option<CycleId>) {
        if !block.is_entry(self.ir) {
            let label = self.label_of(block);
            self.place(label);
        }
        if let Some(cycle) = cycle {
            let start = &mut self.code.cycles[cycle.0 as usize].start;
            *start = SiteId(self.code.sites.len() as u32).min(*start);
            self.cycles_of_blocks.insert(block, cycle);
        }
    }

    fn label_of(&mut self, block: Block) -> Label {
        if let Some(&known) = self.labels_of_blocks.get(&block) {
            return known;
        }
        let label = self.label();
        self.labels_of_blocks.insert(block, label);
        label
    }

    /// Adds a step that copies the arguments of a successor, and goes there.
    pub fn go_to(&mut self, (target, args): (Block, &[Value])) {
        self.copy(args, target.args(self.ir).iter().copied());
        let label = self.label_of(target);
        let Some(&cycle) = self.headers.get(&target) else { return self.jump(label) };
        let trips = self.code.cycle(cycle).trips;
        let is_back_edge = self.code.cycles_around(self.site_id()).any(|it| it.trips == trips);
        self.branch(move |machine| {
            machine[trips] = Lane::new(if is_back_edge { machine[trips].bits + 1 } else { 0 });
            Ok(Next::jump(label))
        });
    }
}
