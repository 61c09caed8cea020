//! Where expressions meet the IR: values from outside, and the sizes and elements of arrays.

use gyre_integer_ranges::Interval;
use gyre_ir_core::affine::{AffineExpr, AffineMap, AffineOperator};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{Extent, TensorType, UnrankedTensorType};
use gyre_ir_core::{Context, Definition, InsertPoint, Ir, Traits, Type, Value, recursive};
use gyre_memref::{self as memref, Allocation, SubView};
use gyre_shapes::{Bounds, Mixed, shape_of};
use gyre_tensor as tensor;

use crate::graph::{Expr, Graph, Kind};

/// Whether a type is a tensor, with or without a rank.
pub fn is_tensor(cx: &Context, ty: Type) -> bool {
    ty.is::<TensorType>(cx) || ty.is::<UnrankedTensorType>(cx)
}

/// Whether a type is a tensor or a memref.
pub fn is_array(cx: &Context, ty: Type) -> bool {
    is_tensor(cx, ty) || is_memref(cx, ty)
}

/// The array that was cast to another, unless the cast tells more about its shape.
pub fn without_casts(ir: &Ir, mut array: Value) -> Value {
    while let Some(cast) = array.defining_op(ir)
        && (cast.is::<tensor::Cast>(ir) || cast.is::<memref::Cast>(ir))
    {
        let source = cast.operands(ir)[0];
        let (Some(before), Some(after)) = (source.ty(ir).shape(ir), array.ty(ir).shape(ir)) else {
            break;
        };
        if before.iter().zip(&after).any(|(old, new)| *new != Extent::Dynamic && old != new) {
            break;
        }
        array = source;
    }
    array
}

impl Graph {
    /// A scalar of the IR. A constant becomes one of the graph, so that a kernel has its own copy.
    pub fn outer(&self, ir: &Ir, value: Value) -> Expr<'_> {
        match value.defining_op(ir) {
            Some(op) if op.has(ir, Traits::CONSTANT) => {
                self.apply_with(op.kind(ir), op.attrs(ir), &[], value.ty(ir))
            }
            Some(op) if op.is::<tensor::Dim>(ir) || op.is::<memref::Dim>(ir) => {
                self.value(value, Type::INDEX).within(Interval::up_to(i64::MAX))
            }
            _ => self.value(value, value.ty(ir)),
        }
    }

    /// As [`Graph::outer`], for a number that a kernel computes with. If it is the one element of
    /// a tensor, the kernel reads that, and the host needn't wait for it.
    pub fn scalar(&self, ir: &Ir, value: Value) -> Expr<'_> {
        match value.defined_by::<tensor::Extract>(ir) {
            Some(op) if op.indices(ir).is_empty() && value.ty(ir) != Type::INDEX => {
                self.element(ir, op.tensor(ir), &[])
            }
            _ => self.outer(ir, value),
        }
    }

    /// Some offsets, sizes or strides of an op.
    pub fn mixed(&self, ir: &Ir, list: &[Mixed]) -> Vec<Expr<'_>> {
        let convert = |index: &Mixed| match *index {
            Mixed::Static(constant) => self.index(constant),
            Mixed::Dynamic(value) => self.outer(ir, value),
        };
        list.iter().map(convert).collect()
    }

    /// The results of an affine map without symbols, at a point.
    pub fn affine<'g>(&'g self, map: &AffineMap, point: &[Expr<'g>]) -> Vec<Expr<'g>> {
        map.results.iter().map(|result| self.affine_expr(result, point)).collect()
    }

    #[recursive]
    fn affine_expr<'g>(&'g self, expr: &AffineExpr, point: &[Expr<'g>]) -> Expr<'g> {
        let binary = match expr {
            AffineExpr::Constant(constant) => return self.index(*constant),
            AffineExpr::Dim(dim) => return point[*dim as usize],
            AffineExpr::Symbol(_) => return self.poison(Type::INDEX),
            AffineExpr::Binary(binary) => binary,
        };
        let [lhs, rhs] = [&binary.lhs, &binary.rhs].map(|side| self.affine_expr(side, point));
        match (binary.operator, rhs.as_constant().filter(|&divisor| divisor > 0)) {
            (AffineOperator::Add, _) => lhs + rhs,
            (AffineOperator::Mul, _) => lhs * rhs,
            (AffineOperator::Mod, Some(divisor)) => lhs % divisor,
            (AffineOperator::FloorDiv, Some(divisor)) => lhs / divisor,
            (AffineOperator::CeilDiv, Some(divisor)) => lhs.ceil_div(divisor),
            (_, None) => self.poison(Type::INDEX),
        }
    }

    /// The place in a whole array of a point of its slice, which has only the `kept` dimensions.
    pub fn point_in_whole<'g>(
        &'g self,
        ir: &Ir,
        bounds: &Bounds,
        kept: &[usize],
        point: &[Expr<'g>],
    ) -> Vec<Expr<'g>> {
        let mut indices = self.mixed(ir, &bounds.offsets);
        let strides = self.mixed(ir, &bounds.strides);
        for (&dim, &index) in kept.iter().zip(point) {
            indices[dim] = indices[dim] + index * strides[dim];
        }
        indices
    }

    /// The sizes of a ranked array, as far as possible those that it was created with. For any
    /// other, a `dim` op is added right after the array's definition.
    #[recursive]
    pub fn shape(&self, ir: &mut Ir, array: Value) -> Vec<Expr<'_>> {
        if let Some(known) = self.shapes.borrow().get(&array) {
            return known.iter().map(|&id| self.expr(id)).collect();
        }
        let declared = shape_of(ir, array);
        let is_dynamic = declared.contains(&Extent::Dynamic);
        let inherited = if is_dynamic { self.inherited_shape(ir, array) } else { None };
        let mut shape = Vec::new();
        for (dim, extent) in declared.iter().enumerate() {
            shape.push(match (extent, &inherited) {
                (Extent::Static(size), _) => self.index(*size),
                (_, Some(inherited)) => inherited[dim].as_size(),
                (_, None) => {
                    let size = measure(ir, array, dim);
                    self.outer(ir, size)
                }
            });
        }
        if is_dynamic {
            self.set_shape(array, &shape);
        }
        shape
    }

    /// Records the sizes of a new array, in terms that show which others they equal.
    pub fn set_shape(&self, array: Value, shape: &[Expr]) {
        self.shapes.borrow_mut().insert(array, shape.iter().map(|size| size.id).collect());
    }

    fn inherited_shape(&self, ir: &mut Ir, array: Value) -> Option<Vec<Expr<'_>>> {
        if let Some(sizes) = stated_sizes(ir, array) {
            return Some(self.mixed(ir, &sizes));
        }
        let model = model_of(ir, array).filter(|model| model.ty(ir).shape(ir).is_some())?;
        Some(self.shape(ir, model))
    }

    /// An element of a ranked array.
    ///
    /// # Panics
    /// If the value is no array.
    pub fn element<'g>(&'g self, ir: &Ir, array: Value, indices: &[Expr<'g>]) -> Expr<'g> {
        let array = without_casts(ir, array);
        let element = array.ty(ir).element(ir).expect("it is an array");
        let has_none = shape_of(ir, array).contains(&Extent::Static(0));
        if has_none || array.defined_by::<tensor::Empty>(ir).is_some() {
            return self.poison(element);
        }
        self.intern(Kind::Load(array, array.ty(ir)), element, indices)
    }
}

/// The sizes that the op which creates an array or a view gives it.
pub(crate) fn stated_sizes(ir: &Ir, array: Value) -> Option<Vec<Mixed>> {
    let op = array.defining_op(ir)?;
    if let Some(view) = op.get::<SubView>(ir) {
        let sizes = Bounds::of(ir, op).sizes;
        return Some(view.kept_dims(ir).iter().map(|&dim| sizes[dim]).collect());
    }
    let dynamic = match op.get::<tensor::Empty>(ir) {
        Some(empty) => empty.sizes(ir),
        None => op.get::<Allocation>(ir)?.dynamic_sizes(ir),
    };
    Some(Mixed::join(&shape_of(ir, array), dynamic))
}

/// The operand whose shape a result has.
pub(crate) fn model_of(ir: &Ir, array: Value) -> Option<Value> {
    let op = array.defining_op(ir)?;
    let first = *op.operands(ir).first()?;
    let is_cast = op.is::<tensor::Cast>(ir) || op.is::<memref::Cast>(ir);
    if is_cast || op.has(ir, Traits::ELEMENTWISE) && is_tensor(ir, first.ty(ir)) {
        return Some(first);
    }
    Some(op.tied_results(ir).find(|tie| tie.1 == array)?.0)
}

fn measure(ir: &mut Ir, array: Value, dim: usize) -> Value {
    let (at, owner) = match array.definition(ir) {
        Definition::Result(op, _) => (InsertPoint::after(ir, op), Some(op)),
        Definition::Arg(block, _) => (InsertPoint::start(ir, block), block.parent(ir)),
    };
    // An argument's own location would give its name to the size.
    let loc = owner.map_or(array.loc(ir), |op| op.loc(ir));
    let b = &mut ir.builder(at, loc);
    let dim = gyre_arith::Constant::index(b, dim as i64);
    match is_memref(b, array.ty(b)) {
        true => memref::Dim::build(b, array, dim),
        false => tensor::Dim::build(b, array, dim),
    }
}

impl Expr<'_> {
    /// The array that it is an element of, if it is a load.
    pub fn source(self) -> Option<Value> {
        match self.kind() {
            Kind::Load(array, _) => Some(*array),
            _ => None,
        }
    }

    /// An index as a size. A negative constant stops the program before it is used, and counts
    /// as zero.
    pub fn as_size(self) -> Self {
        self.as_constant().map_or(self, |size| self.graph().index(size.max(0)))
    }
}
