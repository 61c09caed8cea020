//! Passes, and the definitions that give them names and options.

use gyre_ir_core::{Ir, Op, OpKind, OpView, Registry, Result};

use crate::census::Census;
use crate::options::{OptionDef, PassOptions, PipelineError};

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
pub enum PassScope {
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
pub type CreatePass = fn(&Registry, &PassOptions) -> Result<Box<dyn Pass>, PipelineError>;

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
    pub scope: PassScope,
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
            scope: PassScope::WholeModule,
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

    /// The same with [`PassScope::OwnOp`].
    pub const fn within_own_op(self) -> Self {
        Self { scope: PassScope::OwnOp, ..self }
    }

    /// The same for only one kind of op, and with [`PassScope::OwnOp`].
    pub const fn within(self, anchor: OpKind) -> Self {
        self.on(anchor).within_own_op()
    }

    /// The same with [`PassScope::Parts`].
    pub const fn on_parts(self) -> Self {
        Self { scope: PassScope::Parts, ..self }
    }

    /// The same with [`PassScope::PartsUnless`].
    pub const fn on_parts_unless(self, needs_whole_module: fn(&Ir, Op) -> bool) -> Self {
        Self { scope: PassScope::PartsUnless(needs_whole_module), ..self }
    }

    /// Reads the text of the pass's options.
    ///
    /// # Errors
    /// If it names an option that the pass doesn't have.
    pub fn parse_options<'a>(&self, text: &'a str) -> Result<PassOptions<'a>, PipelineError> {
        PassOptions::parse(self.name, self.options, text)
    }
}

/// What the function of a [`pass`] returns: a [`Result`], or nothing if it can't fail.
pub trait PassResult {
    /// The same as a [`Result`].
    ///
    /// # Errors
    /// If the pass has failed.
    fn into_result(self) -> Result;
}

impl PassResult for () {
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl PassResult for Result {
    fn into_result(self) -> Result {
        self
    }
}

/// A pass from a function, for [`CreatePass`] to return.
///
/// # Errors
/// None. It returns a `Result` so that it can end a [`CreatePass`].
pub fn pass<R: PassResult>(
    run: impl Fn(&mut Ir, Op) -> R + Send + Sync + 'static,
) -> Result<Box<dyn Pass>, PipelineError> {
    pass_on(run)
}

/// As [`pass`], from a function that takes a view of its op. The pass refuses any other op, so its
/// definition should [name that kind](PassDef::on).
///
/// # Errors
/// None, as for [`pass`].
pub fn pass_on<V: OpView, R: PassResult>(
    run: impl Fn(&mut Ir, V) -> R + Send + Sync + 'static,
) -> Result<Box<dyn Pass>, PipelineError> {
    Ok(Box::new(move |ir: &mut Ir, op: Op| match op.get::<V>(ir) {
        Some(view) => run(ir, view).into_result(),
        None => Err(op.error(ir, "is not the kind of op that this pass runs on")),
    }))
}
