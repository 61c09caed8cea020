//! Passes, and the definitions that give them names and options.

use gyre_ir_core::{Ir, Op, OpKind, Registry, Result};

use crate::census::Census;
use crate::options::{OptionDef, Options, PipelineError};

/// A transformation of an op and what is inside it. A closure is one.
///
/// It gets valid IR and leaves valid IR. It may read the ops around its op, but changes only what
/// is inside, and the op's own attributes.
pub trait Pass: Send + Sync {
    /// Transforms one op.
    ///
    /// # Errors
    /// If the op holds something that the pass can't handle. The IR may be invalid then.
    fn run(&self, ir: &mut Ir, op: Op) -> Result;
}

impl<F: Fn(&mut Ir, Op) -> Result + Send + Sync> Pass for F {
    fn run(&self, ir: &mut Ir, op: Op) -> Result {
        self(ir, op)
    }
}

/// How much of a module a pass must see at once.
///
/// A pass that needs less than the whole runs in parallel on the units of a large module, each of
/// which holds only some of its ops. See [`Program`](gyre_ir_core::Program).
#[derive(Clone, Copy, Debug, Default)]
pub enum Reach {
    /// All of it. The pass may look up any symbol, inside its op or around it.
    #[default]
    WholeModule,
    /// All of the op that it runs on, as an inliner does, but none of the ops beside that op.
    OwnOp,
    /// Any part will do, since the pass treats each op of the module on its own.
    Parts,
    /// Any part will do, unless the module holds an op, at any depth, for which this is true.
    PartsUnless(fn(&Ir, Op) -> bool),
}

/// Makes a pass from its options, for IR of the dialects in a registry.
pub type CreatePass = fn(&Registry, &Options) -> Result<Box<dyn Pass>, PipelineError>;

/// A pass as the command line knows it.
#[derive(Clone, Copy, Debug)]
pub struct PassDef {
    /// The name, as in `--name` or in a pipeline.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The options that it takes.
    pub options: &'static [OptionDef],
    /// The only kind of op that it runs on. Given another, it runs on those directly inside.
    pub anchor: Option<OpKind>,
    /// How much it must see at once.
    pub reach: Reach,
    /// Whether it needs the elements of `dense_resource` constants.
    pub reads_resources: bool,
    /// Whether an op gives it something to do. Without this test, it always runs.
    pub is_needed: Option<fn(&Ir, &Census) -> bool>,
    /// Makes the pass.
    pub create: CreatePass,
}

impl PassDef {
    /// A pass without options that runs on any op, and sees the whole module.
    pub const fn new(name: &'static str, summary: &'static str, create: CreatePass) -> Self {
        Self {
            name,
            summary,
            options: &[],
            anchor: None,
            reach: Reach::WholeModule,
            reads_resources: false,
            is_needed: None,
            create,
        }
    }

    /// The same with options.
    pub const fn with_options(self, options: &'static [OptionDef]) -> Self {
        Self { options, ..self }
    }

    /// The same for a pass that needs the elements of `dense_resource` constants.
    pub const fn reading_resources(self) -> Self {
        Self { reads_resources: true, ..self }
    }

    /// The same for a pass that is skipped unless the census of its op passes a test.
    pub const fn only_if(self, is_needed: fn(&Ir, &Census) -> bool) -> Self {
        Self { is_needed: Some(is_needed), ..self }
    }

    /// The same for only one kind of op.
    pub const fn on(self, anchor: OpKind) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// The same with [`Reach::OwnOp`].
    pub const fn within_own_op(self) -> Self {
        Self { reach: Reach::OwnOp, ..self }
    }

    /// The same with [`Reach::Parts`].
    pub const fn on_parts(self) -> Self {
        Self { reach: Reach::Parts, ..self }
    }

    /// The same with [`Reach::PartsUnless`].
    pub const fn on_parts_unless(self, needs_whole_module: fn(&Ir, Op) -> bool) -> Self {
        Self { reach: Reach::PartsUnless(needs_whole_module), ..self }
    }
}

/// A pass from a function, for [`CreatePass`] to return.
///
/// # Errors
/// None. It returns a `Result` so that it can end a [`CreatePass`].
pub fn pass(
    run: impl Fn(&mut Ir, Op) -> Result + Send + Sync + 'static,
) -> Result<Box<dyn Pass>, PipelineError> {
    Ok(Box::new(run))
}
