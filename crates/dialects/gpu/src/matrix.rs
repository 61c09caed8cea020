//! Matrices that the threads of a subgroup hold and multiply together.

use gyre_ir_core::attrs::{Flag, IndexAttr};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::types::constraints::{Constraint, MEMREF, is_float};
use gyre_ir_core::types::{DialectType, Extent, IntegerType, Signedness};
use gyre_ir_core::{Context, Ir, Op, Result, Type, Value, ensure, enum_attr, ops};
use gyre_memref::layout::{has_unit_last_stride, memref_type};

use crate::Padded;

/// The place of a matrix in `A * B + C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixRole {
    /// The left factor.
    A,
    /// The right factor.
    B,
    /// The addend and the result.
    C,
}

const ROLES: [(&str, MatrixRole); 3] =
    [("AOp", MatrixRole::A), ("BOp", MatrixRole::B), ("COp", MatrixRole::C)];

/// `!gpu.mma_matrix<16x8xf16, "AOp">`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixType {
    /// The number of rows.
    pub rows: i64,
    /// The number of columns.
    pub columns: i64,
    /// `f16`, `f32`, `f64`, `si8`, `ui8` or an integer of 32 bits.
    pub element: Type,
    /// What it is for.
    pub role: MatrixRole,
}

impl MatrixType {
    pub(crate) fn parse(parser: &mut Parser) -> Result<Type> {
        let (cx, start) = (parser.context(), parser.offset());
        parser.expect("<")?;
        let (shape, element) = (parser.shape()?, parser.ty()?);
        parser.expect(",")?;
        let role = parser.name_literal()?.as_str(cx);
        parser.expect(">")?;
        let error = |needs| parser.error_at(start, format_args!("a matrix needs {needs}"));
        let [Extent::Static(rows), Extent::Static(columns)] = shape[..] else {
            return Err(error("two static sizes"));
        };
        let is_allowed = match element.get::<IntegerType>(cx) {
            Some(IntegerType { width: 8, signedness }) => *signedness != Signedness::Signless,
            Some(integer) => integer.width == 32,
            None => matches!(element, Type::F16 | Type::F32 | Type::F64),
        };
        if !is_allowed {
            return Err(error("elements of f16, f32, f64, si8, ui8 or a 32-bit integer"));
        }
        let found = ROLES.iter().find(|entry| entry.0 == role);
        let role = found.ok_or_else(|| error(r#"the role "AOp", "BOp" or "COp""#))?.1;
        Ok(cx.ty(Self { rows, columns, element, role }))
    }
}

impl DialectType for MatrixType {
    fn print(&self, printer: &mut Printer) {
        printer.display(format_args!("!gpu.mma_matrix<{}x{}x", self.rows, self.columns));
        printer.ty(self.element);
        printer.display(format_args!(", \"{}\">", ROLES[self.role as usize].0));
    }
}

enum_attr! {
    /// What a [`MmaElementwise`] does to each element.
    pub enum MatrixOperation("gpu.mma_element_wise", Spaced) {
        AddF = 0 => "addf",
        MulF = 1 => "mulf",
        SubF = 2 => "subf",
        MaxF = 3 => "maxf",
        MinF = 4 => "minf",
        DivF = 5 => "divf",
        AddI = 6 => "addi",
        MulI = 7 => "muli",
        SubI = 8 => "subi",
        DivS = 9 => "divs",
        DivU = 10 => "divu",
        NegateF = 11 => "negatef",
        NegateS = 12 => "negates",
        ExtF = 13 => "extf",
    }
}

const MATRIX: Constraint = Constraint::new("a !gpu.mma_matrix", |cx, ty| ty.is::<MatrixType>(cx));

fn element_of(cx: &Context, ty: Type) -> Option<Type> {
    ty.get::<MatrixType>(cx).map(|matrix| matrix.element)
}

ops! {
    /// Reads a matrix whose rows start `lead_dimension` elements apart.
    MmaLoad = "gpu.subgroup_mma_load_matrix"(memref: MEMREF, indices = [Type::INDEX])
        -> (result: MATRIX)
        attrs(lead_dimension as "leadDimension": IndexAttr, transpose: Flag)
        .reads_from("memref")
        .convergent().reads().format("$memref[$indices] attr-dict : type($memref) -> type($result)")
        .verify(|ir, op: MmaLoad| verify_buffer(ir, *op, op.memref(ir)));

    /// Writes a matrix whose rows start `lead_dimension` elements apart.
    MmaStore = "gpu.subgroup_mma_store_matrix"(
        value: MATRIX, memref: MEMREF, indices = [Type::INDEX]
    )
        attrs(lead_dimension as "leadDimension": IndexAttr, transpose: Flag)
        .writes_to("memref")
        .convergent().format("$value, $memref[$indices] attr-dict : type($value), type($memref)")
        .verify(verify_store);

    /// `lhs * rhs + addend`.
    MmaCompute = "gpu.subgroup_mma_compute"(lhs: MATRIX, rhs: MATRIX, addend = result)
        -> (result: MATRIX)
        attrs(a_transpose: Flag, b_transpose: Flag)
        .convergent()
        .partial().format("$lhs, $rhs, $addend attr-dict : type($lhs), type($rhs) -> type($result)")
        .verify(verify_compute);

    /// The matrix with one value in every element.
    MmaConstant = "gpu.subgroup_mma_constant_matrix"(value = element_of(result))
        -> (result: MATRIX)
        .pure().format("$value attr-dict : type($result)");

    /// Arithmetic on each element.
    MmaElementwise = "gpu.subgroup_mma_elementwise"(args: [MATRIX]) -> (result: MATRIX)
        attrs(operation as "opType": Padded<MatrixOperation>)
        .partial().format("$operation $args attr-dict : signature($args, $result)");

    /// One of the elements that this thread holds.
    MmaExtract = "gpu.subgroup_mma_extract_thread_local"(matrix: MATRIX, indices = [Type::INDEX])
        -> (result = element_of(matrix))
        .partial().format("$matrix[$indices] attr-dict : type($matrix) -> type($result)");

    /// A copy with one of the elements that this thread holds replaced.
    MmaInsert = "gpu.subgroup_mma_insert_thread_local"(
        value = element_of(matrix), matrix: MATRIX, indices = [Type::INDEX]
    ) -> (result: MATRIX)
        .partial().format("$value, $matrix[$indices] attr-dict \
            : type($value), type($matrix) -> type($result)");
}

fn matrix_type(ir: &Ir, value: Value) -> MatrixType {
    *value.ty(ir).get(ir).expect("the value is a matrix")
}

fn verify_buffer(ir: &Ir, op: Op, memref: Value) -> Result {
    let ty = memref_type(ir, memref);
    let scalar = ty.element.scalar(ir);
    let is_allowed = matches!(scalar, Type::I8 | Type::I32 | Type::F16 | Type::F32 | Type::F64);
    ensure!(
        ir,
        op,
        is_allowed,
        "needs a memref of i8, i32, f16, f32 or f64, or of vectors of them"
    );
    ensure!(ir, op, has_unit_last_stride(ir, ty), "needs a memref whose last stride is one");
    Ok(())
}

fn verify_store(ir: &Ir, op: MmaStore) -> Result {
    let is_result = matrix_type(ir, op.value(ir)).role == MatrixRole::C;
    ensure!(ir, op, is_result, r#"stores only a matrix with the role "COp""#);
    verify_buffer(ir, *op, op.memref(ir))
}

fn verify_compute(ir: &Ir, op: MmaCompute) -> Result {
    let all @ [a, b, c] = [op.lhs(ir), op.rhs(ir), op.addend(ir)].map(|x| matrix_type(ir, x));
    let are_in_order = all.map(|matrix| matrix.role) == ROLES.map(|entry| entry.1);
    ensure!(ir, op, are_in_order, r#"needs the roles "AOp", "BOp" and "COp", in that order"#);
    let is_wide = c.element == Type::I32 || is_float(ir, c.element);
    let are_narrow = a.element != Type::I32 && b.element != Type::I32;
    ensure!(ir, op, is_wide && are_narrow, "multiplies bytes or floats, into i32 or floats");
    let fits = (a.columns, a.rows, b.columns) == (b.rows, c.rows, c.columns);
    ensure!(ir, op, fits, "needs matrices of the shapes MxK, KxN and MxN");
    Ok(())
}
