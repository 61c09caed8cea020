//! The functions that create ops.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

use crate::accessors::{args_name, group_type};
use crate::declaration::{Arity, Family, Presence, Rule};

/// The parameters that a family's ops are created from, and what is made of them.
#[derive(Default)]
pub struct Builder {
    names: Vec<Ident>,
    types: Vec<TokenStream>,
    /// The arguments for `Builder::create_declared`, after the kind.
    arguments: TokenStream,
    has_one_result: bool,
}

impl Builder {
    pub fn new(family: &Family) -> Self {
        let mut this = Self::default();
        let value = quote!(::gyre_ir_core::Value);
        let operands = family.operands.iter().map(|def| this.group(&def.name, def.arity, &value));
        let operands = Vec::from_iter(operands);
        let successors = this.successors(family);
        let attrs = Vec::from_iter(family.attrs.iter().map(|attr| {
            let (name, codec) = (&attr.name, &attr.codec);
            let codec = quote!(<#codec as ::gyre_ir_core::attrs::AttrCodec>);
            let Presence::Required = attr.presence else { return quote!(None) };
            this.parameter(name, quote!(#codec::Value));
            quote!(Some(#codec::encode(builder, #name)))
        }));
        let results =
            Vec::from_iter(family.results.iter().map(|def| match (&def.rule, def.arity) {
                (Rule::Equals(_), Arity::One) => quote!(&[]),
                _ => this.group(
                    &format_ident!("{}_type", def.name),
                    def.arity,
                    &quote!(::gyre_ir_core::Type),
                ),
            }));
        let regions = Vec::from_iter(family.regions.iter().map(|def| {
            let Arity::Variadic = def.arity else { return quote!(1) };
            let count = format_ident!("{}_count", def.name);
            this.parameter(&count, quote!(usize));
            quote!(#count)
        }));
        let regions = if regions.is_empty() { quote!(0) } else { quote!(#(#regions)+*) };
        this.arguments =
            quote!(&[#(#operands),*], &[#(#results),*], &[#(#attrs),*], #successors, #regions);
        this.has_one_result = matches!(&family.results[..], [def] if def.arity == Arity::One);
        this
    }

    fn parameter(&mut self, name: &Ident, ty: TokenStream) {
        self.names.push(name.clone());
        self.types.push(ty);
    }

    /// Adds a parameter for a group, and returns it as a slice.
    fn group(&mut self, name: &Ident, arity: Arity, item: &TokenStream) -> TokenStream {
        self.parameter(name, group_type(arity, item, &quote!()));
        match arity {
            Arity::One => quote!(&[#name]),
            Arity::Optional => quote!(#name.as_slice()),
            Arity::Variadic => quote!(#name),
        }
    }

    fn successors(&mut self, family: &Family) -> TokenStream {
        let (block, args) = (quote!(::gyre_ir_core::Block), quote!(&[::gyre_ir_core::Value]));
        let (mut fixed, mut rest) = (Vec::new(), None);
        for def in &family.successors {
            let (name, args_name) = (&def.name, args_name(def));
            if def.arity == Arity::Variadic {
                self.parameter(name, quote!(&[(#block, #args)]));
                rest = Some(name);
            } else {
                self.parameter(name, block.clone());
                self.parameter(&args_name, args.clone());
                fixed.push(quote!((#name, #args_name)));
            }
        }
        match rest {
            Some(rest) => quote!(&[&[#(#fixed),*], #rest].concat()),
            None => quote!(&[#(#fixed),*]),
        }
    }

    /// `create_as`, which creates any member of the family.
    pub fn for_family(&self) -> TokenStream {
        let Self { names, types, arguments, .. } = self;
        quote! {
            /// Creates an op of this signature, by its kind.
            #[inline]
            #[allow(clippy::too_many_arguments)]
            pub fn create_as(
                builder: &mut ::gyre_ir_core::Builder,
                op_kind: ::gyre_ir_core::OpKind,
                #(#names: #types),*
            ) -> Self {
                Self(builder.create_declared(op_kind, #arguments))
            }
        }
    }

    /// `create`, and `build` if there is exactly one result.
    pub fn for_member(&self, family: &Ident) -> TokenStream {
        let Self { names, types, .. } = self;
        let parameters = quote!(builder: &mut ::gyre_ir_core::Builder, #(#names: #types),*);
        let op = quote!(#family::create_as(builder, Self::KIND, #(#names),*).0);
        let build = self.has_one_result.then(|| {
            quote! {
                /// Creates the op, and returns its result.
                #[inline]
                #[allow(clippy::too_many_arguments)]
                pub fn build(#parameters) -> ::gyre_ir_core::Value {
                    #op.result(builder)
                }
            }
        });
        quote! {
            /// Creates the op, with empty regions and without its optional attributes.
            #[inline]
            #[allow(clippy::too_many_arguments, clippy::self_named_constructors)]
            pub fn create(#parameters) -> Self {
                ::gyre_ir_core::OpView::assume(#op)
            }

            #build
        }
    }
}
