//! The Rust types that stand for a family and its members.
//!
//! A member dereferences to its family, which has the accessors and dereferences to `Op`. That
//! keeps the code for each member of a large family small.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Ident, Result};

use crate::builders::Builder;
use crate::declaration::{Family, Member};
use crate::{accessors, tables};

pub fn expand(family: &Family) -> Result<TokenStream> {
    let name = &family.name;
    let operands = format_ident!("{name}Operands");
    let (operands_struct, name_operands) = accessors::operands_struct(family, &operands);
    let kinds = family.members.iter().map(|member| &member.name);
    let view = View {
        docs: &family.docs,
        name,
        inner: quote!(::gyre_ir_core::Op),
        matches: quote!(::core::ptr::eq(kind.signature(), Self::SIGNATURE)),
        kinds: quote!(#(#kinds::KIND),*),
        operands: &operands,
        name_operands,
    };
    let (view, signature) = (view.expand(), tables::signature(family)?);
    let (accessors, builder) = (accessors::methods(family), Builder::new(family));
    let create_as = builder.for_family();
    let members = family.members.iter().map(|op| member(family, op, &builder, &operands));
    Ok(quote! {
        #view
        #operands_struct

        #[allow(clippy::wrong_self_convention, clippy::should_implement_trait)]
        impl #name {
            const SIGNATURE: &'static ::gyre_ir_core::def::Signature = {
                static SIGNATURE: ::gyre_ir_core::def::Signature = #signature;
                &SIGNATURE
            };

            #accessors
            #create_as
        }

        #(#members)*
    })
}

fn member(family: &Family, member: &Member, builder: &Builder, operands: &Ident) -> TokenStream {
    let (name, family_name) = (&member.name, &family.name);
    let view = (!family.is_lone()).then(|| {
        let view = View {
            docs: &member.docs,
            name,
            inner: quote!(#family_name),
            matches: quote!(kind == Self::KIND),
            kinds: quote!(Self::KIND),
            operands,
            name_operands: quote!(::gyre_ir_core::DeclaredOp::name_operands(self.0, ir, values)),
        };
        view.expand()
    });
    let (def, create) = (tables::op_def(family, member), builder.for_member(family_name));
    let doc = format!("The kind of `{}`.", member.op_name.value());
    quote! {
        #view

        impl #name {
            #[doc = #doc]
            pub const KIND: ::gyre_ir_core::OpKind = {
                #[allow(clippy::redundant_closure_call)]
                static DEF: ::gyre_ir_core::def::OpDef = #def;
                static ROW: ::gyre_ir_core::def::OpRow = ::gyre_ir_core::def::OpRow::new(&DEF);
                ::gyre_ir_core::OpKind::new(&ROW)
            };

            #create
        }

        impl ::gyre_ir_core::SingleOp for #name {
            const KIND: ::gyre_ir_core::OpKind = Self::KIND;
        }
    }
}

/// A newtype around an op or around another view.
struct View<'a> {
    docs: &'a [Attribute],
    name: &'a Ident,
    inner: TokenStream,
    matches: TokenStream,
    kinds: TokenStream,
    operands: &'a Ident,
    name_operands: TokenStream,
}

impl View<'_> {
    fn expand(&self) -> TokenStream {
        let Self { docs, name, inner, matches, kinds, operands, name_operands } = self;
        quote! {
            #(#docs)*
            #[derive(Clone, Copy, Debug)]
            pub struct #name(#inner);

            impl ::core::ops::Deref for #name {
                type Target = #inner;

                #[inline]
                fn deref(&self) -> &#inner {
                    &self.0
                }
            }

            impl ::gyre_ir_core::OpView for #name {
                #[inline]
                fn matches(kind: ::gyre_ir_core::OpKind) -> bool {
                    #matches
                }

                #[inline]
                fn assume(op: ::gyre_ir_core::Op) -> Self {
                    Self(::gyre_ir_core::OpView::assume(op))
                }

                #[inline]
                fn op(self) -> ::gyre_ir_core::Op {
                    ::gyre_ir_core::OpView::op(self.0)
                }
            }

            impl ::gyre_ir_core::DeclaredOp for #name {
                const KINDS: &'static [::gyre_ir_core::OpKind] = &[#kinds];

                type Operands<'a, V: 'a> = #operands<'a, V>;

                #[inline]
                #[allow(unused_variables)]
                fn name_operands<'a, V: Copy>(
                    self,
                    ir: &::gyre_ir_core::Ir,
                    values: &'a [V],
                ) -> #operands<'a, V> {
                    #name_operands
                }
            }
        }
    }
}
