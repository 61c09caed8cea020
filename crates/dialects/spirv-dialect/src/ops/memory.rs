//! Pointers into composites, loads and stores.

use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::parse::Operand;
use gyre_ir_core::{Effects, Slot};
use smallvec::SmallVec;

use super::Constant;
use super::prelude::*;
use crate::encoding::Part;
use crate::enums::MemoryAccess;
use crate::types::{PointerType, RuntimeArrayType, StructType};

ops! {
    /// The pointer to a part of a composite. An index into a struct must be a constant.
    AccessChain = "spirv.AccessChain"(base: POINTER, indices: [INTEGER]) -> (result: POINTER)
        .implements(&core(Code::AccessChain)).pure().verify(verify_access_chain)
        .format("$base[$indices] attr-dict : type($base), type($indices) -> type($result)");

    /// An access chain that first moves its base by a number of elements.
    family ElementChain(base: POINTER, element: INTEGER, indices: [INTEGER]) -> (result: POINTER)
        .pure().verify(verify_element_chain)
        .format("$base[$element ($indices)?] attr-dict \
            : type($base), type($element)(, type($indices))? -> type($result)")
    {
        /// The general form.
        PtrAccessChain = "spirv.PtrAccessChain".implements(&core(Code::PtrAccessChain));
        /// One whose result is known to stay within the base's object.
        InBoundsPtrAccessChain = "spirv.InBoundsPtrAccessChain"
            .implements(&core(Code::InBoundsPtrAccessChain));
    }

    /// Reads through a pointer.
    Load = "spirv.Load"(pointer: POINTER) -> (value = pointee(pointer))
        attrs(memory_access: Option<Quoted<MemoryAccess>>, alignment: Option<i32>)
        .implements(&core(Code::Load))
        .reads().kept_unused().volatile_if(|ir, op| Access::FIRST.is_volatile(ir, op))
        .syntax(parse_load, print_load).verify(verify_access);

    /// Writes through a pointer.
    Store = "spirv.Store"(pointer: POINTER, value = pointee(pointer))
        attrs(memory_access: Option<Quoted<MemoryAccess>>, alignment: Option<i32>)
        .generic_if_annotated()
        .implements(&core(Code::Store)).syntax(parse_store, print_store).verify(verify_access);

    /// Copies what one pointer points to, to where another does.
    CopyMemory = "spirv.CopyMemory"(target: POINTER, source: POINTER)
        attrs(
            memory_access: Option<Quoted<MemoryAccess>>,
            alignment: Option<i32>,
            source_memory_access: Option<Quoted<MemoryAccess>>,
            source_alignment: Option<i32>,
        )
        .implements(&core(Code::CopyMemory)).syntax(parse_copy, print_copy).verify(verify_copy);

    /// The number of elements in the runtime array that ends a struct.
    ArrayLength = "spirv.ArrayLength"(structure: POINTER) -> (result = Type::I32)
        attrs(member: i32)
        .implements(&core(Code::ArrayLength)
            .laid_out(&[Part::Operands(0), Part::Literal(ArrayLength::MEMBER)]))
        .pure().verify(verify_length).format("$structure[$member] attr-dict : type($structure)");
}

impl Store {
    /// Whether its value has a rounding mode. In a shader, nothing but a store may use that value.
    pub fn rounds(self, ir: &Ir) -> bool {
        let conversion = self.value(ir).defined_by::<super::FConvert>(ir);
        conversion.is_some_and(|op| op.attr_named(ir, "fp_rounding_mode").is_some())
    }
}

impl AccessChain {
    /// The type of the pointer to the part at some indices, if there is such a part.
    pub fn result_type(ir: &Ir, base: Type, indices: &[Value]) -> Option<Type> {
        let base = base.get::<PointerType>(ir)?;
        Some(types::pointer(ir, part_type(ir, base.pointee, indices).ok()?, base.storage_class))
    }

    /// Creates the pointer to the part at some indices.
    ///
    /// # Panics
    /// If there is no such part.
    pub fn to(builder: &mut Builder, base: Value, indices: &[Value]) -> Value {
        let ty = Self::result_type(builder, base.ty(builder), indices);
        Self::build(builder, base, indices, ty.expect("the indices lead to a part"))
    }
}

/// Whether a pointer, and those to its parts, serve only to read.
pub fn is_only_read(ir: &Ir, pointer: Value) -> bool {
    // Depth first, since that finds a write soonest.
    let mut path = SmallVec::<[_; 4]>::from_iter([pointer.users(ir)]);
    while let Some(users) = path.last_mut() {
        match users.next() {
            None => _ = path.pop(),
            Some(user) if user.is::<AccessChain>(ir) => path.push(user.result(ir).users(ir)),
            Some(user) if user.own_effects(ir) == Effects::Reads => {}
            Some(user) if user.is::<ArrayLength>(ir) || user.is::<super::AtomicLoad>(ir) => {}
            Some(_) => return false,
        }
    }
    true
}

/// The type at some indices, or else the position of the index that fails and the type before it.
#[inline]
fn part_type(ir: &Ir, composite: Type, indices: &[Value]) -> Result<Type, (usize, Type)> {
    let member = |ty: Type, index: Value| match ty.get::<StructType>(ir) {
        Some(structure) => {
            let index = index.defined_by::<Constant>(ir)?.value(ir).as_int(ir)?;
            Some(structure.members().get(usize::try_from(index.signed()).ok()?)?.ty)
        }
        None => types::member_type(ir, ty, 0),
    };
    let step = |ty, (position, &index)| member(ty, index).ok_or((position, ty));
    indices.iter().enumerate().try_fold(composite, step)
}

fn verify_chain(ir: &Ir, op: Op, base: Value, indices: &[Value]) -> Result {
    let (base, result) = (base.ty(ir), op.result(ir).ty(ir));
    let base = *base.get::<PointerType>(ir).expect("the base is a pointer");
    let pointee = part_type(ir, base.pointee, indices).map_err(|(position, ty)| {
        let problem = match ty.is::<StructType>(ir) {
            true => "is not the constant number of a member of",
            false => "goes into a type without members,",
        };
        op.error(ir, format_args!("has an index {position} that {problem} {}", ty.display(ir)))
    })?;
    let wanted = PointerType { pointee, ..base };
    if result.get(ir) == Some(&wanted) {
        return Ok(());
    }
    expect_type(ir, op, "its result", result, ir.ty(wanted))
}

fn verify_access_chain(ir: &Ir, op: AccessChain) -> Result {
    verify_chain(ir, *op, op.base(ir), op.indices(ir))
}

fn verify_element_chain(ir: &Ir, op: ElementChain) -> Result {
    verify_chain(ir, *op, op.base(ir), op.indices(ir))
}

fn verify_length(ir: &Ir, op: ArrayLength) -> Result {
    let structure = pointee(ir, op.structure(ir).ty(ir)).and_then(|ty| ty.get::<StructType>(ir));
    let ends_with_array = |(last, before): (&types::Member, &[_])| {
        last.ty.is::<RuntimeArrayType>(ir) && op.member(ir).try_into() == Ok(before.len())
    };
    let fits = structure.and_then(|it| it.members().split_last()).is_some_and(ends_with_array);
    ensure!(ir, op, fits, "must name a runtime array that is the last member of a struct");
    Ok(())
}

/// The slots of a memory access mask and of the alignment that goes with it.
#[derive(Clone, Copy)]
pub(super) struct Access(pub(super) [Slot; 2]);

impl Access {
    /// That of `Load` and `Store`, and of the target of `CopyMemory`.
    const FIRST: Self = Self([Load::MEMORY_ACCESS, Load::ALIGNMENT]);
    const SOURCE: Self = Self([CopyMemory::SOURCE_MEMORY_ACCESS, CopyMemory::SOURCE_ALIGNMENT]);

    #[inline]
    pub(super) fn mask(self, ir: &Ir, op: Op) -> MemoryAccess {
        let mask = op.attr(ir, self.0[0]).and_then(|attr| MemoryAccess::from_attr(ir, attr));
        mask.unwrap_or(MemoryAccess::NONE)
    }

    #[inline]
    pub(super) fn is_volatile(self, ir: &Ir, op: Op) -> bool {
        self.mask(ir, op).contains(MemoryAccess::VOLATILE)
    }

    pub(super) const fn part(self) -> Part {
        Part::MemoryAccess { access: self.0[0], alignment: self.0[1] }
    }

    /// Reads `["Volatile"]`, `["Aligned", 4]` or nothing.
    #[inline]
    fn parse(self, parser: &mut OpParser, state: &mut OpState) -> Result {
        if !parser.eat("[") {
            return Ok(());
        }
        let mask = Quoted::<MemoryAccess>::parse_value(parser)?;
        state.set(self.0[0], mask.attr(parser.context()));
        if mask.contains(MemoryAccess::ALIGNED) {
            parser.expect(",")?;
            state.set(self.0[1], i32::parse(parser)?);
        }
        parser.expect("]")
    }

    #[inline]
    fn print(self, printer: &mut OpPrinter, op: Op) {
        let ir = printer.ir();
        if op.attr(ir, self.0[0]).is_some() {
            printer.text(" [");
            Quoted::print_value(printer, self.mask(ir, op));
            if let Some(alignment) = op.attr(ir, self.0[1]) {
                printer.text(", ");
                i32::print(printer, alignment);
            }
            printer.text("]");
        }
    }

    #[inline]
    pub(super) fn verify(self, ir: &Ir, op: Op) -> Result {
        let is_aligned = self.mask(ir, op).contains(MemoryAccess::ALIGNED);
        let Some(alignment) = op.attr(ir, self.0[1]).and_then(|attr| i32::decode(ir, attr)) else {
            ensure!(ir, op, !is_aligned, "needs an alignment for its Aligned access");
            return Ok(());
        };
        ensure!(ir, op, is_aligned, "can have an alignment only with an Aligned access");
        let is_power = alignment > 0 && alignment.count_ones() == 1;
        ensure!(ir, op, is_power, "needs a power of two for its alignment, not {alignment}");
        Ok(())
    }
}

fn verify_access(ir: &Ir, op: Op) -> Result {
    Access::FIRST.verify(ir, op)
}

fn verify_copy(ir: &Ir, op: CopyMemory) -> Result {
    let [target, source] = [op.target(ir), op.source(ir)].map(|it| pointee(ir, it.ty(ir)));
    ensure!(ir, op, target == source, "needs pointers to one type");
    Access::FIRST.verify(ir, *op)?;
    Access::SOURCE.verify(ir, *op)
}

/// `"Function" %pointer`, whose type is known once that of the pointee has been read.
pub(super) struct ClassAndPointer(StorageClass, Operand);

impl ClassAndPointer {
    #[inline]
    pub(super) fn parse(parser: &mut OpParser) -> Result<Self> {
        Ok(Self(Quoted::parse_value(parser)?, parser.operand()?))
    }

    #[inline]
    pub(super) fn resolve(self, parser: &mut OpParser, pointee: Type) -> Result<Value> {
        let Self(storage_class, operand) = self;
        // Comparing with the type that the pointer has is cheaper than interning one.
        let (known, wanted) = (operand.value(), PointerType { pointee, storage_class });
        let ir = parser.ir();
        match known.filter(|pointer| pointer.ty(ir).get(ir) == Some(&wanted)) {
            Some(pointer) => Ok(pointer),
            None => parser.resolve(operand, parser.context().ty(wanted)),
        }
    }

    #[inline]
    pub(super) fn print(printer: &mut OpPrinter, pointer: Value) {
        let ir = printer.ir();
        let class = types::storage_class(ir, pointer.ty(ir));
        printer.delimited(" ", " ", class, |printer, class| Quoted::print_value(printer, class));
        printer.value(pointer);
    }
}

fn parse_load(parser: &mut OpParser, state: &mut OpState) -> Result {
    let pointer = ClassAndPointer::parse(parser)?;
    Access::FIRST.parse(parser, state)?;
    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.push(pointer.resolve(parser, ty)?);
    state.result_types.push(ty);
    Ok(())
}

fn print_load(printer: &mut OpPrinter, op: Load) {
    let ir = printer.ir();
    ClassAndPointer::print(printer, op.pointer(ir));
    Access::FIRST.print(printer, *op);
    printer.attr_dict(*op, &Access::FIRST.0);
    printer.text(" : ");
    printer.ty(op.value(ir).ty(ir));
}

fn parse_store(parser: &mut OpParser, state: &mut OpState) -> Result {
    let pointer = ClassAndPointer::parse(parser)?;
    parser.expect(",")?;
    let value = parser.operand()?;
    Access::FIRST.parse(parser, state)?;
    let ty = parser.colon_type()?;
    state.operands.extend([pointer.resolve(parser, ty)?, parser.resolve(value, ty)?]);
    parser.attr_dict(state)
}

fn print_store(printer: &mut OpPrinter, op: Store) {
    let ir = printer.ir();
    ClassAndPointer::print(printer, op.pointer(ir));
    printer.text(", ");
    printer.value(op.value(ir));
    Access::FIRST.print(printer, *op);
    printer.text(" : ");
    printer.ty(op.value(ir).ty(ir));
    printer.attr_dict(*op, &Access::FIRST.0);
}

fn parse_copy(parser: &mut OpParser, state: &mut OpState) -> Result {
    let target = ClassAndPointer::parse(parser)?;
    parser.expect(",")?;
    let source = ClassAndPointer::parse(parser)?;
    Access::FIRST.parse(parser, state)?;
    if parser.eat(",") {
        Access::SOURCE.parse(parser, state)?;
    }
    // MLIR prints attributes before the type, and reads them after it.
    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.extend([target.resolve(parser, ty)?, source.resolve(parser, ty)?]);
    parser.attr_dict(state)
}

fn print_copy(printer: &mut OpPrinter, op: CopyMemory) {
    let ir = printer.ir();
    ClassAndPointer::print(printer, op.target(ir));
    printer.text(",");
    ClassAndPointer::print(printer, op.source(ir));
    Access::FIRST.print(printer, *op);
    if op.source_memory_access(ir).is_some() {
        printer.text(",");
        Access::SOURCE.print(printer, *op);
    }
    printer.text(" : ");
    printer.types(pointee(ir, op.target(ir).ty(ir)));
    printer.attr_dict(*op, [Access::FIRST.0, Access::SOURCE.0].as_flattened());
}
