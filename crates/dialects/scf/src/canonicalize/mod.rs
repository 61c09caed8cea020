//! Canonical forms: no regions that never run or always run once, and no values that are carried
//! or yielded in vain.

mod branches;
mod edit;
mod loops;

use gyre_ir_core::Registry;
use gyre_rewrite_driver::Rules;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .canonicalize(loops::for_with_few_trips)
        .canonicalize(loops::for_that_only_yields)
        .canonicalize(loops::for_with_needless_values)
        .canonicalize(loops::parallel_with_undefined_step)
        .canonicalize(loops::while_that_never_repeats)
        .canonicalize(loops::while_with_repeated_results)
        .canonicalize(loops::while_with_needless_values)
        .canonicalize(branches::if_with_known_condition)
        .canonicalize(branches::if_of_negation)
        .canonicalize(branches::if_with_empty_else)
        .canonicalize(branches::if_that_selects)
        .canonicalize(branches::if_around_if)
        .canonicalize(branches::adjacent_ifs)
        .canonicalize(branches::with_unused_results::<crate::If>)
        .canonicalize(branches::switch_with_known_case)
        .canonicalize(branches::with_unused_results::<crate::IndexSwitch>)
        .canonicalize(branches::execute_one_block)
        .canonicalize(branches::with_unused_results::<crate::ExecuteRegion>);
}
