//! Sequences of passes, and how they are run.

use std::time::{Duration, Instant};

use gyre_ir_core::{Diagnostics, Ir, Op, OpKind, Program, Result, Traits, ensure};

use crate::pass::{Pass, PassDef, Reach};

/// The ops that a pipeline runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The top-level op, or when nested, every isolated op.
    Any,
    /// Ops of one kind.
    Kind(OpKind),
}

/// Is told of each run of a pass, from the thread that made it.
pub trait Observer: Sync {
    /// Called before a pass runs on an op.
    fn before_pass(&self, _pass: &PassDef, _ir: &Ir, _op: Op) {}

    /// Called after a pass has run on an op. An error ends the pipeline.
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, time: Duration) -> Result;

    /// Whether a pass on the top-level op may run on one unit of it at a time.
    fn accepts_units(&self) -> bool {
        true
    }
}

impl Observer for () {
    fn after_pass(&self, _: &PassDef, _: &Ir, _: Op, _: Duration) -> Result {
        Ok(())
    }
}

enum Step {
    Pass(&'static PassDef, Box<dyn Pass>),
    Nested(Pipeline),
}

/// Passes to run on an op, and pipelines to run on the ops directly inside it.
pub struct Pipeline {
    anchor: Anchor,
    steps: Vec<Step>,
}

impl Pipeline {
    /// A pipeline that does nothing.
    pub fn new(anchor: Anchor) -> Self {
        Self { anchor, steps: Vec::new() }
    }

    /// Appends a pass.
    pub fn add(&mut self, def: &'static PassDef, pass: Box<dyn Pass>) {
        self.steps.push(Step::Pass(def, pass));
    }

    /// Appends a pipeline for the ops directly inside this one's op.
    pub fn nest(&mut self, pipeline: Self) {
        self.steps.push(Step::Nested(pipeline));
    }

    /// Whether there is nothing to run.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Runs the pipeline on a valid program, and verifies the result.
    ///
    /// Each run of steps that needn't see the whole module works on its units in parallel.
    pub fn run(&self, program: &mut Program, observer: &dyn Observer) -> Result<(), Diagnostics> {
        let (ir, root) = (&program.units()[0].ir, program.units()[0].root);
        let root_kind = root.kind(ir);
        if let Anchor::Kind(kind) = self.anchor {
            ensure!(
                ir,
                root,
                kind == root_kind,
                "is the top-level op, but the pipeline is for '{kind:?}'"
            );
        }
        if self.reads_resources() {
            program.write_out_resources();
        }
        let needs_look = |step: &Step| matches!(step.reach(root_kind), Reach::WholeModuleIf(_));
        let is_whole = |step: &Step| matches!(step.reach(root_kind), Reach::WholeModule);
        for steps in self.steps.chunk_by(|a, b| is_whole(a) == is_whole(b) && !needs_look(b)) {
            let is_local = match steps[0].reach(root_kind) {
                Reach::EachOp => true,
                Reach::WholeModule => false,
                Reach::WholeModuleIf(needs_it) => !program.any_op(needs_it),
            };
            if is_local && observer.accepts_units() {
                program.split();
            } else {
                program.join();
            }
            let failures = program.for_each_unit(|unit| {
                steps.iter().enumerate().find_map(|(number, step)| {
                    let result = step.run(&mut unit.ir, unit.root, observer);
                    Some((number, result.map(|()| unit.compact()).err()?))
                })
            });
            // Undivided, the program would have stopped at the first error of the earliest step.
            if let Some((_, error)) = failures.into_iter().flatten().min_by_key(|found| found.0) {
                return Err(error.into());
            }
        }
        if self.is_empty() { Ok(()) } else { program.verify() }
    }

    fn reads_resources(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Pass(def, _) => def.reads_resources,
            Step::Nested(pipeline) => pipeline.reads_resources(),
        })
    }

    /// Runs the pipeline on one op, whatever its anchor.
    pub fn run_on(&self, ir: &mut Ir, op: Op, observer: &dyn Observer) -> Result {
        self.steps.iter().try_for_each(|step| step.run(ir, op, observer))
    }
}

impl Step {
    /// How much of a top-level op of some kind the step must see at once.
    fn reach(&self, root: OpKind) -> Reach {
        match self {
            Self::Pass(def, _) if def.anchor.is_none_or(|kind| kind == root) => def.reach,
            _ => Reach::EachOp,
        }
    }

    fn run(&self, ir: &mut Ir, op: Op, observer: &dyn Observer) -> Result {
        match self {
            Self::Nested(pipeline) => {
                let ops = children(ir, op, pipeline.anchor);
                ops.into_iter().try_for_each(|child| pipeline.run_on(ir, child, observer))
            }
            Self::Pass(PassDef { anchor: Some(kind), .. }, _) if *kind != op.kind(ir) => {
                let ops = children(ir, op, Anchor::Kind(*kind));
                ops.into_iter().try_for_each(|child| self.run(ir, child, observer))
            }
            Self::Pass(def, pass) => {
                observer.before_pass(def, ir, op);
                let (_span, start) =
                    (tracing::debug_span!("pass", name = def.name).entered(), Instant::now());
                pass.run(ir, op)?;
                observer.after_pass(def, ir, op, start.elapsed())
            }
        }
    }
}

fn children(ir: &Ir, op: Op, anchor: Anchor) -> Vec<Op> {
    let fits = |child: &Op| match anchor {
        Anchor::Any => child.has(ir, Traits::ISOLATED),
        Anchor::Kind(kind) => child.kind(ir) == kind,
    };
    op.regions(ir).iter().flat_map(|region| region.ops(ir)).filter(fits).collect()
}
