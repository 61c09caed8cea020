//! Sequences of passes, and how they are run.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use gyre_ir_core::{
    Diagnostics, Ir, Op, OpKind, Program, Registry, Result, Traits, Unit, ensure, recursive,
};

use crate::census::{Census, Counts};
use crate::observer::Observer;
use crate::options::PipelineError;
use crate::pass::{Pass, PassDef, PassScope};

/// The ops that a pipeline runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The top-level op, or when nested, every isolated op.
    Any,
    /// Ops of one kind.
    Kind(OpKind),
}

#[derive(Clone)]
enum Step {
    Pass { def: &'static PassDef, options: String, pass: Arc<dyn Pass> },
    Nested(Pipeline),
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pass { def, options, .. } if options.is_empty() => f.write_str(def.name),
            Self::Pass { def, options, .. } => write!(f, "{}{{{options}}}", def.name),
            Self::Nested(pipeline) => write!(f, "{pipeline}"),
        }
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Passes to run on an op, and pipelines to run on the ops directly inside it.
///
/// It displays as the text that [`Catalog::parse`](crate::Catalog::parse) reads. Its clones share
/// their passes.
#[derive(Clone, Debug)]
pub struct Pipeline {
    anchor: Anchor,
    steps: Vec<Step>,
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let anchor = match self.anchor {
            Anchor::Any => "any",
            Anchor::Kind(kind) => kind.name(),
        };
        let steps = Vec::from_iter(self.steps.iter().map(Step::to_string));
        write!(f, "{anchor}({})", steps.join(", "))
    }
}

impl Pipeline {
    /// A pipeline that does nothing.
    pub fn new(anchor: Anchor) -> Self {
        Self { anchor, steps: Vec::new() }
    }

    /// Appends a pass.
    pub fn add(&mut self, def: &'static PassDef, pass: Box<dyn Pass>) {
        self.add_made_with(def, "", pass);
    }

    /// Appends a pass, with the text of the options that would make the same.
    pub fn add_made_with(&mut self, def: &'static PassDef, options: &str, pass: Box<dyn Pass>) {
        self.steps.push(Step::Pass { def, options: options.to_owned(), pass: pass.into() });
    }

    /// Makes a pass from the text of its options, and appends it.
    ///
    /// # Errors
    /// If the pass refuses the options.
    pub fn create(
        &mut self,
        registry: &Registry,
        def: &'static PassDef,
        options: &str,
    ) -> Result<(), PipelineError> {
        let pass = (def.create)(registry, &def.parse_options(options)?)?;
        self.add_made_with(def, options, pass);
        Ok(())
    }

    /// Appends the steps of another pipeline.
    pub fn append(&mut self, other: &Self) {
        self.steps.extend_from_slice(&other.steps);
    }

    /// The definition of each pass, also in nested pipelines, in order.
    #[recursive]
    pub fn passes(&self) -> Vec<&'static PassDef> {
        let mut passes = Vec::new();
        for step in &self.steps {
            match step {
                Step::Pass { def, .. } => passes.push(*def),
                Step::Nested(pipeline) => passes.extend(pipeline.passes()),
            }
        }
        passes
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
    /// Consecutive steps whose [`PassScope`] allows it work on the program's units in parallel.
    ///
    /// # Errors
    /// If the pipeline is for another kind of top-level op, if a pass or the observer fails, or if
    /// the passes leave invalid IR. The program may be partly transformed then.
    pub fn run(&self, program: &mut Program, observer: &dyn Observer) -> Result<(), Diagnostics> {
        let Unit { ir, root } = &program.units()[0];
        let root_kind = root.kind(ir);
        if let Anchor::Kind(kind) = self.anchor {
            let fits = kind == root_kind;
            ensure!(ir, root, fits, "is the top-level op, but the pipeline is for '{kind:?}'");
        }
        if self.is_empty() {
            return Ok(());
        }
        if self.passes().iter().any(|def| def.reads_resources) {
            program.write_out_resources();
        }
        let batches = self.steps.chunk_by(|a, b| can_batch(a.scope(root_kind), b.scope(root_kind)));
        for batch in batches {
            let can_split = match batch[0].scope(root_kind) {
                PassScope::WholeModule | PassScope::OwnOp => false,
                PassScope::Parts => true,
                PassScope::PartsUnless(needs_whole_module) => !program.any_op(needs_whole_module),
            };
            if can_split && observer.accepts_units() {
                program.split();
            } else {
                program.join();
            }
            run_batch(batch, program, observer)?;
        }
        program.verify()
    }

    /// Runs the pipeline on one op, whatever its anchor.
    ///
    /// # Errors
    /// The first error of a pass or of the observer.
    #[recursive]
    pub fn run_on(&self, ir: &mut Ir, op: Op, observer: &dyn Observer) -> Result {
        let mut counts = None;
        for step in &self.steps {
            step.run(ir, op, &mut counts, observer)?;
        }
        Ok(())
    }
}

/// Whether a step can run on the same units as the step before it.
fn can_batch(earlier: PassScope, later: PassScope) -> bool {
    let needs_whole = |scope| matches!(scope, PassScope::WholeModule | PassScope::OwnOp);
    match later {
        // Its test must see what the earlier step leaves.
        PassScope::PartsUnless(_) => false,
        _ => needs_whole(earlier) == needs_whole(later),
    }
}

/// Takes each unit through some steps, without waiting for the other units in between.
fn run_batch(steps: &[Step], program: &mut Program, observer: &dyn Observer) -> Result {
    let results = program.for_each_unit(|unit| {
        let mut counts = None;
        for (position, step) in steps.iter().enumerate() {
            let result = step.run(&mut unit.ir, unit.root, &mut counts, observer);
            result.map_err(|error| (position, error))?;
            unit.compact();
        }
        Ok(())
    });
    // Undivided, the program would have stopped at the first error of the earliest step.
    let failures = results.into_iter().filter_map(Result::err);
    match failures.min_by_key(|&(position, _)| position) {
        Some((_, error)) => Err(error),
        None => Ok(()),
    }
}

impl Step {
    /// How much of a top-level op of some kind the step must see at once.
    fn scope(&self, root: OpKind) -> PassScope {
        match self {
            Self::Pass { def, .. } if def.anchor.is_none_or(|kind| kind == root) => def.scope,
            _ if self.ignores_siblings() => PassScope::Parts,
            _ => PassScope::WholeModule,
        }
    }

    /// Whether the step is sure to look at none of the ops beside the op that it runs on.
    fn ignores_siblings(&self) -> bool {
        match self {
            Self::Pass { def, .. } => matches!(def.scope, PassScope::OwnOp | PassScope::Parts),
            Self::Nested(pipeline) => pipeline.steps.iter().all(Self::ignores_siblings),
        }
    }

    /// `counts` are those of the op's census, if there is one. They go once the op may change.
    fn run(
        &self,
        ir: &mut Ir,
        op: Op,
        counts: &mut Option<Counts>,
        observer: &dyn Observer,
    ) -> Result {
        match self {
            Self::Nested(pipeline) => {
                for child in children(ir, op, pipeline.anchor) {
                    pipeline.run_on(ir, child, observer)?;
                }
            }
            Self::Pass { def: PassDef { anchor: Some(kind), .. }, .. } if *kind != op.kind(ir) => {
                for child in children(ir, op, Anchor::Kind(*kind)) {
                    self.run(ir, child, &mut None, observer)?;
                }
            }
            Self::Pass { def, pass, .. } => {
                if let Some(is_needed) = def.is_needed {
                    let census = Census::resume(ir, op, counts.take());
                    if !is_needed(ir, &census) {
                        *counts = census.into_counts();
                        return Ok(());
                    }
                }
                observer.before_pass(def, ir, op);
                let _span = tracing::debug_span!("pass", name = def.name).entered();
                let start = Instant::now();
                pass.run(ir, op)?;
                observer.after_pass(def, ir, op, start.elapsed())?;
            }
        }
        *counts = None;
        Ok(())
    }
}

/// The ops directly inside `op` that an anchor selects.
fn children(ir: &Ir, op: Op, anchor: Anchor) -> Vec<Op> {
    let is_selected = |child: &Op| match anchor {
        Anchor::Any => child.has(ir, Traits::ISOLATED),
        Anchor::Kind(kind) => child.kind(ir) == kind,
    };
    op.regions(ir).iter().flat_map(|region| region.ops(ir)).filter(is_selected).collect()
}
