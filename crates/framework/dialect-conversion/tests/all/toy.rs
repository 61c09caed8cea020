//! Three dialects: `old` is converted to `new`, and `toy` holds them both.

use gyre_dialect_conversion::*;
use gyre_ir_core::attrs::{ArrayOf, DictionaryAttr, SymbolName, Typed};
use gyre_ir_core::builtin::Module;
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{
    Builder, Context, Dialect, Function, Ir, NewOp, Op, OpKind, Program, Registry, Source, Type,
    Unit, Value, ops,
};
use gyre_rewrite_driver::{Folder, MaterializeConstant, Rules};
use smallvec::smallvec;

ops! {
    /// A function.
    Func = "toy.func"()
        attrs(
            sym_name: SymbolName, function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>, res_attrs: Option<ArrayOf<DictionaryAttr>>
        )
        regions(body)
        .function().syntax(Function::parse, Function::print);
    /// Ends a function.
    Return = "toy.return"(values: [ANY])
        .terminator().format("attr-dict ($values : type($values))?")
        .verify(Function::verify_return);
    /// Goes to any of its successors.
    Jump = "toy.jump"() successors([targets]) .terminator().format("$targets attr-dict");
    /// Runs its region.
    Scope = "toy.scope"() regions(body) .no_terminator().format("$body attr-dict");
    /// Gives values.
    Make = "toy.make"() -> (outputs: [ANY]) .format("attr-dict : type($outputs)");
    /// Takes values.
    Take = "toy.take"(inputs: [ANY]) .format("attr-dict ($inputs : type($inputs))?");
    /// What the converter materializes.
    Bridge = "toy.bridge"(inputs: [ANY]) -> (outputs: [ANY])
        .format("($inputs : type($inputs))? to type($outputs) attr-dict");
}

pub mod old {
    use super::*;

    ops! {
        /// Ops of one operand.
        family Unary(input: ANY) -> (result = input) .format("$input attr-dict : type($input)") {
            /// `-x`.
            Neg = "old.neg";
            /// `x`.
            Same = "old.same";
            /// `2 * x`.
            Twice = "old.twice";
            /// `0 * x`.
            Zeroed = "old.zeroed";
        }
        /// Runs its region.
        Scope = "old.scope"() regions(body) .no_terminator().format("$body attr-dict");
    }
    pub static DIALECT: Dialect = Dialect {
        interfaces: &[&MaterializeConstant(|b, value, _| Some(new::Number::build(b, value)))],
        ..Dialect::new("old", &[OPS])
    };
}

pub mod new {
    use super::*;

    ops! {
        /// `-x`.
        Neg = "new.neg"(input: ANY) -> (result = input) .format("$input attr-dict : type($input)");
        /// `x + y`.
        Add = "new.add"(lhs: ANY, rhs = lhs) -> (result = lhs)
            .format("$lhs, $rhs attr-dict : type($lhs)");
        /// A constant.
        Number = "new.number"() -> (result = value) attrs(value: Typed)
            .pure().constant().format("attr-dict $value");
        /// Runs its region.
        Scope = "new.scope"() regions(body) .no_terminator().format("$body attr-dict");
    }
    pub static DIALECT: Dialect = Dialect::new("new", &[OPS]);
}

pub static TOY: Dialect = Dialect::new("toy", &[OPS]);

/// `index` becomes `i32`, `i64` two `i32`, and `none` nothing. `f64` is refused.
#[derive(Default)]
pub struct Narrow {
    /// Whether it materializes, by a [`Bridge`] that is marked with the kind.
    pub bridges: bool,
}

impl TypeConverter for Narrow {
    fn convert(&self, _: &Context, ty: Type) -> Outcome<Types> {
        require!(ty != Type::F64, "needs Float64, which the target lacks");
        Ok(match ty {
            Type::INDEX => smallvec![Type::I32],
            Type::I64 => smallvec![Type::I32; 2],
            Type::NONE => smallvec![],
            _ => smallvec![ty],
        })
    }

    fn materialize(
        &self,
        builder: &mut Builder,
        kind: Materialization,
        inputs: &[Value],
        to: &[Type],
    ) -> Option<Replacements> {
        let bridge = builder.create(NewOp::new(Bridge::KIND, inputs, to));
        tag(builder, bridge, &format!("{kind:?}"));
        self.bridges.then(|| bridge.results(builder).collect())
    }
}

pub type Toy<'a, 'b> = &'a mut Rewriter<'b, Narrow>;

pub fn tag(ir: &mut Ir, op: Op, name: &str) {
    ir.set_attr_named(op, name, Some(gyre_ir_core::Attr::UNIT));
}

pub fn has_tag(ir: &Ir, op: Op, name: &str) -> Outcome {
    require!(op.attr_named(ir, name).is_some(), "lacks '{name}'");
    Ok(())
}

pub fn neg(rewriter: Toy, _: old::Neg, new: old::UnaryOperands) -> Outcome<Value> {
    Ok(new::Neg::build(rewriter, new.input))
}

pub fn read(text: &str) -> Unit {
    let mut registry = Registry::new();
    registry.add(&TOY).add(&old::DIALECT).add(&new::DIALECT);
    registry.fold(|ir: &Ir, op: old::Same| Some(op.input(ir)));
    registry.fold(|ir: &Ir, op: old::Zeroed| {
        gyre_ir_core::Attr::from_bits(ir, op.result(ir).ty(ir), [0])
    });
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let source = Source::new("test.mlir", text);
    let program = Program::read(&Context::new(registry), &source, options);
    program.unwrap_or_else(|errors| panic!("{}", errors.render(&source))).into_unit()
}

/// The ops in the module, once they are verified.
pub fn show(Unit { ir, root }: &Unit) -> String {
    root.verify(ir).unwrap();
    let text = root.print(ir, PrintOptions::default());
    let lines = text.lines().filter_map(|line| line.strip_prefix("  "));
    Vec::from_iter(lines).join("\n")
}

/// The parts of a conversion. At first `old` is illegal, all else is legal, and nothing converts.
pub struct Setup {
    pub target: ConversionTarget<'static>,
    pub patterns: ConversionPatterns<Narrow>,
    pub converter: Narrow,
    pub folds: bool,
}

impl Setup {
    pub fn new() -> Self {
        let target = ConversionTarget::new()
            .op::<Module>(Rule::LEGAL)
            .dialect(&TOY, Rule::LEGAL)
            .dialect(&new::DIALECT, Rule::LEGAL)
            .dialect(&old::DIALECT, Rule::ILLEGAL);
        let (patterns, converter) = Default::default();
        Self { target, patterns, converter, folds: false }
    }

    pub fn rule<V: gyre_ir_core::DeclaredOp>(self, rule: Rule<'static>) -> Self {
        Self { target: self.target.op::<V>(rule), ..self }
    }

    pub fn pattern(mut self, pattern: ConversionPattern<Narrow>) -> Self {
        self.patterns.insert(pattern);
        self
    }

    pub fn with_neg(self) -> Self {
        self.pattern(ConversionPattern::new(neg))
    }

    pub fn with_bridges(self) -> Self {
        Self { converter: Narrow { bridges: true }, ..self }
    }

    /// Converts the types of these ops of `toy`, and of no others.
    pub fn retyping(self, kinds: &'static [OpKind]) -> Self {
        let rule = Rule::legal_if(|ir, op| match kinds.contains(&op.kind(ir)) {
            true => Narrow::default().check_types(ir, op),
            false => Ok(()),
        });
        Self { target: self.target.dialect(&TOY, rule), ..self }
            .pattern(ConversionPattern::raw(Some(kinds), retype))
    }

    pub fn run<T>(
        &self,
        unit: &mut Unit,
        run: impl FnOnce(&Conversion<Narrow>, &mut Ir, Op) -> T,
    ) -> T {
        let Self { target, patterns, converter, folds } = self;
        let folder = folds.then(|| Folder::new(unit.ir.registry()));
        let conversion = Conversion { target, patterns, converter, folder: folder.as_ref() };
        run(&conversion, &mut unit.ir, unit.root)
    }

    /// The result of a full conversion, or its error as a person sees it.
    pub fn full(&self, text: &str) -> Result<String, String> {
        let mut unit = read(text);
        let before = show(&unit);
        match self.run(&mut unit, |conversion, ir, root| conversion.full(ir, root)) {
            Ok(()) => Ok(show(&unit)),
            Err(error) => {
                assert_eq!(show(&unit), before);
                Err(error.diagnostic(&unit.ir).render(&Source::new("test.mlir", text)))
            }
        }
    }

    #[track_caller]
    pub fn converted(&self, text: &str) -> String {
        self.full(text).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub fn refused(&self, text: &str) -> String {
        self.full(text).unwrap_err()
    }
}
