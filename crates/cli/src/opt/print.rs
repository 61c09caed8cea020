//! The flags that shape the printed text.

use gyre_ir_core::print::PrintOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Printing")]
pub struct PrintFlags {
    /// Print every op in the generic syntax
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print the location of each op and argument
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Spell out maps, sets and locations where they are used, without aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Print constants with more elements than this in hexadecimal, or none for -1 [default: 100]
    #[arg(long, value_name = "COUNT", allow_negative_numbers = true)]
    mlir_print_elementsattrs_with_hex_if_larger: Option<i64>,
}

impl PrintFlags {
    pub fn options(&self) -> PrintOptions {
        let most_listed_elements = match self.mlir_print_elementsattrs_with_hex_if_larger {
            Some(count) => count.try_into().unwrap_or(u64::MAX),
            None => PrintOptions::CUSTOM.most_listed_elements,
        };
        PrintOptions {
            generic: self.mlir_print_op_generic,
            locations: self.mlir_print_debuginfo,
            local_scope: self.mlir_print_local_scope,
            most_listed_elements,
        }
    }
}
