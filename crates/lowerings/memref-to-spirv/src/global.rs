//! `memref.global`: constant tables, and named memory of a workgroup or of an invocation.

use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::attrs::{ArrayAttr, ElementsAttr};
use gyre_ir_core::types::{ComplexType, Extent, TensorType, element_count};
use gyre_ir_core::{Attr, Context, Op, Type, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{GetGlobal, GetGlobalOperands, Global, GlobalOperands};
use gyre_spirv_conversion::{
    Buffer, Encoding, Outcome, Rewriter, add_variable, address_of, decline, require, source_symbols,
};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::{Constant, GlobalVariable, Variable};
use gyre_spirv_dialect::types::{self, StructType};

/// A table is one instruction, and that has at most 65,535 words.
const LARGEST_TABLE: u64 = 65_532;

#[derive(Clone, PartialEq, Eq, Hash)]
struct VariableOf(Op);

impl MemoKey for VariableOf {
    type Value = GlobalVariable;
}

/// The contents of a table, and the type of a pointer to a variable that holds them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct StoredTable(Attr, Type);

impl MemoKey for StoredTable {
    type Value = Attr;
}

/// A global leaves nothing by itself. Its uses make what they need.
pub(crate) fn global(rewriter: &mut Rewriter, _: Global, _: GlobalOperands) -> Outcome<[Value; 0]> {
    require!(!rewriter.converter().options().keep_casts, "may have uses that are not lowered");
    Ok([])
}

pub(crate) fn get_global(
    rewriter: &mut Rewriter,
    op: GetGlobal,
    _: GetGlobalOperands,
) -> Outcome<Value> {
    let global = find(rewriter, op)?;
    let memref = op.result(rewriter);
    let buffer = Buffer::of(rewriter, memref)?;
    match (global.initial_value(rewriter), buffer.storage_class) {
        (None | Some(Attr::UNIT), StorageClass::Workgroup | StorageClass::Private) => {
            let key = VariableOf(*global);
            let variable =
                rewriter.recall(&key).map_or_else(|| add_variable(rewriter, &buffer), Ok)?;
            require!(
                variable.ty(rewriter) == buffer.pointer_type,
                "uses a global that only some of its functions update atomically"
            );
            rewriter.remember(key, variable);
            Ok(address_of(rewriter, variable))
        }
        (None, _) => decline!("uses a global that is defined elsewhere"),
        (Some(contents), StorageClass::Function) if global.constant(rewriter) => {
            let ty = memref_type(rewriter, memref);
            let count = element_count(&ty.shape).filter(|_| ty.layout.is_none());
            table(rewriter, &buffer, contents, count.ok_or("uses a table with a layout")?)
        }
        (Some(_), StorageClass::Workgroup) => {
            decline!("uses workgroup memory with an initial value, which a kernel can't have")
        }
        _ => {
            decline!("uses a global that may change: make it 'constant', or pass it as an argument")
        }
    }
}

fn find(rewriter: &mut Rewriter, op: GetGlobal) -> Outcome<Global> {
    let module = op.nearest_symbol_table(rewriter).ok_or("is in no module")?;
    let symbols = source_symbols(rewriter, module);
    let global = symbols.get(op.global(rewriter)).and_then(|found| found.get(rewriter));
    Ok(global.ok_or("uses a global of another module")?)
}

/// A variable that starts with a table. SPIR-V can index a constant only by constants.
fn table(rewriter: &mut Rewriter, buffer: &Buffer, contents: Attr, count: u64) -> Outcome<Value> {
    let pointee = types::pointee(rewriter, buffer.pointer_type).expect("a buffer is a pointer");
    let is_wrapped = pointee.is::<StructType>(rewriter);
    let array = if is_wrapped { types::member_type(rewriter, pointee, 0) } else { Some(pointee) };
    let len = array.and_then(|array| types::member_count(rewriter, array)).unwrap_or(0);
    require!(
        u64::from(len) <= LARGEST_TABLE,
        "uses a table of over {LARGEST_TABLE} words: pass it as an argument"
    );
    let elements = contents.get(rewriter).ok_or("uses a table that isn't written as dense<...>")?;
    let key = StoredTable(contents, buffer.pointer_type);
    let known = rewriter.recall(&key);
    let mut value = known.map_or_else(|| stored(rewriter, buffer, elements, count), Ok)?;
    rewriter.remember(key, value);
    if is_wrapped {
        value = rewriter.attr(ArrayAttr([value].into()));
    }
    let initial = Constant::build(rewriter, value, pointee);
    Ok(Variable::build(rewriter, Some(initial), StorageClass::Function, buffer.pointer_type))
}

/// The elements of a table as a buffer's array holds them.
fn stored(cx: &Context, buffer: &Buffer, elements: &ElementsAttr, count: u64) -> Outcome<Attr> {
    let element = buffer.stored_type;
    if elements.element_type(cx).is::<ComplexType>(cx) && buffer.encoding == Encoding::Plain {
        let pair = |index| ElementsAttr::from_bytes(cx, element, elements.bytes(index).to_vec());
        let pairs = Option::from_iter((0..count).map(|index| Some(cx.attr(pair(index)?))));
        return Ok(cx.attr(ArrayAttr(pairs.ok_or("uses a table whose elements aren't numbers")?)));
    }
    require!(types::is_scalar(cx, buffer.value_type), "uses a table whose elements aren't scalars");
    let mut words = Vec::from_iter((0..count).map(|index| elements.bits(index)));
    if elements.element_type(cx) == Type::INDEX && element == Type::I32 {
        let fits = |&bits: &u64| i32::try_from(bits as i64).is_ok();
        require!(words.iter().all(fits), "uses a table that doesn't fit the 32 bits of index");
        words.iter_mut().for_each(|bits| *bits &= u64::from(u32::MAX));
    }
    if let Encoding::Fields(bits @ ..32) = buffer.encoding {
        let push = |word: u64, field: &u64| word << bits | field & ((1 << bits) - 1);
        let groups = words.chunks((32 / bits) as usize);
        words = groups.map(|fields| fields.iter().rev().fold(0, push)).collect();
    }
    let shape = [Extent::Static(words.len() as i64)].into_iter().collect();
    let ty = cx.ty(TensorType { shape, element, encoding: None });
    Ok(Attr::from_bits(cx, ty, words).ok_or("uses a table whose elements aren't numbers")?)
}
