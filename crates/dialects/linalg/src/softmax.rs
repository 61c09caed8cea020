//! `linalg.softmax`.

use gyre_ir_core::types::constraints::{TENSOR, is_float};
use gyre_ir_core::{Ir, Result, ensure, ops};
use gyre_shapes::{shape_of, verify_alike};

use crate::element_type;
use crate::verify::{ARRAY, verify_one_kind_of_array};

ops! {
    /// `exp(x - max) / sum(exp(x - max))`, with the maximum and the sum along one dimension.
    Softmax = "linalg.softmax"(input: ARRAY, init: ARRAY) -> (output?: TENSOR)
        attrs(dimension: i64)
        .destination("init").reads_from("input").writes_to("init").verify(verify)
        .format("attr-dict dimension($dimension) ins($input : type($input)) \
            outs($init : type($init)) (-> type($output))?");
}

fn verify(ir: &Ir, op: Softmax) -> Result {
    let input = op.input(ir);
    let rank = shape_of(ir, input).len();
    ensure!(ir, op, (0..rank as i64).contains(&op.dimension(ir)), "needs a dimension below {rank}");
    ensure!(ir, op, is_float(ir, element_type(ir, input.ty(ir))), "needs floats");
    verify_alike(ir, *op, input, op.init(ir))?;
    verify_one_kind_of_array(ir, *op)
}
