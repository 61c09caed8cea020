//! Where the driver's own functions will do.

use gyre_ir_core::{OpKind, Type};
use gyre_spirv_conversion::Api;
use gyre_spirv_formulas::Num;

/// Whether the driver has elementary functions of this type.
pub fn has_instructions(x: Num) -> bool {
    x.scalar != Type::F64 || x.api() == Api::OpenCl
}

/// Whether the driver's `log`, `pow`, `sin`, `cos` and `tan` will do. Vulkan's have only an
/// absolute error near their roots, and no bound at all for an angle beyond π.
pub(crate) fn trusts_driver(x: Num) -> bool {
    x.api() == Api::OpenCl || has_instructions(x) && x.may_approximate()
}

/// The driver's own function, if it [will do](trusts_driver).
pub(crate) fn instruction(x: Num, gl: OpKind, cl: OpKind) -> Option<Num> {
    trusts_driver(x).then(|| x.apply(x.extended(gl, cl)))
}
