//! The named elementwise ops and products.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::ArrayOf;
use gyre_ir_core::types::constraints::{ANY, TENSOR};
use gyre_ir_core::{Builder, Ir, Result, Value, ensure, ops};
use gyre_shapes::{selected_dims, shape_of};

use crate::ElementwiseKind as Kind;
use crate::body::Body;
use crate::recipe::{function, nest, pointwise, product, quantized};
use crate::syntax::{parse_named, print_named};
use crate::verify::{ARRAY, verify_body, verify_named};
use crate::{CastKind, Structured, Yield, append_forwarding_body, name_argument, result_types};

ops! {
    /// A named op without attributes. An input of an elementwise one may be a scalar.
    family Named(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse_named, print_named).verify(verify_named).verify_regions(verify_body)
    {
        /// One scalar in every element.
        Fill = "linalg.fill".implements(&pointwise(Body::Forward));
        /// Pseudo-random numbers, from a minimum, a maximum and a seed.
        FillRng2D = "linalg.fill_rng_2d".implements(&nest("mn: ,,,mn", Body::Random));

        /// `e` to the power of each element.
        Exp = "linalg.exp".implements(&function(Kind::Exp));
        /// The natural logarithm.
        Log = "linalg.log".implements(&function(Kind::Log));
        /// The magnitude.
        Abs = "linalg.abs".implements(&function(Kind::Abs));
        /// Rounds up.
        Ceil = "linalg.ceil".implements(&function(Kind::Ceil));
        /// Rounds down.
        Floor = "linalg.floor".implements(&function(Kind::Floor));
        /// `-x`.
        NegF = "linalg.negf".implements(&function(Kind::NegF));
        /// `1 / x`.
        Reciprocal = "linalg.reciprocal".implements(&function(Kind::Reciprocal));
        /// Rounds to the nearest integer, and halves away from zero.
        Round = "linalg.round".implements(&function(Kind::Round));
        /// The square root.
        Sqrt = "linalg.sqrt".implements(&function(Kind::Sqrt));
        /// The reciprocal of the square root.
        Rsqrt = "linalg.rsqrt".implements(&function(Kind::Rsqrt));
        /// `x * x`.
        Square = "linalg.square".implements(&function(Kind::Square));
        /// The hyperbolic tangent.
        Tanh = "linalg.tanh".implements(&function(Kind::Tanh));
        /// The error function.
        Erf = "linalg.erf".implements(&function(Kind::Erf));
        /// The sum, which for `i1` is "or".
        Add = "linalg.add".implements(&function(Kind::Add));
        /// The difference.
        Sub = "linalg.sub".implements(&function(Kind::Sub));
        /// The product, which for `i1` is "and".
        Mul = "linalg.mul".implements(&function(Kind::Mul));
        /// The quotient. Integers are signed.
        Div = "linalg.div".implements(&function(Kind::Div));
        /// The quotient of unsigned integers.
        DivUnsigned = "linalg.div_unsigned".implements(&function(Kind::DivUnsigned));
        /// The maximum. Integers are signed, and NaN wins.
        Max = "linalg.max".implements(&function(Kind::MaxSigned));
        /// The minimum, likewise.
        Min = "linalg.min".implements(&function(Kind::MinSigned));
        /// The power.
        PowF = "linalg.powf".implements(&function(Kind::PowF));
        /// The second input where the first is true, and else the third.
        Select = "linalg.select".implements(&function(Kind::Select));

        /// The inner product of two vectors.
        Dot = "linalg.dot".implements(&product("k: k,k,"));
        /// A matrix times a vector.
        Matvec = "linalg.matvec".implements(&product("mk: mk,k,m"));
        /// A vector times a matrix.
        Vecmat = "linalg.vecmat".implements(&product("nk: k,kn,n"));
        /// A batch of [`Matvec`].
        BatchMatvec = "linalg.batch_matvec".implements(&product("bmk: bmk,bk,bm"));
        /// A batch of [`Vecmat`].
        BatchVecmat = "linalg.batch_vecmat".implements(&product("bnk: bk,bkn,bn"));
        /// A matrix of tiles times the transpose of another.
        Mmt4D = "linalg.mmt4d".implements(&product("mnkijl: mkil,nkjl,mnij"));
        /// A batch of [`Mmt4D`].
        BatchMmt4D = "linalg.batch_mmt4d".implements(&product("bmnkijl: bmkil,bnkjl,bmnij"));
        /// A product of matrices, each less its zero point.
        QuantizedMatmul = "linalg.quantized_matmul".implements(&quantized("mnk: mk,kn,,,mn"));
        /// A batch of [`QuantizedMatmul`].
        QuantizedBatchMatmul = "linalg.quantized_batch_matmul"
            .implements(&quantized("bmnk: bmk,bkn,,,bmn"));

        /// A convolution of one dimension, without channels or strides.
        Conv1D = "linalg.conv_1d".implements(&product("wx: W,x,w"));
        /// The same of two dimensions.
        Conv2D = "linalg.conv_2d".implements(&product("hwyx: HW,yx,hw"));
        /// The same of three dimensions.
        Conv3D = "linalg.conv_3d".implements(&product("dhwzyx: DHW,zyx,dhw"));
    }

    /// The input, converted to the element type of the init.
    CopyInto = "linalg.copy"(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(cast: Option<CastKind>)
        regions(body)
        .implements(&pointwise(Body::Convert))
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse_named, print_named).verify(verify_named).verify_regions(verify_body);

    /// A function of each element. Its maps may transpose and broadcast the inputs.
    Elementwise = "linalg.elementwise"(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(function as "kind": Kind, maps as "indexing_maps": Option<ArrayOf<AffineMap>>)
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse_named, print_named).verify(verify_named).verify_regions(verify_body);

    /// A sum of products whose maps may transpose and broadcast the factors.
    family Contraction(inputs: [ANY], inits: [ARRAY]) -> (outputs: [TENSOR])
        attrs(maps as "indexing_maps": Option<ArrayOf<AffineMap>>, cast: Option<CastKind>)
        regions(body)
        .destination("inits").reads_from("inputs").updates("inits")
        .nested_effects().terminated_by(Yield::KIND).name_arguments(name_argument)
        .syntax(parse_named, print_named).verify(verify_contraction).verify_regions(verify_body)
    {
        /// A product of matrices.
        Matmul = "linalg.matmul".implements(&product("mnk: mk,kn,mn"));
        /// A batch of [`Matmul`].
        BatchMatmul = "linalg.batch_matmul".implements(&product("bmnk: bmk,bkn,bmn"));
        /// The sum of a batch of [`Matmul`].
        BatchReduceMatmul = "linalg.batch_reduce_matmul".implements(&product("bmnk: bmk,bkn,mn"));
        /// The product that its maps describe. It sums over the loops that the init lacks.
        Contract = "linalg.contract".implements(&pointwise(Body::Product));
    }
}

impl Fill {
    /// Creates the op with its body. The value has the element type of the init.
    pub fn with_value(b: &mut Builder, value: Value, init: Value) -> Self {
        let types = result_types(b, &[init]);
        let op = Self::create(b, &[value], &[init], &types);
        append_forwarding_body(b, **op);
        op
    }

    /// The scalar.
    pub fn value(self, ir: &Ir) -> Value {
        self.inputs(ir)[0]
    }
}

fn verify_contraction(ir: &Ir, op: Structured) -> Result {
    let is_free = op.is::<Contract>(ir);
    ensure!(ir, op, !is_free || op.stated_maps(ir).is_some(), "needs 'indexing_maps'");
    verify_named(ir, op)?;
    let selected = op.indexing_maps(ir).iter().map(selected_dims).collect::<Option<Vec<_>>>();
    let Some(selected) = selected else {
        return Err(op.error(ir, "needs maps whose results are distinct loops"));
    };
    if is_free {
        return verify_contracted_loops(ir, op, &selected);
    }
    let usual = op.default_maps(ir);
    let loops = usual[0].dims as usize;
    ensure!(ir, op, op.loop_count(ir) == loops, "needs maps from {loops} loops");
    for (operand, (dims, usual)) in selected.iter().zip(&usual).enumerate() {
        let usual = selected_dims(usual).unwrap_or_default();
        let fits = dims.iter().all(|dim| usual.contains(dim));
        ensure!(ir, op, fits, "can index operand {operand} only by the loops {usual:?}");
    }
    let rank = usual[2].results.len();
    ensure!(ir, op, shape_of(ir, op.inits(ir)[0]).len() == rank, "needs an init of rank {rank}");
    Ok(())
}

/// Each loop that runs through a factor also runs through the other, or through the init.
fn verify_contracted_loops(ir: &Ir, op: Structured, selected: &[Vec<usize>]) -> Result {
    let mut has_sum = false;
    for dim in 0..op.loop_count(ir) {
        let [lhs, rhs, init] = [0, 1, 2].map(|operand| selected[operand].contains(&dim));
        ensure!(ir, op, lhs || rhs, "needs loop {dim} to run through a factor");
        ensure!(ir, op, init || lhs && rhs, "sums over loop {dim}, which only one factor has");
        has_sum |= !init;
    }
    ensure!(ir, op, has_sum, "needs a loop to sum over");
    Ok(())
}
