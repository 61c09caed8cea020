//! The matrices of a subgroup.
//!
//! Each thread has registers for a whole matrix, but holds only its share: element `e`, counted row
//! by row, is in the lane `e % size` of a subgroup. A device may share them out in any other way.

use gyre_arith::CombiningKind;
use gyre_arith::interpret::{combine_numbers, convert, multiply_add};
use gyre_interpreter::{
    Assembler, Attendance, Cause, Collective, Format, Group, Lane, Layout, Machine, MistakeKind,
    Outcome, Register, Registers, Scalar, Scope, Semantics, Sink,
};
use gyre_ir_core::{Float, Int, Op, Result, Value, ensure};

use crate::*;

const WHOLE_SUBGROUP: Collective =
    Collective { scope: Scope::Subgroup, attendance: Attendance::All };

pub(super) fn define(s: &mut Semantics) {
    s.define_types(|cx, ty| {
        let matrix = ty.get::<MatrixType>(cx)?;
        u64::try_from(matrix.rows.checked_mul(matrix.columns)?).ok()
    });
    s.define(compute).define(elementwise).define(extract).define(insert);
    s.define(|asm, op: MmaLoad| {
        let tile = Tile { lead: op.lead_dimension(asm), is_transposed: op.transpose(asm) };
        tile.access(asm, *op, op.memref(asm), op.indices(asm.ir()), op.result(asm))
    });
    s.define(|asm, op: MmaStore| {
        let tile = Tile { lead: op.lead_dimension(asm), is_transposed: op.transpose(asm) };
        tile.access(asm, *op, op.memref(asm), op.indices(asm.ir()), op.value(asm))
    });
    s.define(|asm, op: MmaConstant| {
        let value = asm.scalar(op.value(asm));
        asm.gather(std::iter::repeat(value), asm.lanes(op.result(asm)).iter());
        Ok(())
    });
}

#[derive(Clone, Copy)]
struct Matrix {
    lanes: Registers,
    format: Format,
    columns: usize,
}

impl Matrix {
    fn of(asm: &Assembler, value: Value) -> Self {
        let ty = value.ty(asm).get::<MatrixType>(asm).expect("the value is a matrix");
        let format = Format::of(asm, ty.element).expect("a matrix has numbers");
        Self { lanes: asm.lanes(value), format, columns: ty.columns as usize }
    }

    /// The elements that the current thread holds.
    fn share(self, m: &Machine) -> Outcome<impl Iterator<Item = usize> + use<>> {
        let size = m.launched()?.subgroup_size.get() as usize;
        Ok((m.thread_number() as usize % size..self.lanes.len()).step_by(size))
    }

    fn element(self, group: &Group, row: usize, column: usize, format: Format) -> Lane {
        let element = row * self.columns + column;
        let lane = group.get(element % group.size(), self.lanes.at(element));
        convert(self.format.scalar(lane.bits), format).depending_on(lane)
    }
}

/// Each element has an owner only if the subgroup is whole.
fn require_whole(group: &mut Group) -> Outcome {
    let count = group.active().len();
    group.as_lane(group.active()[0], |m| {
        let size = m.launched()?.subgroup_size.get() as usize;
        let message = format_args!("needs all {size} threads of a subgroup, but has {count}");
        if count == size { Ok(()) } else { Err(m.mistake(MistakeKind::Divergence, message)) }
    })
}

struct Tile {
    /// The distance between rows, in elements of the memref.
    lead: i64,
    is_transposed: bool,
}

impl Tile {
    fn access(
        self,
        asm: &mut Assembler,
        op: Op,
        memref: Value,
        at: &[Value],
        value: Value,
    ) -> Result {
        let (matrix, element) = (Matrix::of(asm, value), asm.element(memref));
        let fits = element.format().width() == matrix.format.width();
        ensure!(asm, op, fits, "can't be interpreted with elements of another width");
        let (memref, corner, is_load) = (asm.view(memref), asm.scalars(at), op.is::<MmaLoad>(asm));
        asm.collective(WHOLE_SUBGROUP, require_whole);
        asm.step(move |m| {
            let (memref, corner) = (m.view(memref), m.indices(&corner, Sink::Address)?);
            m.locate(&memref, &corner)?;
            // The rows count from the corner, whatever the memref's own shape.
            let offset = memref.layout().position(&corner);
            let (sizes, strides) = ([i64::MAX; 2][..].into(), [self.lead, 1][..].into());
            let tile = memref.with_layout(Layout { offset, sizes, strides });
            for number in matrix.share(m)? {
                let (row, column) = (number / matrix.columns, number % matrix.columns);
                let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
                let indices = [row as i64, (column / element.lanes()) as i64];
                let (place, lane) = (m.locate(&tile, &indices)?, column % element.lanes());
                let register = matrix.lanes.at(number);
                match is_load {
                    true => m[register] = m.read(place, lane)?,
                    false => m.write(place, lane, m[register])?,
                }
            }
            Ok(())
        });
        Ok(())
    }
}

fn compute(asm: &mut Assembler, op: MmaCompute) -> Result {
    let [lhs, rhs, addend, result] =
        [op.lhs(asm), op.rhs(asm), op.addend(asm), op.result(asm)].map(|it| Matrix::of(asm, it));
    let format = result.format;
    asm.collective(WHOLE_SUBGROUP, move |group| {
        require_whole(group)?;
        for number in 0..result.lanes.len() {
            let (row, column) = (number / result.columns, number % result.columns);
            let start = addend.element(group, row, column, format);
            let factors = Vec::from_iter((0..lhs.columns).map(|k| {
                [lhs.element(group, row, k, format), rhs.element(group, k, column, format)]
            }));
            let total = group.as_lane(group.active()[0], |m| {
                let add = |total, pair| multiply_add(m, CombiningKind::Add, format, total, pair);
                Ok(factors.into_iter().fold(start, add))
            })?;
            group.set(number % group.size(), result.lanes.at(number), total);
        }
        Ok(())
    });
    Ok(())
}

/// `None` for a division that is undefined.
fn apply(operation: MatrixOperation, a: Scalar, b: Scalar, to: Format) -> Option<Lane> {
    use MatrixOperation::*;
    let combined = |kind| Some(combine_numbers(kind, [a, b]));
    match operation {
        AddF | AddI => combined(CombiningKind::Add),
        MulF | MulI => combined(CombiningKind::Mul),
        MaxF => combined(CombiningKind::MaximumF),
        MinF => combined(CombiningKind::MinimumF),
        SubF => Float::sub(a.float(), b.float()).map(Lane::from),
        DivF => Float::div(a.float(), b.float()).map(Lane::from),
        SubI => Some((a.int() - b.int()).into()),
        DivS => Int::sdiv(a.int(), b.int()).map(Lane::from),
        DivU => Int::udiv(a.int(), b.int()).map(Lane::from),
        NegateF => Some((-a.float()).into()),
        NegateS => Some((-a.int()).into()),
        ExtF => Some(convert(a, to)),
    }
}

fn elementwise(asm: &mut Assembler, op: MmaElementwise) -> Result {
    use MatrixOperation::*;
    let (operation, result) = (op.operation(asm), Matrix::of(asm, op.result(asm)));
    let args = Vec::from_iter(op.args(asm).iter().map(|&arg| Matrix::of(asm, arg)));
    let count = if matches!(operation, NegateF | NegateS | ExtF) { 1 } else { 2 };
    let takes_floats =
        matches!(operation, AddF | MulF | SubF | MaxF | MinF | DivF | NegateF | ExtF);
    let suits = |matrix: &Matrix| {
        matrix.lanes.len() == result.lanes.len()
            && matches!(matrix.format, Format::Float(_)) == takes_floats
            && (matrix.format == result.format || operation == ExtF)
    };
    let fits = args.len() == count && args.iter().chain([&result]).all(suits);
    ensure!(asm, op, fits, "has matrices that don't suit its operation");
    let (lhs, rhs) = (args[0], args[count - 1]);
    asm.step(move |m| {
        for number in result.share(m)? {
            let (a, b) = (m[lhs.lanes.at(number)], m[rhs.lanes.at(number)]);
            let (x, y) = (lhs.format.scalar(a.bits), rhs.format.scalar(b.bits));
            let Some(value) = apply(operation, x, y, result.format) else {
                let message = format_args!("divides {x} by {y}");
                return Err(m.mistake(MistakeKind::UndefinedArithmetic, message));
            };
            m[result.lanes.at(number)] = value.depending_on(a).depending_on(b);
        }
        Ok(())
    });
    Ok(())
}

/// The register of one of the current thread's elements, or else the poison that the op gives.
fn own_element(
    asm: &Assembler,
    op: Op,
    matrix: Value,
    indices: &[Value],
) -> Result<impl Fn(&mut Machine) -> Outcome<Result<Register, Lane>> + use<>> {
    ensure!(asm, op, indices.len() == 1, "can only be interpreted with one index");
    let (matrix, index) = (Matrix::of(asm, matrix), asm.scalar(indices[0]));
    Ok(move |m: &mut Machine| {
        let index = m.defined(index, Sink::Address)?;
        let element = matrix.share(m)?.nth(index as usize).map(|it| matrix.lanes.at(it));
        let message = format_args!("uses element {index} of a thread that holds fewer");
        Ok(element.ok_or_else(|| m.poison(Cause::Unspecified, message)))
    })
}

fn extract(asm: &mut Assembler, op: MmaExtract) -> Result {
    let element = own_element(asm, *op, op.matrix(asm), op.indices(asm))?;
    let result = asm.scalar(op.result(asm));
    asm.step(move |m| {
        m[result] = element(m)?.map_or_else(|poison| poison, |register| m[register]);
        Ok(())
    });
    Ok(())
}

fn insert(asm: &mut Assembler, op: MmaInsert) -> Result {
    asm.copy(&[op.matrix(asm)], op.results(asm));
    let element = own_element(asm, *op, op.result(asm), op.indices(asm))?;
    let (value, result) = (asm.scalar(op.value(asm)), asm.lanes(op.result(asm)));
    asm.step(move |m| {
        match element(m)? {
            Ok(register) => m[register] = m[value],
            Err(poison) => result.iter().for_each(|register| m[register] = poison),
        }
        Ok(())
    });
    Ok(())
}
