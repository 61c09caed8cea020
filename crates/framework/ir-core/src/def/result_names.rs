//! The usual arguments for [`OpDef::name_results`](super::OpDef::name_results).

use crate::ir::{Ir, Op};

/// Names a result after its op: `%alloc` for `memref.alloc`.
pub fn mnemonic_as_name(ir: &Ir, op: Op, _: usize, out: &mut String) {
    out.extend(op.kind(ir).name().rsplit('.').next());
}

/// Names each result as its op declares it. For ops whose results don't vary in number.
pub fn declared_result_name(ir: &Ir, op: Op, index: usize, out: &mut String) {
    out.extend(op.kind(ir).signature().results.get(index).map(|def| def.name));
}
