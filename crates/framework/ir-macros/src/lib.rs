//! The macros `ops!` and `#[recursive]`. Use them through `gyre-ir-core`, which documents them.
//!
//! ```
//! use gyre_ir_core::types::constraints::FLOAT;
//!
//! gyre_ir_macros::ops! {
//!     /// Half of a float.
//!     Halve = "toy.halve"(input: FLOAT) -> (result = input)
//!         .pure().format("$input attr-dict : type($input)");
//! }
//! assert_eq!(OPS, [Halve::KIND]);
//! assert_eq!(Halve::KIND.name(), "toy.halve");
//! ```

mod accessors;
mod builders;
mod declaration;
mod tables;
mod views;

use proc_macro::TokenStream;
use quote::quote;

use crate::declaration::Declarations;

/// Declares ops.
#[proc_macro]
pub fn ops(input: TokenStream) -> TokenStream {
    let Declarations(families) = syn::parse_macro_input!(input);
    let items = families.iter().map(views::expand);
    let items: Vec<_> = match items.collect() {
        Ok(items) => items,
        Err(error) => return syn::Error::into_compile_error(error).into(),
    };
    let ops = families.iter().flat_map(|family| &family.members).map(|member| &member.name);
    quote! {
        #(#items)*

        /// Every op that this module declares.
        pub(crate) const OPS: &[::gyre_ir_core::OpKind] = &[#(#ops::KIND),*];
    }
    .into()
}

/// Makes sure of the stack for each call of a function.
#[proc_macro_attribute]
pub fn recursive(arguments: TokenStream, function: TokenStream) -> TokenStream {
    syn::parse_macro_input!(arguments as syn::parse::Nothing);
    let syn::ItemFn { attrs, vis, sig, block } = syn::parse_macro_input!(function);
    quote! {
        #(#attrs)* #vis #sig {
            ::gyre_ir_core::macro_support::ensure_stack(move || #block)
        }
    }
    .into()
}
