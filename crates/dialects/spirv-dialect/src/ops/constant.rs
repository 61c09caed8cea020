//! Constants, and specialization constants, which the host may replace.

use gyre_ir_core::Float;
use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{ArrayAttr, ArrayOf, AttrKind, ElementsAttr};
use gyre_ir_core::attrs::{FlatSymbolRef, IntegerAttr, SymbolName, Typed};
use gyre_ir_core::recursive;
use gyre_ir_core::types::{IntegerType, Signedness, TensorType};

use super::prelude::*;
use crate::types::SpirvType;

ops! {
    /// A value that is known when compiling: a number, dense elements, or an array of members.
    Constant = "spirv.Constant"() -> (result: VALUE)
        attrs(value: Attr)
        .generic_if_annotated()
        .pure().constant().syntax(parse_constant, print_constant).name_results(name_constant)
        .verify(verify_constant);

    /// A composite constant whose members are all the same.
    ConstantCompositeReplicate = "spirv.EXT.ConstantCompositeReplicate"() -> (result: COMPOSITE)
        attrs(value: Attr)
        .implements(&REPLICATED).pure().verify(verify_replicate)
        .format(" [$value] : type($result) attr-dict");

    /// Any value of a type. Each use may see a different one.
    Undef = "spirv.Undef"() -> (result: VALUE)
        .implements(&core(Code::Undef)).pure().format("attr-dict : type($result)");

    /// A scalar that the host may set by its [id](SpecConstant::SPEC_ID).
    SpecConstant = "spirv.SpecConstant"()
        attrs(sym_name: SymbolName, default_value: Typed)
        .generic_if(has_more_than_id).implements(&FurtherNeeds(spec_constant_needs))
        .symbol().syntax(parse_spec_constant, print_spec_constant).verify(verify_spec_constant);

    /// A composite of specialization constants.
    SpecConstantComposite = "spirv.SpecConstantComposite"()
        attrs(sym_name: SymbolName, constituents: Constituents, ty as "type": Type)
        .generic_if_annotated().implements(&FurtherNeeds(spec_constant_needs))
        .symbol().verify(in_module).verify_symbols(verify_spec_composite)
        .format("$sym_name $constituents attr-dict : $ty");

    /// A composite whose members are all one specialization constant.
    SpecConstantCompositeReplicate = "spirv.EXT.SpecConstantCompositeReplicate"()
        attrs(sym_name: SymbolName, constituent: FlatSymbolRef, ty as "type": Type)
        .generic_if_annotated()
        .implements(&REPLICATED).symbol().verify(in_module).verify_symbols(verify_spec_replicate)
        .format("$sym_name ($constituent) attr-dict : $ty");

    /// The value of a specialization constant.
    ReferenceOf = "spirv.mlir.referenceof"() -> (result: VALUE)
        attrs(spec_const: FlatSymbolRef)
        .pure().verify_symbols(verify_reference).format("$spec_const attr-dict : type($result)");
}

const REPLICATED: FurtherNeeds = FurtherNeeds(|ir, op, requirements| {
    requirements.add(needs!(_[ReplicatedCompositesEXT][EXT_replicated_composites]));
    spec_constant_needs(ir, op, requirements);
});

/// Declares an array of symbols that an op's syntax writes as `(@a, @b)`.
#[derive(Debug)]
pub struct Constituents;

gyre_ir_core::attr_codec! {
    Constituents => Vec<Name>, "an array of symbols",
    decode: ArrayOf::<FlatSymbolRef>::decode,
    encode: ArrayOf::<FlatSymbolRef>::encode,
    parse: |parser| parser.delimited("(", ")", |parser| parser.symbol_name()),
    print: |printer, names| printer.delimited("(", ")", names, |out, name| out.symbol_name(name)),
}

impl Constant {
    /// A constant of a type, if SPIR-V has the type and the attribute is a value of it.
    pub fn materialize(builder: &mut Builder, value: Attr, ty: Type) -> Option<Value> {
        let fits = types::is_spirv(builder, ty) && is_value_of(builder, value, ty);
        fits.then(|| Self::build(builder, value, ty))
    }

    /// Whether an attribute is a value of a type.
    pub fn is_value_of(cx: &Context, value: Attr, ty: Type) -> bool {
        is_value_of(cx, value, ty)
    }

    /// An integer, or a vector of it in each lane. The value wraps around.
    ///
    /// # Panics
    /// If the type is not a scalar or a vector.
    pub fn integer(builder: &mut Builder, ty: Type, value: i64) -> Value {
        Self::splat(builder, ty, value as u64)
    }

    /// The nearest float, or a vector of it in each lane.
    ///
    /// # Panics
    /// If the type is not a float or a vector of floats.
    pub fn float(builder: &mut Builder, ty: Type, value: f64) -> Value {
        let format = *ty.scalar(builder).get(builder).expect("the type is of floats");
        Self::splat(builder, ty, Float::from_f64(format, value).bits() as u64)
    }

    /// A scalar of some bits, or a vector of it in each lane.
    ///
    /// # Panics
    /// If the type is not a scalar or a vector.
    pub fn splat(builder: &mut Builder, ty: Type, bits: u64) -> Value {
        let value = Attr::from_bits(builder, ty, [bits]).expect("a scalar or a vector");
        Self::build(builder, value, ty)
    }
}

/// The type that the syntax of a constant needn't spell twice.
fn own_type(cx: &Context, value: Attr) -> Option<Type> {
    value.ty(cx).filter(|ty| !ty.is::<TensorType>(cx))
}

fn parse_constant(parser: &mut OpParser, state: &mut OpState) -> Result {
    let value = parser.attr()?;
    state.set(Constant::VALUE, value);
    parser.attr_dict(state)?;
    state.result_types.push(match own_type(parser.context(), value) {
        Some(ty) if !parser.at(":") => ty,
        _ => parser.colon_type()?,
    });
    Ok(())
}

fn print_constant(printer: &mut OpPrinter, op: Constant) {
    let ir = printer.ir();
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    printer.text(" ");
    printer.attr(value);
    printer.attr_dict(*op, &[Constant::VALUE]);
    if own_type(ir, value) != Some(ty) {
        printer.text(" : ");
        printer.ty(ty);
    }
}

/// `%true`, `%cst1_i32`, `%cst_f32`, `%cst_vec_4xf32` or `%cst`.
fn name_constant(ir: &Ir, op: Constant, _: usize, name: &mut String) {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    if let Some(value) = value.as_bool() {
        return name.push_str(if value { "true" } else { "false" });
    }
    let mut digits = itoa::Buffer::new();
    name.push_str("cst");
    if let Some(&IntegerAttr { ty, value }) = value.get(ir) {
        name.push_str(match ty.get(ir) {
            Some(IntegerType { signedness: Signedness::Unsigned, .. }) => {
                digits.format(value.unsigned())
            }
            _ => digits.format(value.signed()),
        });
    }
    match SpirvType::of(ir, ty) {
        Some(SpirvType::Vector { lanes, .. }) => name.extend(["_vec_", digits.format(lanes), "x"]),
        Some(SpirvType::Integer(_) | SpirvType::Float(_)) => name.push('_'),
        _ => return,
    }
    match SpirvType::of(ir, ty.scalar(ir)) {
        Some(SpirvType::Float(format)) => name.push_str(format.keyword()),
        Some(SpirvType::Integer(IntegerType { width, signedness })) => {
            let prefix = match signedness {
                Signedness::Signless => "i",
                Signedness::Signed => "si",
                Signedness::Unsigned => "ui",
            };
            name.extend([prefix, digits.format(width)]);
        }
        _ => name.push_str("i1"),
    }
}

#[inline]
#[recursive]
fn is_value_of(cx: &Context, value: Attr, ty: Type) -> bool {
    match value.kind(cx) {
        AttrKind::Integer(_) | AttrKind::Float(_) => value.ty(cx) == Some(ty),
        AttrKind::Elements(elements) => are_elements_of(cx, elements, ty),
        AttrKind::Array(ArrayAttr(members)) => {
            let is_member = |(index, &member)| {
                types::member_type(cx, ty, index).is_some_and(|ty| is_value_of(cx, member, ty))
            };
            !types::is_vector(cx, ty)
                && types::member_count(cx, ty) == members.len().try_into().ok()
                && (0..).zip(members).all(is_member)
        }
        _ => false,
    }
}

/// Nested arrays of scalars may take their elements from a flat list.
fn are_elements_of(cx: &Context, elements: &ElementsAttr, mut ty: Type) -> bool {
    if elements.ty() == ty {
        return elements.is_splat() || !(COOPERATIVE_MATRIX.accepts)(cx, ty);
    }
    let mut count = None;
    while let Some(array) = ty.get::<types::ArrayType>(cx) {
        (count, ty) =
            (Some(u64::from(array.len).saturating_mul(count.unwrap_or(1))), array.element);
    }
    count == Some(elements.len()) && elements.ty().element(cx) == Some(ty)
}

fn verify_constant(ir: &Ir, op: Constant) -> Result {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    let (shown, wanted) = (value.display(ir), ty.display(ir));
    ensure!(ir, op, is_value_of(ir, value, ty), "needs a value of type {wanted}, not {shown}");
    Ok(())
}

/// The type of every member of a composite, and of every member of those, and so on.
fn uniform_members(cx: &Context, composite: Type) -> impl Iterator<Item = Type> {
    let member = move |&ty: &Type| {
        let first = types::member_type(cx, ty, 0)?;
        let members = ty.get(cx).map_or(&[][..], types::StructType::members);
        members.iter().all(|member| member.ty == first).then_some(first)
    };
    std::iter::successors(member(&composite), member)
}

fn verify_replicate(ir: &Ir, op: ConstantCompositeReplicate) -> Result {
    let (value, ty) = (op.value(ir), op.result(ir).ty(ir));
    let fits = uniform_members(ir, ty).any(|member| is_value_of(ir, value, member));
    ensure!(ir, op, fits, "can't fill {} with {}", ty.display(ir), value.display(ir));
    Ok(())
}

impl SpecConstant {
    /// The name of the integer attribute by which the host sets the constant.
    pub const SPEC_ID: &str = "spec_id";

    /// The number by which the host sets the constant.
    pub fn spec_id(self, ir: &Ir) -> Option<u32> {
        self.attr_named(ir, Self::SPEC_ID)?.as_int(ir)?.unsigned().try_into().ok()
    }

    /// The type of a specialization constant of any kind: a scalar or a composite.
    pub fn type_of(ir: &Ir, op: Op) -> Option<Type> {
        (op.get::<Self>(ir).and_then(|scalar| scalar.default_value(ir).ty(ir)))
            .or_else(|| Some(op.get::<SpecConstantComposite>(ir)?.ty(ir)))
            .or_else(|| Some(op.get::<SpecConstantCompositeReplicate>(ir)?.ty(ir)))
    }
}

fn spec_constant_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    if let Some(ty) = SpecConstant::type_of(ir, op) {
        requirements.add_type(ir, ty, None);
    }
}

fn parse_spec_constant(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    state.set(SpecConstant::SYM_NAME, cx.attr(parser.symbol_name()?));
    if parser.eat_keyword(SpecConstant::SPEC_ID) {
        let id = parser.enclosed("(", ")", |parser| parser.attr())?;
        state.set_named(cx, SpecConstant::SPEC_ID, id);
    }
    parser.expect("=")?;
    state.set(SpecConstant::DEFAULT_VALUE, parser.attr()?);
    parser.attr_dict(state)
}

fn has_more_than_id(ir: &Ir, op: Op) -> bool {
    op.discardable_attrs(ir).iter().any(|attr| attr.name.as_str(ir) != SpecConstant::SPEC_ID)
}

fn print_spec_constant(printer: &mut OpPrinter, op: SpecConstant) {
    let ir = printer.ir();
    printer.text(" ");
    printer.symbol_name(op.sym_name(ir));
    if let Some(id) = op.spec_id(ir) {
        printer.display(format_args!(" spec_id({id})"));
    }
    printer.text(" = ");
    printer.attr(op.default_value(ir));
    let shown = ["sym_name", "default_value", SpecConstant::SPEC_ID];
    printer.attr_dict_where(*op, " ", |name| !shown.contains(&name));
}

fn verify_spec_constant(ir: &Ir, op: SpecConstant) -> Result {
    in_module(ir, *op)?;
    let id = op.attr_named(ir, SpecConstant::SPEC_ID);
    let is_valid = |id: Attr| id.as_int(ir).is_some_and(|id| u32::try_from(id.signed()).is_ok());
    ensure!(ir, op, id.is_none_or(is_valid), "needs a spec_id from 0 to {}", u32::MAX);
    let is_scalar = op.default_value(ir).ty(ir).is_some_and(|ty| types::is_scalar(ir, ty));
    ensure!(ir, op, is_scalar, "needs a boolean, an integer or a float of SPIR-V for its value");
    Ok(())
}

/// The type of the specialization constant that an op names.
pub(super) fn spec_constant_type(ir: &Ir, op: Op, symbols: &Symbols, name: Name) -> Result<Type> {
    let from = op.parent(ir).unwrap_or(op);
    let ty = symbols.lookup(from, name).and_then(|found| SpecConstant::type_of(found.ir, found.op));
    let name = name.as_str(ir);
    ty.ok_or_else(|| op.error(ir, format_args!("finds no specialization constant @{name}")))
}

fn verify_reference(ir: &Ir, op: ReferenceOf, symbols: &Symbols) -> Result {
    let ty = spec_constant_type(ir, *op, symbols, op.spec_const(ir))?;
    expect_type(ir, *op, "its result", op.result(ir).ty(ir), ty)
}

fn verify_spec_composite(ir: &Ir, op: SpecConstantComposite, symbols: &Symbols) -> Result {
    let (ty, constituents) = (op.ty(ir), op.constituents(ir));
    let wanted = types::member_count(ir, ty).map(|count| count as usize);
    let wanted = wanted.ok_or_else(|| op.error(ir, "needs a composite type of known size"))?;
    let found = constituents.len();
    ensure!(ir, op, found == wanted, "needs {wanted} constituents, not {found}");
    (0..).zip(constituents).try_for_each(|(index, name)| {
        let member = types::member_type(ir, ty, index).expect("the members were counted");
        let found = spec_constant_type(ir, *op, symbols, name)?;
        expect_type(ir, *op, format_args!("constituent {index}"), found, member)
    })
}

fn verify_spec_replicate(ir: &Ir, op: SpecConstantCompositeReplicate, symbols: &Symbols) -> Result {
    let member = uniform_members(ir, op.ty(ir)).next();
    let member =
        member.ok_or_else(|| op.error(ir, "needs a composite with members of one type"))?;
    let found = spec_constant_type(ir, *op, symbols, op.constituent(ir))?;
    expect_type(ir, *op, "its constituent", found, member)
}
