//! Running patterns, as a library call or as a pass.

use std::cell::RefCell;
use std::collections::HashSet;

use gyre_dialect_conversion::{Conversion, ConversionTarget, Rule, require};
use gyre_ir_core::{
    Dialect, Function, HandleMap, Ir, Op, OpKind, Registry, Result, Traits, Type, Value,
};
use gyre_passes::{OptionDef, Pass, PipelineError};
use gyre_rewrite_driver::Folder;
use gyre_spirv_dialect::ops::GlobalVariable;
use gyre_spirv_dialect::{Requirements, TargetEnv};

use crate::converter::{Converter, IndexWidth, LoweringOptions};
use crate::{Outcome, Patterns};

/// The most ops that a lowering may create. A binary has no ids for more.
const MAX_GROWTH: usize = 1 << 22;

/// The options that every conversion pass takes. See [`Lowering::for_pass`].
pub const PASS_OPTIONS: &[OptionDef] = &[
    OptionDef("use-64bit-index", "Give index 64 bits in place of 32"),
    OptionDef(
        "emulate-lt-32-bit-scalar-types",
        "Keep narrow types that the target lacks in 32 bits (default: true)",
    ),
    OptionDef(
        "emulate-unsupported-float-types",
        "Keep floats of 8 bits in integers (default: true)",
    ),
    OptionDef("exact-floats", "Forbid the driver to fuse or reorder floats, as `compile` does"),
    OptionDef("results-in-variables", "Pass the results of scf through variables (default: true)"),
];

/// A `PassDef` that runs the patterns which a function adds, and leaves the ops that they decline.
/// It takes the pass's name, its summary and that function.
#[macro_export]
macro_rules! lowering_pass {
    ($name:literal, $summary:literal, $populate:expr) => {
        gyre_passes::PassDef::new($name, $summary, |registry, options| {
            let patterns = $crate::Patterns::new().with($populate);
            Ok(Box::new($crate::Lowering::for_pass(registry, options, patterns)?))
        })
        .with_options($crate::PASS_OPTIONS)
        .on_parts()
    };
}

/// Patterns, with all else that is needed to run them. As a [`Pass`], it lowers for the target
/// that `spirv.target_env` names.
#[derive(Debug)]
pub struct Lowering {
    /// The patterns.
    pub patterns: Patterns,
    /// The folds that are tried first.
    pub folder: Folder,
    /// The choices to make.
    pub options: LoweringOptions,
    /// The dialects of which no op may remain, even if [others may](LoweringOptions::keep_casts).
    pub illegal: &'static [&'static Dialect],
    /// The dialects whose ops are converted only where a pattern has created them.
    pub helpers: &'static [&'static Dialect],
}

impl Lowering {
    /// A lowering of ops of the dialects in a registry.
    pub fn new(registry: &Registry, patterns: Patterns, options: LoweringOptions) -> Self {
        Self { patterns, folder: Folder::new(registry), options, illegal: &[], helpers: &[] }
    }

    /// A lowering with the choices that a pass's [`PASS_OPTIONS`] make.
    ///
    /// # Errors
    /// If an option has a value that it can't have.
    pub fn for_pass(
        registry: &Registry,
        given: &gyre_passes::PassOptions,
        patterns: Patterns,
    ) -> Result<Self, PipelineError> {
        let emulate = given.flag("emulate-lt-32-bit-scalar-types", true)?;
        let options = LoweringOptions {
            index_width: if given.flag("use-64bit-index", false)? {
                IndexWidth::Bits64
            } else {
                IndexWidth::Bits32
            },
            emulate_narrow_integers: emulate,
            widen_narrow_floats: emulate,
            byte_floats_as_integers: given.flag("emulate-unsupported-float-types", true)?,
            exact_floats: given.flag("exact-floats", false)?,
            results_in_variables: given.flag("results-in-variables", true)?,
            ..LoweringOptions::default()
        };
        Ok(Self::new(registry, patterns, options))
    }

    /// Converts an op and all that is inside it, or fails and leaves them as they were.
    ///
    /// # Errors
    /// If an op that must go has no pattern that works, or the result is too large for a binary.
    pub fn lower(&self, ir: &mut Ir, root: Op, converter: &Converter) -> Result {
        let supported = RefCell::new(Supported::default());
        let is_supported = Rule::legal_if(|ir, op| supported.borrow_mut().check(converter, ir, op));
        let target = ConversionTarget::new().dialect(&gyre_spirv_dialect::DIALECT, is_supported);
        let target = self
            .illegal
            .iter()
            .fold(target, |target, dialect| target.dialect(dialect, Rule::ILLEGAL));
        let target = self.helpers.iter().fold(target, |target, dialect| {
            let given = HashSet::<Op>::from_iter(root.walk(ir));
            let is_given =
                move |_: &Ir, op| given.get(&op).map(drop).ok_or_else(|| "is new".into());
            target.dialect(dialect, Rule::legal_if(is_given))
        });
        let conversion = Conversion {
            target: &target.max_growth(MAX_GROWTH),
            patterns: &self.patterns,
            converter,
            folder: Some(&self.folder),
        };
        let result = match converter.options().keep_casts {
            true => conversion.partial(ir, root).map(drop),
            false => conversion.full(ir, root),
        };
        result.map_err(|error| error.diagnostic(ir))
    }
}

impl Pass for Lowering {
    fn run(&self, ir: &mut Ir, op: Op) -> Result {
        self.lower(ir, op, &Converter::new(TargetEnv::of(ir, op), self.options))
    }
}

/// What the target is known to have. Most ops repeat a kind and types, and cost a few lookups.
#[derive(Default)]
struct Supported {
    /// The kinds of op that need nothing more, unless an attribute asks for it.
    kinds: HandleMap<OpKind, bool>,
    types: HandleMap<Type, bool>,
}

impl Supported {
    /// Checks that the target has an op, and the types of its operands and results.
    #[inline]
    fn check(&mut self, converter: &Converter, ir: &Ir, op: Op) -> Outcome {
        let is_bare = op.has(ir, Traits::CONSTANT) || op.attrs(ir).iter().all(Option::is_none);
        let has_known_type = |value: Value| self.types[value.ty(ir)];
        let is_known = is_bare
            && self.kinds[op.kind(ir)]
            && op.operands(ir).iter().copied().all(has_known_type)
            && op.results(ir).all(has_known_type);
        if is_known { Ok(()) } else { self.learn(converter, ir, op, is_bare) }
    }

    #[inline(never)]
    fn learn(&mut self, converter: &Converter, ir: &Ir, op: Op, is_bare: bool) -> Outcome {
        if !(is_bare && self.kinds[op.kind(ir)]) {
            check_instruction(converter, ir, op)?;
            self.kinds[op.kind(ir)] |= is_bare && Requirements::follow_from_enums(ir, op);
        }
        for ty in op.operand_types(ir).chain(op.results(ir).types(ir)) {
            if !self.types[ty] {
                converter.check_native(ir, ty, None)?;
                self.types[ty] = true;
            }
        }
        Ok(())
    }
}

fn check_instruction(converter: &Converter, ir: &Ir, op: Op) -> Outcome {
    if let Err(missing) = converter.target().check_op(ir, op) {
        // Targets often leave out what a builtin needs. Deducing the module's needs checks it.
        let is_built_in = op.get::<GlobalVariable>(ir).is_some_and(|it| it.built_in(ir).is_some());
        // So it does for a signature, once the rest of the module has been lowered.
        let is_signature = converter.options().keep_casts && op.is::<Function>(ir);
        require!(is_built_in || is_signature, "{missing}");
    }
    Ok(())
}
